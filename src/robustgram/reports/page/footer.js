// @ts-check
// The statement of the method and the citation, at the foot of every view, for a reader to copy.

/** The training flags that the statement of the method names. */
const CITED_FLAGS = ["--window", "--epochs", "--min-count", "--seed"];

/** The sentence on where the word vectors are from. */
function vectorsSentence() {
  const { dim, method, texts, options = [] } = data.model;
  const subject = `Word vectors of ${formatCount(dim, "dimension")}`;
  if (!method) return `${subject} were taken from ${texts}.`;
  const flags = options
    .filter(([flag]) => CITED_FLAGS.includes(flag))
    .map(([flag, value]) => `${flag} ${value}`);
  const settings = flags.length > 0 ? ` (${flags.join(", ")})` : "";
  return `${subject} were learnt from ${texts} by ${method}${settings}.`;
}

/**
 * The clause on how the comparison allowed for testing many words.
 * @param {Comparison} result
 */
function correctionClause({ tested, fdr }) {
  if (judgedChanges[0]?.alone) {
    return "for this one word alone, and so with no correction for multiple tests";
  }
  let clause = "with the false discovery rate controlled";
  if (tested != null) {
    const percent = Number((100 * (fdr ?? 0)).toPrecision(6)); // so that 100 * 0.07 is 7
    clause += ` at ${percent}% over ${formatCount(tested, "word")}`;
  }
  if (data.grouping) clause += " (Benjamini and Hochberg 1995)";
  return clause;
}

/**
 * The sentences on how words were compared. Less is known of a comparison that the author gave.
 * @param {Comparison} result
 */
function comparisonMethodText(result) {
  const opening = "Each word’s mean context was compared between groups";
  if (!data.grouping) {
    return `${opening} and tested on whole documents, ${correctionClause(result)}.`;
  }

  const { by, drift, controls: controlColumns, cluster, least } = data.grouping;
  let text = `${opening} of ${by}`;
  if (drift === "remove") text += ", after subtracting the general change that all words share,";
  text += " and tested by a score bootstrap of whole documents (Kline and Santos 2012)";
  if (!judgedChanges[0]?.alone) text += ", whose draws were pooled over the words";
  if (controlColumns.length > 0) text += `, holding ${controlColumns.join(" and ")} fixed`;
  if (cluster) text += `, with documents of the same ${cluster} counted as one source`;
  text += `, ${correctionClause(result)}.`;
  const minUses = formatCount(least, "use");
  return `${text} A word was tested if it had ${minUses} in three documents on each side.`;
}

/** The statement of how the page's figures were made, as a paper would give it. */
function methodText() {
  const sentences = [];
  if (data.grouping) sentences.push(`${corpusSizeSentence()} Repeated text was counted once.`);
  if (data.model.dim) sentences.push(vectorsSentence());
  if (data.grouping) {
    sentences.push(
      "Each use of a word was embedded as the weighted mean of the vectors around it, and " +
        "regressed on its document’s group (Rodriguez, Spirling and Stewart 2023).",
    );
  }
  if (comparison) sentences.push(comparisonMethodText(comparison));
  sentences.push("Similarities are cosines.");
  if (data.grouping) {
    sentences.push(
      "A neighbour counts as stable if it is among the five nearest in 95% of resamples of the " +
        "documents.",
      "Sense clusters were found by spherical k-means on the contexts, without regard to the " +
        "groups.",
    );
  }
  if (data.stability.length > 0) {
    sentences.push(
      "Neighbours were checked on models of resampled text. A range over those resamples says " +
        "where the similarity from another such sample would lie, 95 times in 100.",
    );
  }
  if (hasEffects || data.trace.length > 0) {
    sentences.push("Intervals are 95% confidence intervals.");
  }
  return sentences.join(" ");
}

function citationText() {
  let software = `robustgram ${data.version}`;
  if (data.model.method === "Robust Gram") {
    software += " (Kekeç and Tax, “Robust Gram Embeddings”, EMNLP 2016)";
  }
  const sentences = [withFullStop(pageTitle()), `Report made on ${data.date} with ${software}.`];
  if (data.description) sentences.push(`Texts: ${withFullStop(data.description)}`);
  sentences.push(...corpusCredits());
  return sentences.join(" ");
}

/** The footer's content. In `explore`, only a view with a trace or a comparison has any. */
function footerContent() {
  if (data.live && data.trace.length === 0 && !comparison) return null;
  return [
    paragraph(
      "These results describe these texts only. They cannot say why a word is used as it is.",
    ),
    html("h2", {}, "Method"),
    withCopyButton(html("p", { id: "method" }, methodText()), "Copy the method"),
    html("h2", {}, "Cite this page"),
    withCopyButton(html("p", { id: "citation" }, citationText()), "Copy the citation"),
  ];
}

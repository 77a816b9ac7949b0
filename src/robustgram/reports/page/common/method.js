// @ts-check
// The statements of how each view's figures were made, as a paper would give them.

/** The training flags that the statement of the method names. */
const CITED_FLAGS = ["--window", "--epochs", "--min-count", "--seed"];

/** The sentence on where the word vectors are from, or "" while they are still being learnt. */
function vectorsSentence() {
  const { dim, method, texts, options = [] } = data.model;
  if (!dim) return "";
  const subject = `Word vectors of ${formatCount(dim, "dimension")}`;
  if (!method) return `${subject} were taken from ${texts}.`;
  const flags = options
    .filter(([flag]) => CITED_FLAGS.includes(flag))
    .map(([flag, value]) => `${flag} ${value}`);
  const settings = flags.length > 0 ? ` (${flags.join(", ")})` : "";
  return `${subject} were learnt from ${texts} by ${method}${settings}.`;
}

/** The sentences on the texts and the question, or none if the page was not made from a corpus. */
function questionSentences() {
  if (!data.grouping) return [];
  return [corpusSizeSentence(), questionText(data.grouping), "Repeated text was counted once."];
}

/** The sentences on how words' contexts were compared. */
function comparisonSentences() {
  if (!data.grouping) {
    if (!comparison) return [];
    let text =
      "Each word’s mean context was compared between groups and tested on whole documents, with " +
      "the false discovery rate controlled";
    if (comparison.tested != null) {
      const percent = Number((100 * (comparison.fdr ?? 0)).toPrecision(6)); // 100 * 0.07 is 7
      text += ` at ${percent}% over ${formatCount(comparison.tested, "word")}`;
    }
    return [`${text}.`];
  }

  const { by, drift, least } = data.grouping;
  const embedding = "Each use of a word was embedded as the weighted mean of the vectors around it";
  if (!by) return [`${embedding}.`];
  const baseline = drift === "remove" ? ", less the general change that all words share," : "";
  return [
    `${embedding}, and regressed on its document’s group (Rodriguez, Spirling and Stewart 2023).`,
    `Each word’s mean context${baseline} was compared between the groups, and tested by a score ` +
      "bootstrap of whole sources (Kline and Santos 2012).",
    "For single words, the draws were pooled over all tested words, and the false discovery rate " +
      "was controlled at 5% (Benjamini and Hochberg 1995). A set, a phrase or a sense was tested " +
      "alone.",
    `A word was tested if it had ${formatCount(least, "use")} in three documents on each side.`,
    "A similar word counts as stable if it is among the five nearest in 95% of resamples of the " +
      "sources.",
  ];
}

const COUNTS_METHOD =
  "Counts were compared between the groups by a score test that takes whole sources as the " +
  "evidence.";

const INTERVALS_METHOD = "Intervals are 95% confidence intervals.";

function rankingMethod() {
  return [...questionSentences(), vectorsSentence(), ...comparisonSentences(), INTERVALS_METHOD];
}

function wordMethod() {
  const sentences = [...questionSentences(), vectorsSentence(), ...comparisonSentences()];
  sentences.push("Similarities are cosines.");
  if (data.grouping) {
    sentences.push(
      "Collocates were ranked by logDice (Rychlý 2008).",
      data.grouping.by ? COUNTS_METHOD : "",
      "Sense clusters were found by spherical k-means on the contexts, without regard to the " +
        "groups. Any names, mergers and moved passages are a reader’s.",
    );
  }
  if (data.stability.length > 0) {
    sentences.push(
      "Similar words were checked on models of resampled text. A range over those resamples says " +
        "where the similarity from another such sample would lie, 95 times in 100.",
    );
  }
  if (data.grouping || hasEffects || data.trace.length > 0) sentences.push(INTERVALS_METHOD);
  return sentences;
}

function keywordsMethod() {
  const correction =
    "The false discovery rate was controlled at 5% over all tested words (Benjamini and Hochberg " +
    "1995).";
  return [...questionSentences(), COUNTS_METHOD, correction, INTERVALS_METHOD];
}

function conceptMethod() {
  const scoring =
    "A document’s score is the weighted mean of how far its words lie in the direction of the " +
    "seed words, in standard deviations of all the documents’ scores. The difference between the " +
    "groups was tested on whole sources, and set beside those of random lists of words of " +
    "similar frequency.";
  return [...questionSentences(), vectorsSentence(), scoring, INTERVALS_METHOD];
}

function searchMethod() {
  const ranking =
    "Passages of about a hundred words were ranked by the words that they and their documents " +
    "share with the search (BM25), and by the cosine of their mean word vectors.";
  return [corpusSizeSentence(), vectorsSentence(), ranking];
}

/** The method of a view that only lists or draws what the corpus and the model have. */
function plainMethod() {
  return [corpusSizeSentence(), vectorsSentence()];
}

/** The statement for the view that is on the screen. */
function methodText() {
  const sentences = VIEWS[shownState?.view ?? DEFAULT_VIEW].method ?? plainMethod;
  return sentences()
    .filter((sentence) => sentence !== "")
    .join(" ");
}

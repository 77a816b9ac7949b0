// What the texts are, how the page was made, and how to cite it.
const pageTitle = () => data.title || `How words are used in ${corpusName()}`;
const ended = (text) => (/[.!?]$/.test(text) ? text : `${text}.`);

function sizeSentence() {
  if (grouping) {
    const [tokens, documents] = ["tokens", "documents"].map((name) => grouping.groups.reduce((sum, group) => sum + group[name], 0));
    const ends = grouping.ordered ? `, from ${grouping.groups[0].span} to ${grouping.groups.at(-1).span}` : "";
    return `The corpus, ${corpusName()}, has ${counted(tokens, "word")} of text in ${counted(documents, "document")}${grouping.by ? `, in ${counted(grouping.groups.length, "group")} by ${grouping.by}${ends}` : ""}.`;
  }
  if (data.live) return `The corpus, ${corpusName()}, has ${counted(overview.read.tokens, "word")} of text.`;
  if (!model.method || model.tokens == null) return `The vectors of ${model.texts} were made by another tool, and the size of their corpus is not on record.`;
  return `The model was learnt from ${corpusName()}: ${counted(model.tokens, "word")} of text${model.documents == null ? "" : ` in ${counted(model.documents, "document")}`}.`;
}

function preface() {
  const told = !comparison ? "which words are used alike" : grouping?.ordered ?? hasTurns ? "how the use of words changed over time, and how surely" : "how the use of words differs between groups of texts, and how surely";
  return paragraph(`This page shows ${told}. `, data.description && [isolated(ended(data.description)), " "], sizeSentence(), data.source && [" Source: ", isolated(data.source)]);
}

function methodSentence() {
  const held = [
    grouping?.controls.length > 0 && `, holding ${grouping.controls.join(" and ")} fixed`,
    grouping?.cluster && `, with documents of the same ${grouping.cluster} counted as one`,
  ].filter(Boolean).join("");
  const options = (model.options ?? []).filter(([name]) => ["--window", "--epochs", "--min-count", "--seed"].includes(name)).map((option) => option.join(" ")).join(", ");
  const corrected = judged[0]?.alone ? ", for this one word and so with no correction"
    : `, with the false discovery rate controlled${comparison?.tested == null ? "" : ` at ${+(100 * comparison.fdr).toPrecision(6)}% over ${counted(comparison.tested, "word")}`}${grouping ? " (Benjamini and Yekutieli 2001)" : ""}`;
  return [
    grouping && `${sizeSentence()} Repeated text was counted once.`,
    model.dim && (model.method
      ? `Word vectors of ${counted(model.dim, "dimension")} were learnt from ${model.texts} by ${model.method}${options && ` (${options})`}.`
      : `Word vectors of ${counted(model.dim, "dimension")} were taken from ${model.texts}.`),
    grouping && "Each use of a word was embedded as the weighted mean of the vectors around it, and regressed on its document’s group (Rodriguez, Spirling and Stewart 2023).",
    comparison && `Each word’s mean context was compared between groups${grouping ? ` of ${grouping.by}` : ""}${grouping?.drift === "remove" ? ", less that of any word in the group," : ""} and tested ${grouping ? "by a wild cluster bootstrap of" : "on"} whole documents${held}${corrected}.`,
    comparison && grouping && `A word was tested if it had ${counted(grouping.least, "use")} in three documents on each side.`,
    "Similarities are cosines.",
    grouping && "A neighbour is firm if it is among the five nearest in 95% of resamples of the documents. Kinds of use are from spherical k-means on the contexts, blind to the groups.",
    data.stability.length > 0 && "Neighbours were checked on models of resampled text.",
    (hasEffects || data.trace.length > 0 || data.stability.length > 0) && "Intervals say where the figure from another such sample would lie, 95 times in 100.",
  ].filter(Boolean).join(" ");
}

function footer() {
  const software = `robustgram ${data.version}${model.method === "Robust Gram" ? " (Kekeç and Tax, “Robust Gram Embeddings”, EMNLP 2016)" : ""}`;
  const citation = [ended(pageTitle()), `Report made on ${data.date} with ${software}.`, data.description && `Texts: ${ended(data.description)}`, sizeSentence(), data.source && `Source: ${ended(data.source)}`].filter(Boolean).join(" ");
  const copyable = (id, label, text) => [make("p", { id }, text), controls(copyButton(label, text))];
  return [
    paragraph("These figures speak of these texts only, and cannot say why a word is used as it is."),
    make("h2", {}, "Method"), copyable("method", "Copy the method", methodSentence()),
    make("h2", {}, "Cite this page"), copyable("citation", "Copy the citation", citation),
  ];
}

function lossSection() {
  const known = model.losses.map((loss, at) => ({ epoch: at + 1, loss })).filter(({ loss }) => loss !== null);
  if (!known.length) return null;
  const width = Math.min(figureWidth(), 520);
  const [y, grid] = verticalScale(known.map(({ loss }) => loss), 4, { left: 54, right: width - 8, top: 10, bottom: 160 });
  const x = (epoch) => 84 + ((width - 128) * (epoch - 1)) / Math.max(model.losses.length - 1, 1);
  const ends = [...new Set([known[0], known.at(-1)])];
  const drawing = figure(`The loss goes from ${fixed(known[0].loss, 3)} to ${fixed(known.at(-1).loss, 3)}.`, width, 186, grid,
    inked("soft", ends.map(({ epoch }) => lettering(x(epoch), 180, `pass ${epoch}`, { "text-anchor": "middle" }))),
    inked("series-0",
      shape("polyline", { points: known.map(({ epoch, loss }) => `${x(epoch)},${y(loss)}`).join(" "), fill: "none", stroke: "currentColor", "stroke-width": 2 }),
      ends.map(({ epoch, loss }) => shape("circle", { cx: x(epoch), cy: y(loss), r: 3 }))));
  const meaning = "The loss is the model’s error on its own texts in each pass over them. Lower need not mean better vectors.";
  return section("loss", "Training", `From ${modelTexts()}.`, drawing, note(meaning),
    controls(csvButton("loss", ["epoch", "loss"], known, modelTexts(), "The model’s training."), svgButton("loss", () => drawing, "The loss in each pass", `From ${modelTexts()}. ${meaning}`)));
}

function groupsSection() {
  const largest = Math.max(...grouping.groups.map((row) => row.tokens), 1);
  return section("groups", "The size of each group", `From ${corpusName()}, before any repeated texts were taken out.`,
    table("The size of each group", [
      { title: groupTitle(), kind: "name", cell: (row) => isolated(row.span) },
      { title: "Documents", kind: "number", cell: (row) => whole(row.documents) },
      { title: "Words of text", kind: "number", cell: (row) => whole(row.tokens) },
      { title: "Size", kind: "barred", cell: (row) => make("span", { style: `width:${(100 * row.tokens) / largest}%` }) },
    ], grouping.groups),
    note("In a small group little can be found, so a word that is not marked may still differ.",
      !grouping.cluster && " Each document counts as a witness of its own. If a few authors wrote many of them, a difference may be the authors’ and not the groups’."),
    controls(csvButton("groups", ["span", "group", "documents", "tokens"], grouping.groups, corpusName(), "The size of each group.")));
}

function aboutView() {
  return [
    heading("About the texts and the model"),
    grouping && groupsSection(),
    section("model", "The model", `From ${modelTexts()}.`,
      paragraph(`It has ${whole(model.total)} different words${model.least > 1 ? `, each with at least ${model.least} uses` : ""}. `,
        `A word’s vector is a list of ${counted(model.dim, "number")} that sums up its company. `,
        words.length < model.total ? `This page holds the ${whole(words.length)} ${counts ? "most frequent" : "first"}.` : "This page holds them all."),
      model.options.length > 0 && folding("Show the options that made it", table("Options", [
        { title: "Option", cell: ([name]) => name }, { title: "Value", cell: ([, value]) => isolated(value) },
      ], model.options))),
    lossSection(),
  ];
}

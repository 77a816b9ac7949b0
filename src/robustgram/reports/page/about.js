// What the texts are, how the page was made, and how to cite it.
const corpusName = grouping?.texts ?? model.texts;
const pageTitle = data.title || `How words are used in ${corpusName}`;

function sizeSentence() {
  if (grouping) {
    const [tokens, documents] = ["tokens", "documents"].map((name) => grouping.groups.reduce((sum, group) => sum + group[name], 0));
    return `The corpus, ${corpusName}, has ${counted(tokens, "word")} of text in ${counted(documents, "document")}, which fall into ${counted(grouping.groups.length, "group")} by ${grouping.by}.`;
  }
  if (!model.method || model.tokens == null) return `The vectors of ${model.texts} were made by another tool, and the size of their corpus is not on record.`;
  return `The model was learnt from ${corpusName}: ${counted(model.tokens, "word")} of text${model.documents == null ? "" : ` in ${counted(model.documents, "document")}`}.`;
}

function preface() {
  const told = [
    `which of ${whole(words.length)} different words keep like company`,
    comparison && "whose use differs between groups of texts, and how surely",
    data.trace.length > 0 && "how some words fare from group to group",
  ].filter(Boolean);
  return [
    data.description && make("p", { dir: "auto" }, data.description),
    paragraph(sizeSentence(), data.source && [" Source: ", isolated(data.source)]),
    paragraph(`A word’s company is the words around it. This page shows ${told.length > 1 ? `${told.slice(0, -1).join("; ")}; and ${told.at(-1)}` : told[0]}. `,
      "It speaks of these texts only, and cannot say why a word is used as it is."),
  ];
}

function methodSentence() {
  const held = [
    grouping?.controls.length > 0 && `, holding ${grouping.controls.join(" and ")} fixed`,
    grouping?.cluster && `, with documents of the same ${grouping.cluster} counted as one`,
  ].filter(Boolean).join("");
  return [
    model.method
      ? `Word vectors of ${counted(model.dim, "dimension")} were learnt from ${model.texts} by ${model.method}, and compared by their cosine.`
      : `Word vectors of ${counted(model.dim, "dimension")} were taken from ${model.texts}, and compared by their cosine.`,
    comparison && `Each word’s mean context was compared between groups${grouping ? ` of ${grouping.by}` : ""}${grouping?.drift === "remove" ? ", less that of any word in the group," : ""} and tested ${grouping ? "by a wild cluster bootstrap of" : "on"} whole documents${held}, with the false discovery rate controlled${comparison.tested == null ? "" : ` at ${+(100 * comparison.fdr).toPrecision(6)}% over ${counted(comparison.tested, "word")}`}.`,
    data.stability.length > 0 && "Neighbours were checked on models of resampled text.",
    (hasEffects || data.trace.length > 0 || data.stability.length > 0) && "Intervals say where the figure from another such sample would lie, 95 times in 100.",
  ].filter(Boolean).join(" ");
}

function footer() {
  const ended = (text) => (/[.!?]$/.test(text) ? text : `${text}.`);
  const citation = `${ended(pageTitle)} Report made on ${data.date} with robustgram ${data.version}.${data.source ? ` Texts: ${ended(data.source)}` : ""}`;
  const copyable = (id, label, text) => {
    const [line, outcome] = [make("p", { id }, text), make("span", { role: "status" })];
    const onclick = async () => {
      getSelection().selectAllChildren(line);
      const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
      outcome.textContent = copied ? "Copied." : "It is selected. Copy it with your keyboard or menu.";
    };
    return [line, controls(make("button", { onclick }, label), outcome)];
  };
  return [
    make("h2", {}, "Method"), copyable("method", "Copy the method", methodSentence()),
    make("h2", {}, "Cite this page"), copyable("citation", "Copy the citation", citation),
    model.method === "Robust Gram" && note("Robust Gram is from Kekeç and Tax, “Robust Gram Embeddings”, EMNLP 2016."),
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
  return section("loss", "Training", `From ${modelTexts}.`, drawing, note(meaning),
    controls(csvButton("loss", ["epoch", "loss"], known, modelTexts), svgButton("loss", () => drawing, `From ${modelTexts}. ${meaning}`)));
}

function aboutView() {
  return [
    heading("About the texts and the model"),
    grouping && section("groups", "The groups", `From ${corpusName}, before any repeated texts were taken out.`,
      table("The size of each group", [
        { title: groupTitle, cell: (row) => isolated(groupName(row.group)) },
        { title: "Documents", kind: "number", cell: (row) => whole(row.documents) },
        { title: "Words of text", kind: "number", cell: (row) => whole(row.tokens) },
      ], grouping.groups),
      note("In a small group little can be found, so a word that is not marked may still differ.",
        !grouping.cluster && " Each document counts as a witness of its own. If a few authors wrote many of them, a difference may be the authors’ and not the groups’."),
      controls(csvButton("groups", ["group", "documents", "tokens"], grouping.groups, corpusName))),
    section("model", "The model", `From ${modelTexts}.`,
      paragraph(`It has ${whole(model.total)} different words${model.least > 1 ? `, each with at least ${model.least} uses` : ""}. `,
        `A word’s vector is a list of ${counted(model.dim, "number")} that sums up its company. `,
        words.length < model.total ? `This page holds the ${whole(words.length)} ${counts ? "most frequent" : "first"}.` : "This page holds them all."),
      model.options.length > 0 && folding("Show the options that made it", table("Options", [
        { title: "Option", cell: ([name]) => name }, { title: "Value", cell: ([, value]) => isolated(value) },
      ], model.options))),
    lossSection(),
  ];
}

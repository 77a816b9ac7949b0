// Save tables as CSV and figures as SVG.
function save(name, type, text) {
  const address = URL.createObjectURL(new Blob([text], { type }));
  const [, stem, ending] = name.match(/^(.*)(\.\w+)$/su);
  make("a", { href: address, download: stem.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").slice(0, 80) + ending }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

// A spreadsheet would run text such as =1+1, unless an apostrophe comes first.
const guarded = (text) => (/^'*\s*[-=+@]/.test(text) ? `'${text}` : text);

function csvCell(value) {
  if (value == null) return "";
  if (typeof value !== "string" && !Array.isArray(value)) return String(value);
  return `"${[value].flat().map(guarded).join("; ").replaceAll('"', '""')}"`;
}

const AGAIN = "in another such sample of documents, 95 times in 100";
const COLUMNS = {
  span: "the group of texts", group: "its first value", count: "the number of uses", rate: "uses in a million words",
  documents: "those of the group, or those that have the word", tokens: "words of text", against: "the word or axis that it is measured against",
  similarity: "the cosine of two vectors, where 1 is the same company and 0 unrelated", low: `the lowest that the figure would be ${AGAIN}`, high: "the highest",
  usual_low: "the lowest similarity if it moved as nine in ten words of like frequency do", usual_high: "the highest",
  trend: "the change from the first group to the last along a fitted line", trend_p: "its p-value",
  neighbours: "the words that are used most like it", firm: "those that another such sample would likely have",
  rank: "its place by change", change: "the size of the difference, shrunk as far as chance could explain it",
  effect: "the difference in use between the sides, where 0 is the same and 1 unrelated", p: "the p-value of that", q: "the false discovery rate at that p",
  significant: "whether q is within the limit", flag: "a phrase or a few sources that explain the difference",
  turn: "the first value after the greatest change", turn_low: "the earliest that fits about as well", turn_high: "the latest",
  a: "one side, to which the columns that end in _a belong", b: "the other", share: "of the word’s uses in the group", words: "those that set the kind apart",
  line: "or the row of a table", left: "the text before the word", match: "the word as written", right: "the text after it", about: "the document’s other columns",
  appeared: "runs in which it was a neighbour", existed: "runs that had the word", together: "runs that had both", loss: "the model’s error on its own texts",
};

// A saved file travels without the page, so it says what it is from.
const provenance = () => [`From “${pageTitle()}”.`, data.description, sizeSentence(), data.source && `Source: ${ended(data.source)}`, `Made on ${data.date} with robustgram ${data.version}.`].filter(Boolean).join(" ");

// The first row's last cell says what the table is, and explains its columns.
function csvButton(name, columns, rows, texts, what, label = "Download the table (CSV)") {
  const onclick = () => {
    const meanings = columns.filter((column) => COLUMNS[column]).map((column) => `${column}: ${COLUMNS[column]}.`);
    const told = [what, ...meanings, provenance(), `Method: ${methodSentence()}`].join(" ");
    const lines = [[...columns, "texts", "about_this_table"], ...rows.map((row, at) => [...columns.map((column) => row[column]), texts, at ? null : told])];
    save(`${name}.csv`, "text/csv", `\ufeff${lines.map((line) => line.map(csvCell).join(",")).join("\r\n")}\r\n`);
  };
  return make("button", { class: "csv", onclick }, label);
}

function wrapped(text, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && textWidth(`${lines.at(-1)} ${word}`) > width) lines.push(word);
    else lines.push(`${lines.pop()} ${word}`.trimStart());
  }
  return lines;
}

// The saved figure has a white ground, its title above it, and its caption below.
function svgButton(name, currentFigure, title, caption) {
  const onclick = () => {
    const drawing = currentFigure().cloneNode(true);
    drawing.querySelectorAll(".hit").forEach((each) => each.remove());
    const [width, size] = ["width", "height"].map((side) => +drawing.getAttribute(side));
    const [above, below] = [wrapped(title, 0.72 * width), [caption, provenance()].flatMap((text) => wrapped(text, width - 16))];
    const top = 21 * above.length + 16;
    const height = top + size + 17 * below.length + 14;
    const copy = figure(title, width, height, shape("rect", { width, height, fill: "#fff" }),
      inked("ink", above.map((line, at) => lettering(8, 22 + 21 * at, line, { "font-size": 16, "font-weight": "bold" }))),
      shape("g", { transform: `translate(0 ${top})` }, [...drawing.childNodes]),
      inked("soft", below.map((line, at) => lettering(8, top + size + 18 + 17 * at, line))));
    const forbiddenInXml = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;
    save(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy).replace(forbiddenInXml, "\ufffd"));
  };
  return make("button", { class: "svg", onclick }, "Download the figure (SVG)");
}

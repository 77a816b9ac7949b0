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

// Each row also says which texts it is from, since the file will travel without the page.
function csvButton(name, columns, rows, texts, label = "Download the table (CSV)") {
  const onclick = () => {
    const lines = [[...columns, "texts"], ...rows.map((row) => [...columns.map((column) => row[column]), texts])];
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

// The saved figure has a white ground, and its caption below it.
function svgButton(name, currentFigure, caption) {
  const onclick = () => {
    const copy = currentFigure().cloneNode(true);
    const [width, top] = ["width", "height"].map((side) => +copy.getAttribute(side));
    const lines = wrapped(caption, width - 16);
    const height = top + 17 * lines.length + 14;
    filled(copy, { height, viewBox: `0 0 ${width} ${height}` }, [inked("soft", lines.map((line, at) => lettering(8, top + 18 + 17 * at, line)))]);
    copy.prepend(shape("rect", { width, height, fill: "#fff" }));
    const forbiddenInXml = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;
    save(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy).replace(forbiddenInXml, "\ufffd"));
  };
  return make("button", { class: "svg", onclick }, "Download the figure (SVG)");
}

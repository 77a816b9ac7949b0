// @ts-check
// Save a table as CSV, with an explanation of its columns.

/**
 * @template Row
 * @typedef {object} CsvTable
 * @property {string} name The file's name, without ".csv"
 * @property {(keyof Row & string)[]} columns
 * @property {Row[]} rows
 * @property {string} texts The texts that the rows are from
 * @property {string} description The sentences that say what the table is
 */

/** The start of a text that a spreadsheet would run as a formula, such as "=1+1" or "' @a". */
const FORMULA_START = /^'*\s*[-=+@]/;

/** It tells a spreadsheet that the file is in UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/**
 * What each column means. The meanings are printed in the order of a table's columns, so one such
 * as "the highest" continues that of the column before it.
 * @type {Record<string, string | undefined>}
 */
const COLUMN_MEANINGS = {
  span: "the group of texts",
  group: "its first value",
  count: "the number of uses",
  rate: "uses in a million words",
  documents: "those of the group, or those that have the word",
  tokens: "words of text",
  against: "the word or axis that it is measured against",
  similarity: "the cosine of two vectors, where 1 is the same company and 0 unrelated",
  low: "the lowest value in the figure’s 95% interval",
  high: "the highest",
  usual_low: "the lowest similarity if it moved as nine in ten words of like frequency do",
  usual_high: "the highest",
  trend: "the change from the first group to the last along a fitted line",
  trend_p: "the share of words of like frequency whose trend is as clear",
  neighbours: "the words that are used most like it",
  firm: "those that another such sample would likely have",
  rank: "its place by change",
  change: "a score that only orders the words, so quote the effect",
  effect: "the difference in use between the sides, where 0 is the same and 1 unrelated",
  p: "the p-value of the difference between the groups",
  q: "the false discovery rate at that p",
  significant: "whether q is within the limit",
  flag: "a phrase or a few sources that explain the difference",
  turn: "the first value after the greatest change",
  turn_low: "the earliest value at which that change may have come",
  turn_high: "the latest",
  a: "one side, to which the columns that end in _a belong",
  b: "the other",
  share: "of the word’s uses in the group",
  words: "those that set the kind apart",
  line: "or the row of a table",
  left: "the text before the word",
  match: "the word as written",
  right: "the text after it",
  about: "the document’s other columns",
  appeared: "runs in which it was a neighbour",
  existed: "runs that had the word",
  together: "runs that had both",
  loss: "the model’s error on its own texts",
};

/**
 * A text with an apostrophe before it if a spreadsheet would otherwise run it.
 * @param {string} text
 */
function escapeFormula(text) {
  return FORMULA_START.test(text) ? `'${text}` : text;
}

/**
 * A value as CSV. Texts are quoted, and a list of texts becomes one, with "; " between its items.
 * @param {unknown} value
 */
function csvCell(value) {
  if (value == null) return "";
  const texts = typeof value === "string" ? [value] : value;
  if (!Array.isArray(texts)) return String(value);
  const text = texts.map(escapeFormula).join("; ");
  return `"${text.replaceAll('"', '""')}"`;
}

/**
 * The text that says what a table is, what its columns mean, and how it was made.
 * @param {string} description
 * @param {string[]} columns
 */
function tableExplanation(description, columns) {
  const meanings = columns
    .filter((column) => COLUMN_MEANINGS[column])
    .map((column) => `${column}: ${COLUMN_MEANINGS[column]}.`);
  return [description, ...meanings, provenanceText(), `Method: ${methodText()}`].join(" ");
}

/**
 * A table as CSV, with two more columns. One names the texts, and the other explains the table in
 * its first row.
 * @template Row
 * @param {CsvTable<Row>} table
 */
function csvText({ columns, rows, texts, description }) {
  const header = [...columns, "texts", "about_this_table"];
  const records = rows.map((row, index) => {
    const explanation = index === 0 ? tableExplanation(description, columns) : null;
    return [...columns.map((column) => row[column]), texts, explanation];
  });
  const lines = [header, ...records].map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  return BYTE_ORDER_MARK + lines.join("");
}

/**
 * A button that saves a table.
 * @template Row
 * @param {CsvTable<Row>} table
 */
function csvButton(table, label = "Download the table (CSV)") {
  const onclick = () => saveFile(`${table.name}.csv`, "text/csv", csvText(table));
  return html("button", { class: "csv", onclick }, label);
}

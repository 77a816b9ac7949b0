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
 * What each column means. The meanings are printed in the order of a table's columns, so a phrase
 * such as "that range" refers to the column before it.
 * @type {Record<string, string | undefined>}
 */
const COLUMN_MEANINGS = {
  span: "the group of texts",
  group: "the group’s name, or the first value of its range",
  count: "the number of uses",
  rate: "uses per million words",
  documents:
    "the number of documents in the group, or in a table about one word the number that have " +
    "the word",
  tokens: "the number of words of text",
  against: "the word or axis that the word is measured against",
  similarity:
    "how alike the contexts of two words are, as a cosine, where 1 means the same contexts " +
    "and 0 unrelated ones. On an axis it is the position between the two poles",
  low: "the lower end of the 95% confidence interval",
  high: "the upper end of that interval",
  usual_low: "the lower end of the range in which 90% of words of similar frequency would stay",
  usual_high: "the upper end of that range",
  trend: "the change from the first group to the last along a fitted line",
  trend_p: "the share of words of similar frequency whose trend is as clear",
  neighbours: "the words that are used most like the word",
  firm: "the stable neighbours, which another sample of such texts would probably have too",
  rank: "the word’s place in the order of the column change",
  change: "a score that only orders the words. To say how large a difference is, quote the effect",
  effect:
    "the difference in use between the sides, where 0 means the same contexts and 1 " +
    "unrelated ones",
  p:
    "how often chance alone would give a difference between the groups that is at least this " +
    "clear",
  q: "the p-value, corrected for the number of tests",
  significant: "whether q is small enough for the difference to count as beyond chance",
  flag: "a phrase, a document or a few sources that may alone explain the difference",
  turn: "the change point, which is the first date or value after the greatest change",
  turn_low: "the earliest value at which that change may have come",
  turn_high: "the latest value at which that change may have come",
  a: "one side, to which the columns that end in _a belong",
  b: "the other side, to which the columns that end in _b belong",
  share: "the sense cluster’s share of the word’s uses in the group",
  words: "the context words that set the sense cluster apart",
  line: "the line of the file, or the row of the table",
  left: "the text before the word",
  match: "the word as written",
  right: "the text after the word",
  about: "the document’s other columns",
  appeared: "the number of runs in which the neighbour was among the word’s nearest",
  existed: "the number of runs that had the word",
  together: "the number of runs that had both words",
  loss: "the model’s error on the texts that it learns from",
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

// @ts-check
// Save a table as CSV, with an explanation of its columns.

/**
 * @typedef {object} CsvTable
 * @property {string} name The file's name, without ".csv"
 * @property {string[]} [columns] By default, those of the first row
 * @property {object[] | (() => Promise<object[]>)} rows A function is called at the click
 * @property {string} [texts] The texts that the rows are from, if they are not the page's
 * @property {string} description The sentences that say what the table is
 * @property {Record<string, string>} [meanings] Of columns that mean something else here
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
  all_documents: "the number of the group’s documents, with the word or without it",
  repeats: "further uses in text that repeats earlier text, which are not counted",
  counted: "whether the passage is counted in the results",
  difference: "how the groups differ most clearly",
  side: "the groups that stand out, or for a trend the later half of the periods",
  log_ratio: "1 if the word is twice as frequent there as elsewhere, and −1 if half as frequent",
  heading: "the list that the word is in",
  other_count: "the number of uses in the other texts",
  other_rate: "uses per million words in the other texts",
  collocate: "a word that stands near the word",
  log_dice: "how closely the two words are tied. It is about 14 if they always stand together",
  score: "0 for the average document, and 1 for one standard deviation above it",
  shared: "the words of the search that the passage has",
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
 * @param {CsvTable} table
 * @param {string[]} columns
 */
function tableExplanation({ description, meanings }, columns) {
  const meaningOf = new Map(Object.entries({ ...COLUMN_MEANINGS, ...meanings }));
  const sentences = columns
    .filter((column) => meaningOf.get(column))
    .map((column) => `${column}: ${meaningOf.get(column)}.`);
  return [description, ...sentences, provenanceText(), `Method: ${methodText()}`].join(" ");
}

/**
 * A table as CSV, with two more columns. One names the texts, and the other explains the table in
 * its first row.
 * @param {CsvTable} table
 * @param {object[]} rows
 */
function csvText(table, rows) {
  const { columns = Object.keys(rows[0] ?? {}), texts = corpusName() } = table;
  const header = [...columns, "texts", "about_this_table"];
  const records = rows.map((row, index) => {
    const explanation = index === 0 ? tableExplanation(table, columns) : null;
    return [...columns.map((column) => Reflect.get(row, column)), texts, explanation];
  });
  const lines = [header, ...records].map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  return BYTE_ORDER_MARK + lines.join("");
}

/**
 * A button that saves a table, and the place in which it says why it could not.
 * @param {CsvTable} table
 */
function csvButton(table, label = "Download the table (CSV)") {
  const errors = html("div", { class: "errors" });
  const onclick = showingErrorsIn(errors, async () => {
    const rows = Array.isArray(table.rows) ? table.rows : await table.rows();
    saveFile(`${table.name}.csv`, "text/csv", csvText(table, rows));
  });
  return [html("button", { class: "csv", onclick }, label), errors];
}

// @ts-check
// Where a written report's views get their answers: from the page itself. A featured word has the
// very answers that the server would give. Those for any other word are put together here, from the
// ranking and from what is packed, or from the results that the page's author handed in.

/**
 * One part of a featured word's view, or undefined if the word or the part is not featured.
 * @template {keyof WordParts} Part
 * @param {string} word
 * @param {Part} part
 */
function featuredPart(word, part) {
  return Object.hasOwn(data.featured, word) ? data.featured[word][part] : undefined;
}

/**
 * All the passages of a word that a written report holds, in the order of their groups.
 * @param {string} word
 * @returns {Passage[]}
 */
function heldPassages(word) {
  const verdict = featuredPart(word, "verdict");
  if (verdict) return verdict.passages ?? [];
  return data.grouping ? unpackPassages(word) : passagesOf(word);
}

/**
 * The sentences that say why the comparison does not list a word.
 * @param {Comparison} result
 */
function whyNotListed(result) {
  const listsAllTested = result.tested != null && result.tested <= judgedChanges.length;
  if (!listsAllTested) {
    return (
      `This word is not among the ${formatCount(result.rows.length, "word")} that the ` +
      "comparison lists. It may rank lower, or may not have been tested."
    );
  }
  if (data.grouping) return "This word has too few uses on one side or both to be tested.";
  return (
    "This word was not tested. A word needs enough uses in several documents on each side, " +
    "and the page’s author may have tested only certain words."
  );
}

/**
 * The verdict on a word that is not featured.
 * @param {string} word
 * @returns {Verdict}
 */
function briefVerdict(word) {
  const row = changeByWord.get(word);
  const sides = data.grouping ? unpackPassages(word) : [];
  if (!comparison) return { change: null, sides };
  if (!row) return { change: null, reason: whyNotListed(comparison), sides };
  return { change: { ...row, tested: comparison.tested }, sides, notices: comparison.notices };
}

/**
 * The traces of a word that is not featured.
 * @param {string} word
 * @returns {Traces}
 */
function briefTraces(word) {
  if (data.grouping) {
    const rows = unpackTrace(word);
    const result = { rows, total: rows.length, texts: data.grouping.texts, file: "" };
    return { traces: rows.length > 0 ? [result] : [] };
  }
  const results = data.trace.map((result) => ({ ...result, rows: result.byWord.get(word) ?? [] }));
  return { traces: results.filter((result) => result.rows.length > 0) };
}

/**
 * The passages that the page holds of a word, as one page of a listing.
 * @param {string} word
 * @param {string | undefined} span The name of the one group to list
 * @returns {PassageListing}
 */
function listingFromFile(word, span) {
  const passages = heldPassages(word);
  const rows = span ? passages.filter((passage) => passage.span === span) : passages;

  /** @type {PassageListing["spans"]} */
  const spans = [];
  for (const [name, groupPassages] of groupBy(passages, (passage) => passage.span)) {
    if (name) spans.push([name, groupPassages.length]);
  }
  return { rows, total: rows.length, page: 1, size: Math.max(rows.length, 1), spans };
}

/**
 * The heading of the page's word for what was typed, or undefined if the page has no such word.
 * @param {string} typed
 * @returns {WordHeading | undefined}
 */
function headingFromFile(typed) {
  const word = resolveWord(typed);
  if (word === undefined) return undefined;
  return featuredPart(word, "word") ?? { word, forms: [], form_count: 1, is_sense: false };
}

/**
 * The one of some answers that the address picks by its `number`, or else the first.
 * @template Item
 * @param {Item[]} items
 * @param {Asking} asking
 */
function numberedAnswer(items, { number }) {
  return items[Number(number)] ?? items[0];
}

/**
 * @type {{
 *   [Name in keyof Answers]?: (asking: Asking & {word: string}) => Answers[Name] | undefined
 * }}
 */
const ANSWERS_FROM_FILE = {
  word: ({ word }) => headingFromFile(word),
  verdict: ({ word }) => featuredPart(word, "verdict") ?? briefVerdict(word),
  trace: ({ word }) => featuredPart(word, "trace") ?? briefTraces(word),
  frequency: ({ word }) => featuredPart(word, "frequency"),
  collocates: ({ word }) => featuredPart(word, "collocates"),
  senses: ({ word }) => featuredPart(word, "senses"),
  passages: ({ word, span }) => listingFromFile(word, span),
  ranking: () => ({ comparison: data.comparison }),
  keywords: () => data.keywords ?? undefined,
  score: (asking) => numberedAnswer(data.scores, asking),
  search: (asking) => numberedAnswer(data.searches, asking),
  map: () => ({}),
};

/** @type {DataSource} */
const fileSource = {
  async get(name, asking = {}) {
    return ANSWERS_FROM_FILE[name]?.({ ...asking, word: asking.word ?? "" });
  },
};

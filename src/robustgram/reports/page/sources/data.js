// @ts-check
// The page's data, and the indexes in which the views look words up.
//
// types.d.ts explains each field.
// `data.live` is true where the server of `explore` is behind the page, and false in a written
// report. A row of the comparison, a `Change`, contrasts a word's use on two sides, each of which
// is one or more groups of texts. A row is judged if its word had enough uses to be tested.

/** @type {PageData} */
const data = JSON.parse(getElement("#data").textContent);

// `updateData` works out the variables below from `data`.

/** @type {Comparison | undefined} */
let comparison;

/**
 * The rows of the comparison that have a q, in the order of the ranking.
 * @type {Change[]}
 */
let judgedChanges = [];

/** @type {Map<string, Change>} */
let changeByWord = new Map();

/** Whether the comparison has effect sizes, which older results lack. */
let hasEffects = false;

/** Whether the comparison looked for each word's change point. */
let hasChangePoints = false;

/** Whether each word has two sides of its own, and not the same two as every other word. */
let sidesVary = false;

/**
 * The words that any result is about. They need not have vectors on the page.
 * @type {Set<string>}
 */
let resultWords = new Set();

/**
 * Take in new parts of the data, and build the indexes again.
 * @param {DataUpdate} update
 */
function updateData(update) {
  Object.assign(data, update);
  if (update.vectors !== undefined) setVectors(data.words, update.vectors);
  indexComparison();
  for (const result of data.stability) indexByWord(result);
  for (const result of data.trace) indexByWord(result);
  resultWords = collectResultWords();
}

/** Set the variables that describe the comparison, and give each judged row its rank. */
function indexComparison() {
  comparison = data.comparison[0];
  const changes = comparison?.rows ?? [];
  changeByWord = new Map(changes.map((change) => [change.word, change]));
  judgedChanges = changes.filter((change) => change.q != null);
  for (const [index, change] of judgedChanges.entries()) {
    change.rank ??= index + 1;
  }
  hasEffects = judgedChanges.some((change) => change.effect != null);
  hasChangePoints = judgedChanges.some((change) => change.turn != null);
  sidesVary = judgedChanges.some(hasOwnSides);
}

/**
 * Whether a row shows that its sides were chosen for its word. A saved result does not record that,
 * so it is inferred: the sides differ from the first row's, or there were several places to cut.
 * @param {Change} change
 */
function hasOwnSides(change) {
  if (change.a !== judgedChanges[0].a) return true;
  if (isSplitAtChangePoint(change) || hasChangePointRange(change)) return true;
  const groupCount = data.grouping?.groups.length ?? 0;
  return change.turn != null && groupCount > 2;
}

/**
 * Whether a row's sides are named only by its change point, as when `b` is "1920..".
 * @param {Change} change
 */
function isSplitAtChangePoint(change) {
  return change.turn != null && change.b === `${change.turn}..`;
}

/**
 * Whether several change points fit a word about equally well.
 * @param {Change} change
 */
function hasChangePointRange({ turn_low, turn_high }) {
  return turn_low != null && turn_high != null && turn_low < turn_high;
}

/**
 * @template {{word: string}} Row
 * @param {IndexedResult<Row>} result
 */
function indexByWord(result) {
  result.byWord = groupBy(result.rows, (row) => row.word);
}

/**
 * The words that some results are about, without repeats.
 * @param {IndexedResult<unknown>[]} results
 */
function wordsIn(results) {
  return unique(results.flatMap((result) => [...result.byWord.keys()]));
}

/** The words of all the results, with the featured ones and then the comparison's first. */
function collectResultWords() {
  const passages = data.concordance.flatMap((result) => result.rows);
  const words = [
    ...Object.keys(data.featured),
    ...changeByWord.keys(),
    ...wordsIn([...data.stability, ...data.trace]),
    ...passages.map((passage) => passage.word),
  ];
  return new Set(words.filter((word) => word != null));
}

/**
 * Whether the page can show a view of a word. The server can be asked for any word.
 * @param {string} word
 */
function isKnownWord(word) {
  return data.live || wordIds.has(word) || resultWords.has(word);
}

/**
 * Where a word's row is in the comparison, from 0, or −1 if it has none.
 * @param {string} word
 */
function rowIndexOf(word) {
  return comparison?.rows.findIndex((change) => change.word === word) ?? -1;
}

/** Whether the model has more words than the page has vectors for. */
function isVocabularyCut() {
  return data.words.length < data.model.total;
}

/** Whether the groups have an order, so that a difference between them is a change. */
function groupsAreOrdered() {
  return data.grouping?.ordered ?? hasChangePoints;
}

updateData({ vectors: getElement("#vectors").textContent });

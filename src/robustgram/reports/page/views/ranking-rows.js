// @ts-check
// Pick and order the rows of the ranking, as the address asks.

const RANKING_PAGE_SIZE = 50;
const DEFAULT_SORT = "rank";

/**
 * The value by which each column sorts. The address's `sort` is one of these keys, with a minus
 * before it for the largest first.
 * @type {Record<string, (change: Change) => string | number | undefined>}
 */
const SORT_VALUES = {
  rank: (change) => change.rank,
  word: (change) => change.word,
  change: (change) => change.change,
  effect: (change) => change.effect,
  q: (change) => change.q,
  side: sideKey,
  a: (change) => change.count_a,
  b: (change) => change.count_b,
};

/**
 * The choices of the "Show" menu. The address's `show` is the `value` of one.
 * @type {{value: string, text: string, keeps: (change: Change) => boolean}[]}
 */
const VERDICT_FILTERS = [
  { value: "", text: "All words", keeps: () => true },
  { value: "significant", text: "Beyond chance", keeps: (change) => change.significant },
  {
    value: "unflagged",
    text: "Beyond chance, with no caution",
    keeps: (change) => change.significant && !change.flag,
  },
  { value: "others", text: "Not beyond chance", keeps: (change) => !change.significant },
];

/** A collator that orders the numbers in texts by their values, so that "w2" is before "w10". */
function naturalCollator() {
  return new Intl.Collator(undefined, { numeric: true });
}

/**
 * What tells a word's sides from those of other words: its change point, or the group in which it
 * stands out.
 * @param {Change} change
 */
function sideKey(change) {
  return change.turn ?? change.a;
}

/** What the page calls a `sideKey`. */
function sideKeyTitle() {
  return hasChangePoints ? "Change point" : "Group";
}

/**
 * The rows that pass the address's filters.
 * @param {Change[]} changes
 * @param {State} state
 */
function filterChanges(changes, { filter = "", show = "", least, side }) {
  const verdictFilter = VERDICT_FILTERS.find(({ value }) => value === show);
  const minUses = Number(least);
  const wantedLetters = searchKey(filter);
  return changes.filter((change) => {
    if (verdictFilter && !verdictFilter.keeps(change)) return false;
    if (Math.min(change.count_a, change.count_b) < minUses) return false;
    if (side && String(sideKey(change)) !== side) return false;
    return !wantedLetters || searchKey(change.word ?? "").includes(wantedLetters);
  });
}

/**
 * The words that follow a count of rows to say which filters the rows passed, if there are any.
 * @param {State} state
 * @param {number} totalCount The number of rows before filtering
 */
function filtersPhrase({ filter, show, least, side }, totalCount) {
  const phrases = [];
  if (filter) phrases.push(`containing “${filter}”`);
  const verdictFilter = VERDICT_FILTERS.find(({ value }) => value === show);
  if (show && verdictFilter) phrases.push(verdictFilter.text.toLowerCase());
  if (Number(least) > 0) phrases.push(`at least ${least} uses on each side`);
  if (side) phrases.push(`${sideKeyTitle().toLowerCase()} ${side}`);
  if (phrases.length === 0) return "";
  return ` that pass the filters (${phrases.join("; ")}), of ${formatNumber(totalCount)} in all`;
}

/**
 * Sort some rows in place. Rows with no value come last, in either direction.
 * @param {Change[]} changes
 * @param {string} sort The address's `sort`, such as "-effect"
 */
function sortChanges(changes, sort) {
  const isDescending = sort.startsWith("-");
  const key = isDescending ? sort.slice(1) : sort;
  const valueOf = SORT_VALUES[Object.hasOwn(SORT_VALUES, key) ? key : DEFAULT_SORT];
  const direction = isDescending ? -1 : 1;
  const collator = naturalCollator();
  changes.sort((first, second) => {
    const a = valueOf(first);
    const b = valueOf(second);
    if (a == null && b == null) return 0;
    if (a == null) return 1;
    if (b == null) return -1;
    if (typeof a === "number" && typeof b === "number") return direction * (a - b);
    return direction * collator.compare(String(a), String(b));
  });
}

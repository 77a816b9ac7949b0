// @ts-check
// The wording of a comparison's figures, which a word's view and the ranking share.

const SUBJECT_CAVEAT =
  "A word’s company also changes when the texts turn to another subject, so a difference need " +
  "not be one of meaning. Read the passages.";

/**
 * The patterns of the flags that Python writes, each with its sentence for a reader. Examples are
 * "phrase: hot dog", "document: a.txt", "one phrase" and "few sources: 2 authors".
 * @type {[pattern: RegExp, sentence: string][]}
 */
const FLAG_SENTENCES = [
  [/^phrase: (.*)/s, "One phrase, “$1”, explains much of the difference."],
  [/^document: (.*)/s, "One document, $1, explains much of the difference."],
  [/^one (phrase|document)$/, "One $1 explains much of the difference."],
  [/^few sources: (.*)/s, "It rests on few sources: $1."],
];

/**
 * The caution on a word that has a flag, or else null. A word without a q could not be judged, and
 * its flag only gives the reason for that.
 * @param {Change | undefined} change
 */
function flagCaution(change) {
  if (change?.q == null || !change.flag) return null;
  for (const [pattern, sentence] of FLAG_SENTENCES) {
    if (pattern.test(change.flag)) return caution(change.flag.replace(pattern, sentence));
  }
  return caution(change.flag);
}

/** @param {number | undefined} q */
function formatQ(q) {
  if (q != null && q < 0.001) return "< 0.001";
  return formatDecimal(q, 3);
}

/**
 * A word's rank. A word that could not be judged has none.
 * @param {Change} change
 */
function formatRank(change) {
  return change.rank ? formatNumber(change.rank) : NO_VALUE;
}

/**
 * The range that holds the change, such as "(1910 to 1929)".
 * @param {Change} change
 */
function formatChangePointRange(change) {
  return `(${shownEnd(change.turn_low, "first")} to ${shownEnd(change.turn_high, "last")})`;
}

/** The glossary's explanation of "Change", which older results without effects define otherwise. */
function changeMeaning() {
  if (hasEffects) {
    return (
      "a score that is high if the two sides lie far apart, and if neither chance nor too little " +
      "text could explain that. It only orders the ranking, and the effect is the figure to quote."
    );
  }
  return (
    "how far the word’s company differs between the sides, less what shuffling the documents " +
    "between them gives. It orders the ranking."
  );
}

/** The glossary's explanation of "Effect". */
function effectMeaning() {
  const baseline =
    data.grouping?.drift === "remove" ? ", apart from what all words share there" : "";
  return (
    `how far the word’s company differs between the sides${baseline}. 0 is the same, 1 is ` +
    "unrelated and 2 is opposite. The brackets show its confidence interval, which holds the " +
    "true effect 95 times in 100."
  );
}

/** The glossary's explanation of "q". */
function qMeaning() {
  const limit = comparison?.fdr ?? "the author’s limit";
  return (
    "if all words with this q or less are taken to differ, about this share of them at most are " +
    `flukes. Whole documents are its evidence. Up to ${limit} counts as beyond chance.`
  );
}

/** The glossary's explanation of "Turn". */
function changePointMeaning() {
  const hasRanges = judgedChanges.some((change) => change.turn_low != null);
  const range = hasRanges ? "the change lies in the brackets 95 times in 100" : "has no interval";
  return (
    `the first value after the greatest change. It is the best single cut, and ${range}. ` +
    "The change may have been gradual."
  );
}

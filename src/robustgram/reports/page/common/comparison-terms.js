// @ts-check
// The wording of a comparison's figures, which a word's view and the ranking share.

/** The p or q up to which a difference counts as beyond chance. */
const SIGNIFICANCE_LEVEL = 0.05;

const SUBJECT_CAVEAT =
  "The words around a word also change when the texts turn to another subject, so a " +
  "difference is not always one of meaning. Read the passages to find out.";

/**
 * The patterns of the flags that Python writes, each with its sentence for a reader. Examples are
 * "phrase: hot dog", "document: a.txt", "one phrase" and
 * "few sources: 2 (by author: Ford, Nixon) for most uses in 1960–1979".
 * @type {[pattern: RegExp, sentence: string][]}
 */
const FLAG_SENTENCES = [
  [
    /^few sources: (\d+) \(documents\) for most uses in (.*)/s,
    "Most uses in $2 come from only $1 of the documents, which may not be typical.",
  ],
  [
    /^few sources: (\d+) \(by (.*)\) for most uses in (.*)/s,
    "Most uses in $3 come from only $1 of the sources (by $2), which may not be typical.",
  ],
  [
    /^phrase: (.*)/s,
    "One phrase, “$1”, explains much of the difference. Read the passages before you rely on " +
      "this result.",
  ],
  [
    /^document: (.*)/s,
    "One document, $1, explains much of the difference. Read the passages before you rely on " +
      "this result.",
  ],
  [
    /^one (phrase|document)$/,
    "One $1 explains much of the difference. Read the passages before you rely on this " +
      "result.",
  ],
  [/^few sources: (.*)/s, "This result rests on few sources, which may not be typical: $1."],
];

/**
 * The caution on a word that has a flag, or else null. A word without a q could not be judged, and
 * its flag only gives the reason for that.
 * @param {Change | null | undefined} change
 */
function flagCaution(change) {
  if (change?.q == null || !change.flag) return null;
  const flag = shownFlag(change.flag);
  for (const [pattern, sentence] of FLAG_SENTENCES) {
    if (pattern.test(flag)) return caution(flag.replace(pattern, sentence));
  }
  return caution(flag);
}

/**
 * Whether a word would be significant by itself, but is not among all the words that were tested.
 * @param {Change} change
 */
function passesOnlyAlone({ p, significant }) {
  return data.grouping != null && !significant && p != null && p <= SIGNIFICANCE_LEVEL;
}

/** @param {number | undefined} q */
function formatQ(q) {
  if (q != null && q < 0.001) return "< 0.001";
  return formatDecimal(q, 3);
}

/**
 * A test's figure with its name, such as "p = 0.020" or "q < 0.001".
 * @param {"p" | "q"} name
 * @param {number | undefined} value
 */
function formatTest(name, value) {
  const figure = formatQ(value);
  return figure.startsWith("<") ? `${name} ${figure}` : `${name} = ${figure}`;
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

/** The glossary's explanation of the order. Older results without effects have a score for it. */
function changeMeaning() {
  if (hasEffects) {
    return (
      "A word ranks high if its two sides lie far apart, and if neither chance nor a shortage of " +
      "text could explain that. So the list is not quite in the order of the effects."
    );
  }
  return (
    "A score that orders the ranking. It says how much the word’s contexts differ between " +
    "the two sides, after subtracting the difference that chance alone would give."
  );
}

/** The glossary's explanation of "Effect". */
function effectMeaning() {
  const baseline =
    data.grouping?.drift === "remove"
      ? " The general change that all words share has been subtracted."
      : "";
  return (
    "How much the word’s contexts (the words around it) differ between the two sides. 0 " +
    `means the same contexts, 1 means unrelated ones, and 2 means opposite ones.${baseline} ` +
    "The brackets show the confidence interval, which holds the true effect 95 times in 100."
  );
}

/** The glossary's explanation of "q". */
function qMeaning() {
  const limit =
    (data.grouping ? SIGNIFICANCE_LEVEL : comparison?.fdr) ?? "the limit that was chosen";
  return (
    "A small q means that the difference is hard to put down to chance, even allowing for " +
    "the number of words that were tested. A word is significant if its q is at most " +
    `${limit}. That says that there is a difference, and not that it is large. The evidence ` +
    "is counted in whole sources, and not in single uses."
  );
}

/**
 * The glossary's explanation of "Change point".
 * @param {boolean} hasRanges
 */
function changePointMeaning(hasRanges) {
  const range = hasRanges
    ? "The range in brackets holds the change 95 times in 100, if the change was sudden."
    : "This result does not say how exact that date is.";
  return (
    `The first date or value after the word’s greatest change. ${range} The change may also ` +
    "have been gradual."
  );
}

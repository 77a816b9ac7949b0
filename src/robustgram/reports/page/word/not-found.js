// @ts-check
// The view that says why a word is not on the page, and what may have been meant.

/** What lies between two words, such as a space or the stop in "cat.dog". */
const BETWEEN_WORDS = /[^\p{L}\p{M}\p{N}'’]+/u;
const MAX_PARTS_LISTED = 12;

/** The sentence that says why the model may not have learnt a word. */
function whyNotLearnt() {
  const { method, texts, least } = data.model;
  if (!method) return `The vectors of ${texts} do not include this word.`;
  if (least != null && least > 1) {
    return (
      `A word needs ${least} uses in ${texts} to be learnt, and this word may have fewer or ` +
      "none."
    );
  }
  return `The model did not find this word in ${texts}.`;
}

/** The sentences that give every reason why a single word may have no vector on the page. */
function whyNoVector() {
  const { dropped, total } = data.model;
  const reasons = [whyNotLearnt()];
  if (dropped) {
    reasons.push(
      `The word may also be among the ${formatNumber(dropped)} commonest words, which were ` +
        "left out.",
    );
  }
  if (isVocabularyCut()) {
    reasons.push(
      "The word may also be in the model, but not among the first " +
        `${formatNumber(data.words.length)} of the model’s ${formatNumber(total)} words, which ` +
        "are all that this page holds.",
    );
  }
  return reasons.join(" ");
}

/**
 * Why a text is not on the page, and those of its forms or parts that are.
 * @param {string} typed
 * @returns {{reason: string, knownWords: string[]}}
 */
function explainMissing(typed) {
  if (isSetOrPattern(typed)) {
    const reason =
      "The page cannot count several forms as one word, unless its author asked for that set. " +
      "Look up each word separately.";
    return { reason, knownWords: wordsMatching(typed) };
  }

  const allParts = typed.split(BETWEEN_WORDS).filter((part) => part !== "");
  const parts = allParts.slice(0, MAX_PARTS_LISTED);
  if (parts.length > 1) {
    const partsInQuotes = parts.map((part) => `“${part}”`).join(" and ");
    const reason =
      `What you typed is read as several words, ${partsInQuotes}, and the page does not hold ` +
      "them as one. Look up each word separately.";
    return { reason, knownWords: parts.map(resolveWord).filter((word) => word !== undefined) };
  }

  const reason = `${whyNoVector()} So the texts may still use this word.`;
  return { reason, knownWords: [] };
}

/**
 * @param {string} typed
 * @returns {Content}
 */
function notFoundView(typed) {
  const { reason, knownWords } = explainMissing(typed);
  const suggestions = html("div", { id: "suggestions" });
  if (knownWords.length > 0) {
    const noun = isSetOrPattern(typed) ? "forms" : "parts";
    suggestions.append(
      paragraph(`This page has these ${noun} of what you typed: `, wordLinks(knownWords)),
    );
  }
  if (!isSetOrPattern(typed)) {
    const similarWords = suggestionsFor(typed).filter((word) => !knownWords.includes(word));
    if (similarWords.length > 0) {
      suggestions.append(paragraph("Words with a similar spelling: ", wordLinks(similarWords)));
    }
  }
  return [
    viewHeading(inQuotes(truncate(typed, 80)), " is not on this page"),
    html("p", { id: "reason" }, reason),
    suggestions,
  ];
}

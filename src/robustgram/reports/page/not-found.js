// @ts-check
// The view that says why a word is not on the page, and what may have been meant.

/** What lies between two words, such as a space or the stop in "cat.dog". */
const BETWEEN_WORDS = /[^\p{L}\p{M}\p{N}'’]+/u;
const MAX_PARTS_LISTED = 12;

/** The sentence that says why the model may not have learnt a word. */
function whyNotLearnt() {
  const { method, texts, least } = data.model;
  if (!method) return `The vectors of ${texts} do not have it.`;
  if (least != null && least > 1) {
    return `A word needs ${least} uses in ${texts} to be learnt, so it has fewer or none.`;
  }
  return `It does not occur as a word in ${texts}.`;
}

/** The sentences that give every reason why a single word may have no vector on the page. */
function whyNoVector() {
  const { dropped, total } = data.model;
  const reasons = [whyNotLearnt()];
  if (dropped) {
    reasons.push(
      `Or it is among the ${formatNumber(dropped)} commonest words, which were left out.`,
    );
  }
  if (isVocabularyCut()) {
    reasons.push(
      `Or it is in the model, but not among the first ${formatNumber(data.words.length)} of its ` +
        `${formatNumber(total)} words, which are all that this page holds.`,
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
      "Look them up one at a time.";
    return { reason, knownWords: wordsMatching(typed) };
  }

  const allParts = typed.split(BETWEEN_WORDS).filter((part) => part !== "");
  const parts = allParts.slice(0, MAX_PARTS_LISTED);
  if (parts.length > 1) {
    const partsInQuotes = parts.map((part) => `“${part}”`).join(" and ");
    const reason =
      `It is read as several words, ${partsInQuotes}, and the page does not hold them as one. ` +
      "Look them up one at a time.";
    return { reason, knownWords: parts.map(resolveWord).filter((word) => word !== undefined) };
  }

  const reason = `${whyNoVector()} That is no proof that the texts never use it.`;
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
    suggestions.append(paragraph(`Of its ${noun}, the page has: `, wordLinks(knownWords)));
  }
  if (!isSetOrPattern(typed)) {
    const similarWords = suggestionsFor(typed).filter((word) => !knownWords.includes(word));
    if (similarWords.length > 0) {
      suggestions.append(paragraph("Spelt much like it: ", wordLinks(similarWords)));
    }
  }
  return [
    viewHeading(inQuotes(truncate(typed, 80)), " is not on this page"),
    html("p", { id: "reason" }, reason),
    suggestions,
  ];
}

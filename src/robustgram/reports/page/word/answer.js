// @ts-check
// The one sentence that a word's view opens with. A word's `Change` is its row in the comparison.
// Its `turn` is its change point, and its `firm_a` and `firm_b` are the neighbours on each side
// that are stable under resampling.

/** The effect below which the sentence says that a difference is small. */
const SMALL_EFFECT = 0.25;
const NEIGHBOURS_IN_ANSWER = 3;

/**
 * Links to the first few of some words, as in "cat, dog and goat".
 * @param {string[]} words At least one
 * @returns {Content}
 */
function wordsInProse(words) {
  const links = words.slice(0, NEIGHBOURS_IN_ANSWER).map((word) => html("i", {}, wordLink(word)));
  if (links.length === 1) return links;
  return [joinContent(links.slice(0, -1), ", "), " and ", lastOf(links)];
}

/**
 * The phrase "more like …", with the neighbours that only one side has, or null if it has none.
 * The phrase starts with "perhaps" unless some of them are stable under resampling.
 * @param {Change} change
 * @param {"a" | "b"} side
 * @returns {Content}
 */
function moreLikePhrase(change, side) {
  const otherSide = side === "a" ? "b" : "a";
  const otherNeighbours = change[`neighbours_${otherSide}`] ?? [];
  /** @param {string} word */
  const isDistinctive = (word) => !otherNeighbours.includes(word);

  const neighbours = change[`neighbours_${side}`]?.filter(isDistinctive) ?? [];
  const stableNeighbours = change[`firm_${side}`]?.filter(isDistinctive) ?? [];
  if (neighbours.length === 0) return null;
  if (stableNeighbours.length > 0) return ["more like ", wordsInProse(stableNeighbours)];
  return ["perhaps more like ", wordsInProse(neighbours)];
}

/**
 * When a word's use changed, such as "somewhere between 1910 and 1929".
 * @param {Change} change
 */
function whenPhrase({ turn, turn_low, turn_high }) {
  const isExact = turn_low == null || turn_low === turn_high;
  if (isExact) return `around ${turn}`;
  return `somewhere between ${shownEnd(turn_low, "first")} and ${shownEnd(turn_high, "last")}`;
}

/**
 * The sentence on a word whose use differs beyond chance.
 * @param {Change} change
 * @returns {Content}
 */
function significantChangeSentence(change) {
  const likeA = moreLikePhrase(change, "a");
  const likeB = moreLikePhrase(change, "b");
  const hasContrast = likeA != null && likeB != null;
  const degree = change.effect != null && change.effect < SMALL_EFFECT ? " a little" : "";

  if (change.turn == null) {
    const [nameA, nameB] = sideNames(change).map(userText);
    const claim = [`This word is used${degree} differently in `, nameA, " and in ", nameB];
    if (!hasContrast) return [claim, "."];
    return [claim, ": ", likeA, " in the first, and ", likeB, " in the second."];
  }

  const claim = `The use of this word changed${degree}, most of all ${whenPhrase(change)}`;
  if (!hasContrast) return [claim, "."];
  return [claim, ": it was used ", likeA, ", and later ", likeB, "."];
}

/**
 * The sentence that names a word's most similar words, or null if the page knows none.
 * @param {string} word
 * @param {Traces | undefined} answer
 * @returns {Content}
 */
function neighboursSentence(word, answer) {
  let neighbours = answer?.traces?.[0]?.rows[0].neighbours;
  const wordId = data.live ? undefined : wordIds.get(word);
  if (!neighbours && wordId !== undefined) {
    neighbours = nearestWords(wordId, NEIGHBOURS_IN_ANSWER).map((neighbour) => neighbour.word);
  }
  if (!neighbours?.length) return "This word has too few uses to say which words are used like it.";
  return ["This word is used most like ", wordsInProse(neighbours), "."];
}

/**
 * The verdict on a word.
 * @param {Change | null | undefined} change
 * @returns {Content}
 */
function verdictSentence(change) {
  const differs = groupsAreOrdered() ? "changed" : "differs between the groups";
  if (change?.q == null) {
    return `These texts have too few uses of this word to say whether its use ${differs}.`;
  }
  if (change.significant) return significantChangeSentence(change);
  if (passesOnlyAlone(change)) {
    return `There are signs that the use of this word ${differs}, but they could be chance.`;
  }
  return `These texts do not show that the use of this word ${differs} by more than chance.`;
}

/**
 * The opening sentences, and any caution that goes with them.
 * @param {string} word
 * @param {WordAnswers} answers
 */
function answerBlock(word, { verdict, trace, frequency }) {
  /** @param {Content} sentence */
  const asAnswer = (sentence) => html("p", { id: "answer" }, sentence);

  // Where the page was made from a grouped corpus, a word lacks a verdict only if it is too rare.
  const isCompared = data.grouping ? data.grouping.by !== "" : changeByWord.has(word);
  if (!isCompared)
    return lateContent(trace, (answer) => asAnswer(neighboursSentence(word, answer)));

  /** @param {Frequencies | undefined} answer */
  function onFrequency(answer) {
    const sentence = answer?.rows ? frequencyVerdict(answer.rows[0]) : null;
    return sentence && html("p", { id: "answer-on-frequency" }, userText(sentence));
  }

  const nothing = () => null;
  return [
    lateContent(verdict, (answer) => asAnswer(verdictSentence(answer?.change))),
    lateContent(frequency, onFrequency, nothing),
    lateContent(verdict, (answer) => flagCaution(answer?.change), nothing),
  ];
}

// @ts-check
// The sections of a word's view that quote a few of its passages.

const PASSAGES_TITLE = "In the texts’ own words";

/** A word with more passages than this shows only a sample of them. */
const MAX_UNSAMPLED_PASSAGES = 8;
const EVENLY_SPACED_PASSAGES = 6;

/**
 * A few of the passages, at even steps from the first to the last. If the word has a significant
 * change point, the passages just before and after that point are added.
 * @param {Passage[]} passages
 * @param {Change | undefined} change
 */
function samplePassages(passages, change) {
  if (passages.length <= MAX_UNSAMPLED_PASSAGES) return passages;

  const chosenIndexes = new Set();
  for (let step = 0; step < EVENLY_SPACED_PASSAGES; step++) {
    chosenIndexes.add(Math.round((step * (passages.length - 1)) / (EVENLY_SPACED_PASSAGES - 1)));
  }
  if (change?.significant) {
    const firstAfterChange = passages.findIndex((passage) => passage.group === change.turn);
    if (firstAfterChange >= 0) chosenIndexes.add(firstAfterChange);
    if (firstAfterChange >= 1) chosenIndexes.add(firstAfterChange - 1);
  }
  return passages.filter((_, index) => chosenIndexes.has(index));
}

/**
 * The sentence that says how a word's passages came to be on the page.
 * @param {Passage[]} passages
 */
function selectionSentence(passages) {
  if (!data.grouping) {
    return "The page’s author picked these passages, and they may not be typical.";
  }
  return `These passages were drawn at random from each ${passages[0].sides ? "side" : "group"}.`;
}

/**
 * The link to the rest of a word's passages, or null if the section shows all that there are.
 * @param {string} word
 * @param {number} shownCount
 * @param {number} totalCount The number that the page holds
 */
function morePassagesLink(word, shownCount, totalCount) {
  if (data.live) return passagesLink(word, {}, "Read all the passages of this word");
  if (shownCount === totalCount) return null;
  return passagesLink(word, {}, `Read all ${formatNumber(totalCount)} passages that this page has`);
}

/**
 * The section with a word's passages in one concordance, or null if that has none.
 * @param {string} word
 * @param {Result<Passage>} result
 */
function passagesSection(word, result) {
  const passages = passagesOf(word, [result]);
  if (passages.length === 0) return null;
  const sample = samplePassages(passages, changeByWord.get(word));
  const texts = textsOfResult(result);
  const selection = selectionSentence(passages);
  return section(
    "passages",
    PASSAGES_TITLE,
    sourceLine(`From ${texts}. ${selection}`),
    sample.map((passage) => quotePassage(passage)),
    cutResultNote(result),
    controls(
      morePassagesLink(word, sample.length, passages.length),
      passagesCsvButton(word, passages, texts, selection),
    ),
  );
}

/** The section that says that the page does not quote a word. */
function noPassagesSection() {
  const quotesOtherWords =
    data.concordance.length > 0 || comparison?.rows.some((change) => change.passage_a);
  const lack = quotesOtherWords
    ? "The page has no passage of this word."
    : "The page quotes none of the texts.";
  return section(
    "passages",
    PASSAGES_TITLE,
    paragraph(`${lack} Read some passages in the texts themselves before you rely on a result.`),
    data.concordance.map(cutResultNote),
  );
}

/**
 * A section for each concordance that has a word, or else one that says that none has.
 * @param {string} word
 * @returns {Content}
 */
function passagesSections(word) {
  const sections = data.concordance.map((result) => passagesSection(word, result));
  const isQuotedInComparison = Boolean(changeByWord.get(word)?.passage_a);
  if (sections.some(Boolean) || isQuotedInComparison) return sections;
  return noPassagesSection();
}

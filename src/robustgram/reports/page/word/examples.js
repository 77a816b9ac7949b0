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
 * @param {Change | null | undefined} change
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
 * The sentences that say how a word's passages were chosen.
 * @param {Verdict} verdict
 */
function selectionText({ change }) {
  if (!data.grouping)
    return "The page’s author picked these passages, and they may not be typical.";
  if (!change) return "These passages were drawn at random.";
  return (
    "These passages were picked to show the difference: in each group, they are the least like " +
    "the other side. Ordinary uses differ less."
  );
}

/**
 * The link to the rest of a word's passages, or null if the section shows all that there are.
 * @param {string} word
 * @param {number} shownCount
 * @param {number} heldCount The number that a written report holds
 */
function morePassagesLink(word, shownCount, heldCount) {
  if (data.live) return passagesLink(word, {}, "Read all the passages of this word");
  if (shownCount === heldCount) return null;
  return passagesLink(word, {}, `Read all ${formatNumber(heldCount)} passages that this page has`);
}

/**
 * The section with some passages of a word, or null if there are none.
 * @param {string} word
 * @param {Result<Passage>} result
 * @param {Verdict} verdict
 */
function examplesSection(word, result, verdict) {
  const passages = result.rows;
  if (passages.length === 0) return null;
  const sample = samplePassages(passages, verdict.change);
  const selection = selectionText(verdict);
  const download = data.live
    ? allPassagesButton({ word }, "Download all the passages (CSV)")
    : passagesCsvButton(word, passages, selection, "Download these passages (CSV)", result.texts);
  return section(
    "passages",
    PASSAGES_TITLE,
    sourceLine(data.grouping ? selection : `From ${textsOfResult(result)}. ${selection}`),
    sample.map((passage) => quotePassage(passage)),
    controls(morePassagesLink(word, sample.length, passages.length), download),
  );
}

/** The section that says that the page does not quote a word. */
function noPassagesSection() {
  const quotesOtherWords =
    data.concordance.length > 0 ||
    Object.keys(data.packed?.passages ?? {}).length > 0 ||
    comparison?.rows.some((change) => change.passage_a);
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
 * A section for the verdict's passages, or for each concordance that the page's author gave.
 * @param {string} word
 * @param {Verdict | undefined} verdict
 * @returns {Content}
 */
function examplesSections(word, verdict) {
  if (!verdict) return null;
  const { passages = [], sides = [], change } = verdict;
  const ownResult = { rows: passages, total: passages.length, texts: corpusName(), file: "" };
  const sections = [examplesSection(word, ownResult, verdict)];
  for (const result of data.concordance) {
    const shown = examplesSection(word, { ...result, rows: passagesOf(word, [result]) }, verdict);
    if (shown) appendContent(shown, cutResultNote(result));
    sections.push(shown);
  }
  const isQuotedInComparison = sides.length > 0 || Boolean(change?.passage_a);
  if (sections.some(Boolean) || isQuotedInComparison || data.live) return sections;
  return noPassagesSection();
}

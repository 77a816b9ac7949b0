// @ts-check
// The view of all that is known of one word. Other files make the sections, which `wordView` lists.

/** The server lists at most this many of the words that a set or a pattern stands for. */
const MAX_FORMS = 40;

const SECTIONS_DIFFER_NOTE =
  "Neighbours and similarities differ from section to section, since each has its own texts or " +
  "its own way of measuring. Compare figures only within a section.";

/**
 * The note that the page's word is not quite what was typed, or null if it is.
 * @param {string} word
 * @param {string} typed
 */
function spellingNote(word, typed) {
  if (searchKey(word) === searchKey(typed)) return null;
  return note("This is the page’s form of ", inQuotes(typed), ".");
}

/** The note that lists the words of a set or a pattern, or null for a single word. */
function formsNote() {
  const forms = data.forms ?? [];
  if (forms.length <= 1) return null;
  const ending = forms.length === MAX_FORMS ? " and maybe more." : ".";
  return note("It stands for ", wordLinks(forms), ending);
}

/**
 * The sections on a word's neighbours in whole models, which only a written report has.
 * @param {string} word
 * @returns {Content}
 */
function modelSections(word) {
  if (data.live) return null;
  const stabilitySections = data.stability.map((result) => stabilitySection(word, result));
  const hasOtherNeighbours = stabilitySections.some(Boolean) || changeByWord.has(word);
  return [
    neighboursSection(word),
    stabilitySections,
    hasOtherNeighbours ? note(SECTIONS_DIFFER_NOTE) : null,
  ];
}

/**
 * @param {State} state
 * @returns {Content}
 */
function wordView(state) {
  const word = resolveWord(state.word);
  if (word === undefined) return notFoundView(state.word);
  return [
    viewHeading(userText(word)),
    spellingNote(word, state.word),
    formsNote(),
    answerParagraphs(word),
    traceSections(word),
    comparisonSection(word),
    sensesSection(word, state),
    passagesSections(word),
    modelSections(word),
  ];
}

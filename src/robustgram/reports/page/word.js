// @ts-check
// The view of all that is known of one word. Other files make the sections, which `wordView` lists.
// In place of a word there may be a set, such as "king|queen", or a pattern, such as "boil*".
// The page is either a written report, or else `data.live`: served by `explore`, which updates
// `data` whenever another word is asked about.

/** The server lists at most this many of the words that a set or a pattern stands for. */
const MAX_FORMS = 40;

const SECTIONS_DIFFER_NOTE =
  "Neighbours and similarities differ from section to section, because each section uses " +
  "different texts or a different way of measuring. Compare numbers only within one " +
  "section.";

/**
 * The note that the word shown is spelt differently from what was typed, or else null. What the
 * search ignores, such as capitals, needs no note.
 * @param {string} word
 * @param {string} typed
 */
function spellingNote(word, typed) {
  if (searchKey(word) === searchKey(typed)) return null;
  return note("This is how the page spells ", inQuotes(typed), ".");
}

/** The note that lists the words of a set or a pattern, or null for a single word. */
function formsNote() {
  const forms = data.forms ?? [];
  if (forms.length <= 1) return null;
  const ending = forms.length === MAX_FORMS ? " and maybe more." : ".";
  return note("Your search stands for ", wordLinks(forms), ending);
}

/**
 * The sections on a word's neighbours in models of all the texts, and not of one group. Only a
 * written report has them.
 * @param {string} word
 * @returns {Content}
 */
function modelSections(word) {
  if (data.live) return null;
  const stabilitySections = data.stability.map((result) => stabilitySection(word, result));
  // A word's row in the comparison has neighbours too, for each side.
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

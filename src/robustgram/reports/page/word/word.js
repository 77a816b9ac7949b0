// @ts-check
// The view of all that is known of one word. Other files make the sections, which `wordView` lists.
// In place of a word there may be a set, such as "king|queen", a pattern, such as "boil*", a
// phrase, or a sense, such as "mouse:animal".

/**
 * The parts of a word's view, which arrive one by one.
 * @typedef {object} WordAnswers
 * @property {WordHeading} heading
 * @property {Late<Verdict | undefined>} verdict
 * @property {Late<Traces | undefined>} trace
 * @property {Late<Frequencies | undefined>} frequency
 * @property {Late<Collocates | undefined>} collocates
 * @property {Late<Senses | undefined>} senses
 */

const SECTIONS_DIFFER_NOTE =
  "Similar words and similarities differ from section to section, because each section uses " +
  "different texts or a different way of measuring. Compare numbers only within one section.";

const BRIEF_VIEW_NOTE =
  "This page does not have this word’s collocates or senses. It has them only for the first " +
  "hundred words of the ranking, and for words that its author named.";

/** The word whose view was last shown, as the texts spell it. */
let lastShownWord = "";

/**
 * @param {State} state
 * @returns {Promise<WordAnswers | undefined>}
 */
async function loadWord(state) {
  if (!state.word) return undefined;
  const heading = await dataSource.get("word", { word: state.word });
  if (!heading) return undefined;
  const asking = { word: heading.word };
  const parts = {
    verdict: late(dataSource.get("verdict", asking)),
    trace: late(dataSource.get("trace", asking)),
    frequency: late(dataSource.get("frequency", asking)),
    collocates: late(dataSource.get("collocates", asking)),
    senses: late(heading.is_sense ? Promise.resolve(undefined) : dataSource.get("senses", asking)),
  };
  // The senses are far down the page, so they can come later without moving what is being read.
  const { senses, ...upperParts } = parts;
  await briefWaitFor(data.live ? Object.values(upperParts) : Object.values(parts));
  return { heading, ...upperParts, senses };
}

/**
 * The note on what a set or a pattern stands for, or on a spelling other than the one typed.
 * @param {WordHeading} heading
 * @param {string} typed
 */
function formsNote({ word, forms, form_count, is_sense }, typed) {
  if (is_sense) {
    const wholeWord = word.slice(0, word.lastIndexOf(":"));
    return note("These are only the uses of ", wordLink(wholeWord), " that have this sense.");
  }
  if (forms.length > 1) {
    const extraCount = form_count - forms.length;
    const ending = extraCount > 0 ? ` and ${formatNumber(extraCount)} more.` : ".";
    return note("These words are counted together as one: ", wordLinks(forms), ending);
  }
  if (word.includes("|")) {
    const members = word.match(FORM_OF_SET) ?? [];
    return note("These are counted together as one: ", wordLinks([...members]), ".");
  }
  if (searchKey(word) === searchKey(trimPunctuation(typed))) return null;
  if (searchKey(word) === searchKey(typed)) return null;
  return note("This is how the page spells ", inQuotes(typed), ".");
}

/**
 * The sections on a word's similar words in models of all the texts, which only a written report
 * has. One that was made from a corpus needs them only for a word that it does not trace.
 * @param {string} word
 * @param {Traces | undefined} traces
 * @returns {Content}
 */
function modelSections(word, traces) {
  if (data.live) return null;
  const stabilitySections = data.stability.map((result) => stabilitySection(word, result));
  const isChecked = stabilitySections.some(Boolean);
  const isTraced = Boolean(traces?.traces?.length);
  if (data.grouping && isTraced && !isChecked) return null;
  return [
    neighboursSection(word),
    stabilitySections,
    isChecked || changeByWord.has(word) ? note(SECTIONS_DIFFER_NOTE) : null,
  ];
}

/** The view of `explore` before a word has been typed. */
function noWordView() {
  const recent = workStatus.words.slice(0, 20);
  return [
    viewHeading("Look up a word"),
    howToTypeParagraph(),
    recent.length > 0 ? paragraph("You last looked up ", wordLinks(recent), ".") : null,
  ];
}

/**
 * @param {State} state
 * @param {WordAnswers | undefined} answers
 * @returns {Content}
 */
function wordView(state, answers) {
  if (!answers) return state.word ? notFoundView(state.word) : noWordView();
  const { heading, verdict, trace, frequency, collocates, senses } = answers;
  const { word } = heading;
  lastShownWord = word;
  const isBrief = !data.live && data.grouping != null && !Object.hasOwn(data.featured, word);

  /** @param {string} title */
  const underTitle = (title) => (/** @type {string} */ text) => section("", title, note(text));
  const nothing = () => null;
  return [
    viewHeading(userText(word)),
    formsNote(heading, state.word),
    answerBlock(word, answers),
    noticeList(heading.notices),
    lateContent(trace, (answer) => traceSections(word, answer), underTitle(TRACE_TITLE)),
    lateContent(verdict, (answer) => comparisonSection(heading, answer), nothing),
    lateContent(frequency, (answer) => frequencySection(word, answer), underTitle(FREQUENCY_TITLE)),
    lateContent(collocates, (rows) => collocatesSection(word, rows), underTitle(COLLOCATES_TITLE)),
    lateContent(senses, (answer) => sensesSection(word, answer), underTitle(SENSES_TITLE)),
    lateContent(verdict, (answer) => examplesSections(word, answer), nothing),
    modelSections(word, arrivedValue(trace)),
    isBrief ? html("p", { id: "brief", class: "note" }, BRIEF_VIEW_NOTE) : null,
  ];
}

// @ts-check
// The address holds the view, the word and the table's order, so Back, reloading and links work.

/**
 * The parameters after the address's "#". Besides `view` and `word`, there are:
 * - those of each view, such as RANKING_PARAMETERS
 * - the question of `explore`, which workbench/question-form.js describes
 * @typedef {{view: string, word: string, [parameter: string]: string | undefined}} State
 */

/**
 * The parameters of an address to go to. Those that are null, undefined or empty are left out.
 * @typedef {Record<string, string | number | null | undefined>} Destination
 */

const DEFAULT_VIEW = "word";
const OPENING_WORD = chooseOpeningWord();

/**
 * The word to show if the address names none: the author's choice, or the first word with a result,
 * or a word that is frequent but not among the very commonest. In `explore` it is empty.
 */
function chooseOpeningWord() {
  const [firstResultWord] = resultWords;
  const frequentWordId = Math.min(200, Math.floor(data.words.length / 4));
  return data.opening_word ?? firstResultWord ?? data.words[frequentWordId] ?? "";
}

/**
 * What the address asks for, with defaults for what it leaves out. In `explore`, the defaults
 * include the grouping that the server offers first.
 * @returns {State}
 */
function currentState() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const state = { view: DEFAULT_VIEW, word: OPENING_WORD, ...Object.fromEntries(parameters) };
  if (!data.live) return state;
  if (!parameters.has("view") && !state.word) state.view = "texts";
  return { ...state, ...questionOf(state) };
}

/**
 * Some of a state's parameters. Those that the state lacks are there too, as undefined.
 * @param {Asking} state
 * @param {string[]} names
 * @returns {Asking}
 */
function pickParameters(state, names) {
  return Object.fromEntries(names.map((name) => [name, state[name]]));
}

/**
 * The address of a destination, from its "#" on. In `explore`, it keeps the question.
 * @param {Destination} destination
 */
function addressOf(destination) {
  const question = data.live ? questionOf(currentState()) : {};
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries({ ...question, ...destination })) {
    if (value == null || value === "") continue;
    if (name === "view" && value === DEFAULT_VIEW && destination.word) continue;
    parameters.append(name, String(value));
  }
  return `#${parameters}`;
}

/**
 * Go to a destination, and show it.
 * @param {Destination} destination
 * @param {{replace?: boolean}} options `replace` is for a small change, such as a letter in a
 *   filter, which Back should not retrace
 */
function navigate(destination, { replace = false } = {}) {
  const address = addressOf(destination);
  saveFocusInHistory();
  if (replace || address === location.hash) {
    history.replaceState(null, "", address);
  } else {
    history.pushState(null, "", address);
  }
  return showCurrentState({ isNewVisit: true });
}

/**
 * Change some parameters of the address, and return the new state. The view is not drawn anew.
 * @param {Destination} changes
 */
function amendAddress(changes) {
  history.replaceState(history.state, "", addressOf({ ...currentState(), ...changes }));
  return currentState();
}

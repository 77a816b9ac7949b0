// @ts-check
// The box in which a reader types a word.

const MAX_COMPLETIONS = 8;
const searchField = /** @type {HTMLInputElement} */ (getElement("#query"));

/** Offer the words that start with what has been typed so far. */
function showCompletions() {
  const words = completionsOf(searchField.value, MAX_COMPLETIONS);
  const options = words.map((word) => html("option", { value: word }));
  setContent(getElement("#completions"), options);
}

/**
 * Go to the word that was typed. A reader of the map stays there if the page knows the word.
 * @param {SubmitEvent} event
 */
function submitSearch(event) {
  event.preventDefault();
  const word = searchField.value.trim();
  if (!word) return;
  const staysOnMap = currentState().view === "map" && Boolean(resolveWord(word));
  navigate({ view: staysOnMap ? "map" : "word", word });
}

searchField.oninput = showCompletions;
getElement("#search").onsubmit = submitSearch;

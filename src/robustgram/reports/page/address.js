// The address holds the view, the word and the table's order, so Back, reloading and links work.
const openingWord = data.opening_word ?? [...resultWords][0] ?? words[Math.min(200, words.length >> 2)];

function currentState() {
  return { view: "word", word: openingWord, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

function addressOf(state) {
  const given = Object.entries(state).filter(([name, value]) => value != null && value !== "" && !(name === "view" && value === "word"));
  return `#${new URLSearchParams(given)}`;
}

// `replace` is for small changes, such as a letter in a filter, which Back should not retrace.
function go(state, replace = false) {
  const address = addressOf(state);
  history[replace || address === location.hash ? "replaceState" : "pushState"](null, "", address);
  showState(true);
}

function link(state, attributes, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The second half of a double click lands on whatever has taken the first link's place.
    if (event.detail < 2) go(state);
  };
  return make("a", { href: addressOf(state), onclick, ...attributes }, children);
}

const wordLink = (word = "", view = "word") => (isKnown(word) ? link({ view, word }, { class: "word", dir: "auto" }, word) : isolated(word));
const wordLinks = (list = []) => list.map((word, at) => [at ? " " : "", make("span", { class: "listed" }, wordLink(word), at < list.length - 1 && ",")]);

// Results from before neighbours were checked have no `firm`.
const FIRM = "Neighbours before “perhaps” are firm: another such sample would likely have them.";
function neighbourLinks(list = [], firm = list) {
  const rest = list.filter((word) => !firm.includes(word));
  return [wordLinks(firm), rest.length > 0 && [firm.length ? "; perhaps " : "perhaps ", wordLinks(rest)]];
}

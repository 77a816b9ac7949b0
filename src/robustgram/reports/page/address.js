// The address holds the view, the word and the table's order, so Back, reloading and links work.
const openingWord = data.opening_word ?? [...resultWords][0] ?? words[Math.min(200, words.length >> 2)];

function currentState() {
  const state = { view: "word", word: openingWord, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
  return data.live ? { ...state, ...questionOf(state) } : state;
}

function addressOf(state) {
  const question = data.live && questionOf(currentState());
  const given = Object.entries({ ...(question.asked && question), ...state }).filter(([name, value]) => value != null && value !== "" && !(name === "view" && value === "word"));
  return `#${new URLSearchParams(given)}`;
}

// `replace` is for small changes, such as a letter in a filter, which Back should not retrace.
function go(state, replace = false) {
  const address = addressOf(state);
  history.replaceState({ focus: focusable().indexOf(document.activeElement) }, ""); // for Back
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
const wordLinks = (list = [], after = () => null) => list.map((word, at) => [at ? " " : "", make("span", { class: "listed" }, wordLink(word), after(word), at < list.length - 1 && ",")]);

// Results from before neighbours were checked have no `firm`.
const FIRM = "Neighbours before “perhaps” are firm: another such sample would likely have them.";
// With a server, each neighbour `of` a word leads to the passages that have both.
function neighbourLinks(list = [], firm = list, of, span) {
  const rest = list.filter((word) => !firm.includes(word));
  const after = (near) => data.live && of != null && link({ view: "passages", word: of, near, span }, { class: "to-passages unprinted", "aria-label": `Passages of ${of} near ${near}`, title: "Passages with both" }, "¶");
  return [wordLinks(firm, after), rest.length > 0 && [firm.length ? "; perhaps " : "perhaps ", wordLinks(rest, after)]];
}

// Buttons for the pages of a list, and a field for any page. `top` is scrolled to afterwards.
function pager(state, page, last, top) {
  const turn = (to) => to >= 1 && to <= last && to !== page && (go({ ...state, page: to }), find(top).scrollIntoView());
  const button = (id, label, to) => make("button", { id, "aria-disabled": String(to < 1 || to > last || to === page), onclick: () => turn(to) }, label);
  const field = make("input", { id: "page", type: "number", min: 1, max: last, value: page, onchange: ({ target }) => turn(Math.min(Math.max(Math.round(+target.value), 1), last)) });
  return [button("first", "First", 1), button("earlier", "Previous", page - 1), make("label", { class: "tick" }, "Page", field, `of ${whole(last)}`), button("later", "Next", page + 1), button("last", "Last", last)];
}

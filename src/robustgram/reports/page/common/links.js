// @ts-check
// Links and buttons that lead to other views of the page.

/** A view says this once, where it first shows neighbours. */
const NEIGHBOURS_MEANING =
  "Similar words are those that are used most like this word, as “railway” is used like " +
  "“railroad”. They need not stand next to it in the text. The tables that you save call them " +
  "neighbours.";

const STABLE_NEIGHBOURS_NOTE =
  "The similar words before “perhaps” are stable: another sample of such texts would probably " +
  "have them too. Those after it may be chance.";

/**
 * Which of a word's passages to list. views/passages.js explains the parameters.
 * @typedef {object} Narrowing
 * @property {string} [span]
 * @property {string} [outside]
 * @property {string} [clusters]
 * @property {string} [near]
 * @property {number} [window]
 */

/**
 * A link within the page. With Ctrl, Command or Shift it opens elsewhere, as any link does.
 * @param {Destination} destination
 * @param {Attributes} attributes
 * @param {...Content} content
 */
function link(destination, attributes, ...content) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The second half of a double click lands on whatever has taken the first link's place.
    const isSecondClick = event.detail >= 2;
    if (!isSecondClick) navigate(destination);
  }

  return html("a", { href: addressOf(destination), onclick, ...attributes }, content);
}

/** A word as a link to a view of it, or as plain text if the page does not know the word. */
function wordLink(word = "", view = "word") {
  if (!isKnownWord(word)) return userText(word);
  return link({ view, word }, { class: "word", dir: "auto" }, word);
}

/**
 * Links to some words, with commas between them.
 * @param {string[]} words
 * @param {(word: string) => Content} suffixOf What to put right after each word
 */
function wordLinks(words, suffixOf = () => null) {
  const items = words.map((word, index) => {
    const comma = index < words.length - 1 ? "," : null;
    return html("span", { class: "listed" }, wordLink(word), suffixOf(word), comma);
  });
  return joinContent(items, " ");
}

/**
 * Links to a word's neighbours: those that are stable under resampling, then "perhaps" the others.
 * @param {string[]} neighbours
 * @param {string[]} stableNeighbours A result from before neighbours were checked has none, and
 *   then no neighbour gets a "perhaps"
 * @returns {Content}
 */
function neighbourLinks(neighbours = [], stableNeighbours = neighbours) {
  const stableLinks = wordLinks(stableNeighbours);
  const others = neighbours.filter((word) => !stableNeighbours.includes(word));
  if (others.length === 0) return stableLinks;
  const perhaps = stableNeighbours.length > 0 ? "; perhaps " : "perhaps ";
  return [stableLinks, perhaps, wordLinks(others)];
}

/**
 * A "¶" that leads to the passages in which a word stands near another. It needs the server.
 * @param {string} word
 * @param {string} other
 * @param {Narrowing} narrowing
 */
function sharedPassagesLink(word, other, narrowing) {
  if (!data.live) return null;
  const attributes = {
    class: "to-passages unprinted",
    "aria-label": `Passages of ${word} near ${other}`,
    title: "Read the passages that have both words",
  };
  return link({ view: "passages", word, near: other, ...narrowing }, attributes, "¶");
}

/**
 * Where some passages of a word are listed, or null if a written report holds none of them.
 * @param {string} word
 * @param {Narrowing} narrowing
 * @returns {Destination | null}
 */
function passagesDestination(word, narrowing) {
  // The one group of ungrouped texts has a name, but its passages do not.
  const span = data.grouping?.by === "" ? undefined : narrowing.span;
  const destination = { view: "passages", word, ...narrowing, span };
  if (data.live) return destination;
  if (narrowing.near || narrowing.outside || narrowing.clusters) return null;
  const isHeld = heldPassages(word).some((passage) => !span || passage.span === span);
  return isHeld ? destination : null;
}

/**
 * A link to some passages of a word. If the page has none of them, the result is only the text.
 * @param {string} word
 * @param {Narrowing} narrowing
 * @param {string} text
 * @param {string} [label] What a screen reader says in place of the text
 */
function passagesLink(word, narrowing, text, label) {
  const destination = passagesDestination(word, narrowing);
  return destination ? link(destination, { "aria-label": label }, text) : text;
}

/**
 * The links to a written report's concepts or searches, or null if it has only one.
 * @param {string} view
 * @param {string} noun In the plural
 * @param {string[]} names
 */
function otherAnswersLinks(view, noun, names) {
  if (names.length <= 1) return null;
  const links = names.map((name, number) => link({ view, number }, {}, userText(name)));
  return paragraph(`This page has these ${noun}: `, joinContent(links, " · "));
}

/**
 * A collapsed list of the words that some results cover, for a reader whose word they leave out.
 * @param {IndexedResult<unknown>[]} results
 * @param {string} opening The first words of the summary, such as "This page traces"
 */
function coveredWordsList(results, opening) {
  const maxListed = 300;
  const words = wordsIn(results);
  const list = paragraph(wordLinks(words.slice(0, maxListed)));
  if (words.length > maxListed) list.append(` and ${formatNumber(words.length - maxListed)} more`);
  const summary = `${opening} ${formatCount(words.length, "other word")}`;
  return [collapsible(summary, list), results.map(cutResultNote)];
}

/**
 * The page of some rows that the address asks for.
 * @template Row
 * @param {Row[]} rows At least one
 * @param {State} state
 * @param {number} size
 * @returns {Listing<Row>}
 */
function pageOf(rows, state, size) {
  const askedPage = Math.floor(Number(state.page));
  const page = Number.isNaN(askedPage) ? 1 : clamp(askedPage, 1, Math.ceil(rows.length / size));
  return { rows: rows.slice((page - 1) * size, page * size), total: rows.length, page, size };
}

/**
 * Buttons that turn the pages of a list, and a field for any page. A list of one page has none.
 * @param {State} state
 * @param {number} page The page that is shown, from 1
 * @param {number} lastPage
 * @param {string} topSelector The element to scroll to after a page is turned
 */
function pager(state, page, lastPage, topSelector) {
  if (lastPage <= 1) return null;

  /** @param {number} target */
  function canTurnTo(target) {
    return target >= 1 && target <= lastPage && target !== page;
  }

  /** @param {number} target */
  async function turnTo(target) {
    if (!canTurnTo(target)) return;
    await navigate({ ...state, page: target });
    document.querySelector(topSelector)?.scrollIntoView();
  }

  /**
   * @param {string} id
   * @param {string} label
   * @param {number} target
   */
  function pageButton(id, label, target) {
    const isDisabled = String(!canTurnTo(target));
    const attributes = { id, "aria-disabled": isDisabled, onclick: () => turnTo(target) };
    return html("button", attributes, label);
  }

  const field = html("input", { id: "page", type: "number", min: 1, max: lastPage, value: page });
  field.onchange = () => turnTo(clamp(Math.round(Number(field.value)), 1, lastPage));
  return [
    pageButton("first", "First", 1),
    pageButton("earlier", "Previous", page - 1),
    html("label", { class: "tick" }, "Page", field, `of ${formatNumber(lastPage)}`),
    pageButton("later", "Next", page + 1),
    pageButton("last", "Last", lastPage),
  ];
}

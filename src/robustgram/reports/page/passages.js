// @ts-check
// The view that lists all of a word's passages, a page at a time. The address may narrow the list
// to one group (`span`), to one sense cluster (`kind`), or to passages with a second word (`near`).

/**
 * The passages of a word that a written report holds, as one page of a listing.
 * @param {string} word
 * @param {string | undefined} span The name of the one group to list
 * @returns {PassageListing}
 */
function listingFromFile(word, span) {
  const passages = passagesOf(word);
  const rows = span ? passages.filter((passage) => passage.span === span) : passages;

  /** @type {PassageListing["spans"]} */
  const spans = [];
  for (const [name, groupPassages] of groupBy(passages, (passage) => passage.span)) {
    if (name) spans.push([name, groupPassages.length]);
  }
  return { rows, total: rows.length, page: 1, size: Math.max(rows.length, 1), spans };
}

/**
 * The sentence that says which passages are shown, such as "Passages 1 to 50 of 72 in 1920–1939."
 * @param {PassageListing} listing
 * @param {State} state
 */
function passageCountSentence({ rows, total, page, size }, state) {
  let narrowing = "";
  if (state.kind) narrowing += ` in the sense cluster “${state.kind}”`;
  if (state.near) narrowing += ` near “${state.near}”`;
  if (state.span) narrowing += ` in ${shownSpan(state.span)}`;
  if (rows.length === 0) return `There is no passage${narrowing}.`;

  const earlierCount = (page - 1) * size;
  const first = formatNumber(earlierCount + 1);
  const last = formatNumber(earlierCount + rows.length);
  return `Passages ${first} to ${last} of ${formatNumber(total)}${narrowing}.`;
}

/**
 * The links back to a word's view, and on to related lists of passages.
 * @param {string} word
 * @param {State} state
 */
function relatedListLinks(word, state) {
  const links = [link({ view: "word", word }, { id: "to-word" }, "Back to the word")];
  if (state.kind) {
    links.push(link({ ...state, kind: null, page: null }, {}, "Passages of all sense clusters"));
  }
  if (state.near) {
    const destination = { view: "passages", word: state.near, span: state.span };
    links.push(link(destination, {}, "Passages of ", inQuotes(state.near), " itself"));
  }
  return paragraph(joinContent(links, " · "));
}

/**
 * The menu that narrows the list to one group, or null if there is no choice.
 * @param {PassageListing} listing
 * @param {State} state
 */
function groupMenu({ spans }, state) {
  if (spans.length <= 1) return null;
  const allOption = html("option", { value: "", selected: !state.span }, "All");
  const groupOptions = spans.map(([span, uses]) => {
    const attributes = { value: span, selected: span === state.span };
    return html("option", attributes, `${shownSpan(span)} (${formatNumber(uses)})`);
  });
  const menu = html("select", { id: "span" }, allOption, groupOptions);
  menu.onchange = () => navigate({ ...state, page: null, span: menu.value.trim() });
  return html("label", {}, groupingTitle(), menu);
}

/**
 * The field that narrows the list to the passages with a second word. It needs the server.
 * @param {State} state
 */
function nearWordField(state) {
  if (!data.live) return null;
  const field = html("input", {
    id: "near",
    value: state.near,
    autocapitalize: "off",
    dir: "auto",
  });
  field.onchange = () => navigate({ ...state, page: null, near: field.value.trim() });
  return html("label", {}, "Only passages that also have the word", field);
}

/**
 * @param {State} state
 * @returns {Content}
 */
function passagesView(state) {
  const word = data.live ? state.word : resolveWord(state.word);
  if (!word) return notFoundView(state.word);

  const listing = data.listing ?? listingFromFile(word, state.span);
  const { rows, total, page, size } = listing;
  const countSentence = passageCountSentence(listing, state);
  const countLine = html("p", { id: "passage-count", role: "status" }, countSentence);
  if (rows.length === 0 && state.near) {
    countLine.append(
      " A neighbour is a word that is used in similar contexts, so the two words may never " +
        "stand together.",
    );
  }
  const otherWords = state.near ? [state.near] : [];
  const quotations = rows.map((passage) => quotePassage(passage, otherWords));
  const download =
    rows.length > 0 ? passagesCsvButton(word, rows, corpusName(), countSentence) : null;
  return [
    viewHeading("Passages of ", html("i", {}, userText(word))),
    relatedListLinks(word, state),
    data.live ? null : note("This page holds only a sample of the word’s passages."),
    controls(groupMenu(listing, state), nearWordField(state)),
    countLine,
    html("div", { class: "passages" }, quotations),
    controls(pager(state, page, Math.ceil(total / size), "#passage-count"), download),
  ];
}

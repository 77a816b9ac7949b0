// @ts-check
// The view that lists all of a word's passages, a page at a time. The address may narrow the list
// to some groups (`span`), to all the other groups (`outside`), to the sense that a cluster has
// (`clusters`), or to the passages with a second word (`near`) within so many words (`window`).

const PASSAGE_PARAMETERS = ["word", "span", "outside", "clusters", "near", "window"];

/**
 * @typedef {object} PassageAnswers
 * @property {string} word
 * @property {PassageListing} listing
 * @property {SenseCluster[]} senses All the word's senses, if the list is of one of them
 */

/**
 * @param {State} state
 * @returns {Promise<PassageAnswers | undefined>}
 */
async function loadPassages(state) {
  const word = data.live ? state.word : resolveWord(state.word);
  if (!word) return undefined;
  const asking = { ...pickParameters(state, [...PASSAGE_PARAMETERS, "page"]), word };
  const listing = await dataSource.get("passages", asking);
  const senses = state.clusters ? await dataSource.get("senses", { word }) : undefined;
  return listing && { word, listing, senses: senses?.kinds ?? [] };
}

/**
 * The words that say which passages are listed, such as " near “general” in 1920–1939".
 * @param {Asking} asking
 * @param {SenseCluster[]} senses
 */
function narrowingPhrase({ clusters, near, span, outside }, senses = []) {
  let phrase = "";
  const sense = clusters ? senseWithCluster(senses, Number(clusters)) : undefined;
  if (sense) phrase += ` with the sense “${senseTitle(sense)}”`;
  if (near) phrase += ` near “${near}”`;
  if (span) phrase += ` ${outside ? "outside" : "in"} ${shownSpan(span)}`;
  return phrase;
}

/**
 * The words that say which rows of a list are shown, such as "1 to 50 of 72".
 * @param {Listing<unknown>} listing
 */
function rowRangePhrase({ rows, total, page, size }) {
  const earlierCount = (page - 1) * size;
  const first = formatNumber(earlierCount + 1);
  const last = formatNumber(earlierCount + rows.length);
  return `${first} to ${last} of ${formatNumber(total)}`;
}

/**
 * The notes on why the number of passages may not be the number that led here.
 * @param {PassageListing} listing
 * @param {State} state
 */
function passageCountNotes({ total, counted = total, window: reach }, { near }) {
  if (!data.live) return note("This page holds only a sample of the word’s passages.");
  const sentences = [];
  if (counted < total) {
    sentences.push(
      `Of these passages, ${formatNumber(counted)} are counted in the results. The others are ` +
        "marked. They repeat earlier text, or their documents lack a value that the question " +
        "needs.",
    );
  }
  if (near && total > 0) {
    sentences.push(
      `“${near}” stands within ${reach} words. One passage may have it twice, and two passages ` +
        "may share it, so the number of passages can differ a little from its count.",
    );
  }
  return sentences.length > 0 ? note(userText(sentences.join(" "))) : null;
}

/**
 * The links back to a word's view, and on to related lists of passages.
 * @param {string} word
 * @param {State} state
 */
function relatedListLinks(word, state) {
  const links = [link({ view: "word", word }, { id: "to-word" }, "Back to the word")];
  if (state.clusters) {
    links.push(link({ ...state, clusters: null, page: null }, {}, "Passages of all senses"));
  }
  if (state.near) {
    const { span, outside } = state;
    const destination = { view: "passages", word: state.near, span, outside };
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
  if (spans.length <= 1 && !state.span) return null;
  const choices = spans.map(([span, uses]) => [span, `${shownSpan(span)} (${formatNumber(uses)})`]);
  choices.unshift(["", "All"]);
  let chosen = state.span ?? "";
  if (state.outside || !choices.some(([span]) => span === chosen)) {
    chosen = "\n"; // no group has this name
    choices.push([chosen, narrowingPhrase(pickParameters(state, ["span", "outside"])).trim()]);
  }
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: value === chosen }, text),
  );
  const menu = html("select", { id: "span" }, options);
  menu.onchange = () => navigate({ ...state, page: null, outside: null, span: menu.value });
  return html("label", {}, groupingTitle(), menu);
}

/**
 * The field that narrows the list to the passages with a second word. It needs the server.
 * @param {State} state
 */
function nearWordField(state) {
  if (!data.live) return null;
  const field = textField({ id: "near", value: state.near });
  field.onchange = () => navigate({ ...state, page: null, near: field.value.trim() });
  return html("label", {}, "Only passages that also have the word", field);
}

/**
 * The button that saves every passage of a list, on all its pages. It needs the server.
 * @param {Asking} asking
 * @param {string} label
 * @param {SenseCluster[]} [senses]
 */
function allPassagesButton(asking, label, senses) {
  const allRows = async () => (await askForEverything("passages", asking)).rows;
  const selection = `These are all the passages${narrowingPhrase(asking, senses)}.`;
  return passagesCsvButton(asking.word ?? "", allRows, selection, label);
}

/**
 * @param {State} state
 * @param {PassageAnswers | undefined} answers
 * @returns {Content}
 */
function passagesView(state, answers) {
  if (!answers) return state.word ? notFoundView(state.word) : noWordView();
  const { word, listing, senses } = answers;
  const top = [viewHeading("Passages of ", html("i", {}, userText(word)))];
  top.push(relatedListLinks(word, state));
  if (listing.refusal) {
    return [top, controls(nearWordField(state)), refusalParagraph(listing.refusal)];
  }

  const { rows, total, page, size } = listing;
  const narrowing = narrowingPhrase(state, senses);
  const countSentence =
    total > 0
      ? `Passages ${rowRangePhrase(listing)}${narrowing}.`
      : `There is no passage${narrowing}.`;
  const quotations = rows.map((passage) => {
    const quotation = quotePassage(passage, state.near ? [state.near] : []);
    return state.clusters ? movablePassage(word, passage, quotation, senses) : quotation;
  });
  const label = `Download all ${formatCount(total, "passage")} (CSV)`;
  const download = data.live
    ? allPassagesButton(pickParameters(state, PASSAGE_PARAMETERS), label, senses)
    : passagesCsvButton(word, rows, countSentence, label);
  return [
    top,
    controls(groupMenu(listing, state), nearWordField(state)),
    html("p", { id: "passage-count", role: "status" }, userText(countSentence)),
    passageCountNotes(listing, state),
    noticeList(listing.notices),
    html("div", { class: "passages" }, quotations),
    controls(
      pager(state, page, Math.ceil(total / size), "#passage-count"),
      total ? download : null,
    ),
    commandList(listing.commands),
  ];
}

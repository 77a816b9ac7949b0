// @ts-check
// The view of the passages that are nearest in meaning to a text.

const SEARCH_TITLE = "Search by meaning";
const SEARCH_PARAMETERS = ["text", "other_words"];

const SEARCH_CAVEAT =
  "The nearest passages are listed even if none is near, so read them to judge. A passage ranks " +
  "high if it has the rarer words of the search, or words that are used like them.";

/** @param {State} state */
async function loadSearch(state) {
  if (!data.live) return dataSource.get("search", { number: state.number });
  if (!state.text) return undefined;
  return dataSource.get("search", pickParameters(state, SEARCH_PARAMETERS));
}

/** @param {Matches} answer */
function searchName({ text, other_words }) {
  return other_words ? `${text} (in other words)` : text;
}

/**
 * The form in which a reader types a search, or in a written report the links to its searches.
 * @param {State} state
 */
function searchChoice(state) {
  if (!data.live) return otherAnswersLinks("search", "searches", data.searches.map(searchName));
  const field = textField({ id: "ask-text", name: "text", value: state.text });
  const help = "Type a few words or a sentence, such as help for the poor.";
  const box = { name: "other_words", value: "yes", checked: Boolean(state.other_words) };
  return addressForm(
    "search",
    "Search",
    html("div", { class: "fields broad" }, labelledField("What to search for", help, field)),
    tickBox(box, "Only passages with other words than these"),
  );
}

/** @param {Match} match */
function matchQuotation(match) {
  const shared = match.shared ?? [];
  const remark =
    shared.length > 0 ? `has ${shared.join(", ")}` : "has none of the words searched for";
  const citation = [passageCitation(match), " · ", userText(remark)];
  return html("li", {}, blockquote(markWords(match.passage, shared), citation));
}

/**
 * @param {State} state
 * @param {Matches | undefined} answer
 * @returns {Content}
 */
function searchView(state, answer) {
  const top = [viewHeading(SEARCH_TITLE), searchChoice(state)];
  if (!answer)
    return [top, paragraph("Find passages on a subject, even where they use other words.")];
  if (answer.refusal) return [top, refusalParagraph(answer.refusal)];

  const { rows, text, other_words } = answer;
  const lacking = other_words ? ", among those that do not have its words" : "";
  const sentence =
    rows.length > 0
      ? `These ${formatCount(rows.length, "passage")} come nearest to “${text}”${lacking}.`
      : `No passage was found for “${text}”.`;
  const table = {
    name: `search for ${text}`,
    columns: ["file", "line", "passage", "similarity", "shared", "cited"],
    rows,
    description: `${sentence} ${SEARCH_CAVEAT}`,
    meanings: { similarity: "what orders the passages of one search. It means nothing by itself" },
  };
  return [
    top,
    html("p", { id: "answer" }, userText(sentence)),
    noticeList(answer.notices),
    note(SEARCH_CAVEAT),
    html("ol", { class: "matches" }, rows.map(matchQuotation)),
    rows.length > 0 ? controls(csvButton(table, "Download these passages (CSV)")) : null,
    commandList(answer.commands),
  ];
}

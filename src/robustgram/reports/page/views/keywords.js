// @ts-check
// The view of the key words, which one group uses more or less often than the others do. Each word
// is in one list, such as "rising". The address may pick one `list`, or `filter` the words.

const KEYWORDS_PER_LIST = 10;
const KEYWORDS_PER_PAGE = 100;

const KEYWORDS_MEANING =
  "A key word is one that some texts use more or less often than the others do. This view only " +
  "counts words. To see which words are used in a different way, open Differences.";

/** @type {Definition[]} */
const KEYWORD_DEFINITIONS = [
  [
    "Times as often",
    "How many times as often the word is used in those texts as in the rest. 2 means twice as " +
      "often, and 0.5 means half as often. The range below it holds the true figure 95 times " +
      "in 100.",
  ],
  [
    "Rising and falling",
    "The later half of the periods is set against the earlier half. The change need not have " +
      "been steady, so open the word to see its course.",
  ],
  [
    "q",
    "A small q means that the difference is hard to put down to chance, even allowing for the " +
      "number of words that were tested. The evidence is counted in sources, so one author’s " +
      "favourite word is no key word.",
  ],
];

/**
 * A list's title, such as "Rising" or "More frequent in 1900–1919".
 * @param {string} heading
 */
function keywordListTitle(heading) {
  return heading[0].toUpperCase() + heading.slice(1);
}

/**
 * A count as a link to its passages, above the rate.
 * @param {KeywordRow} row
 * @param {boolean} isOutside Whether the count is that of the other texts
 */
function keywordUsesCell(row, isOutside) {
  const count = isOutside ? row.other_count : row.count;
  const rate = isOutside ? row.other_rate : row.rate;
  const narrowing = { span: row.span, outside: isOutside ? "yes" : undefined };
  const label = `${formatNumber(count)}: the passages of ${row.word}${narrowingPhrase(narrowing)}`;
  const uses = count ? passagesLink(row.word, narrowing, formatNumber(count), label) : "0";
  return [uses, smallLine(`${formatRate(rate)} per million`)];
}

/**
 * @param {string} label
 * @param {KeywordRow[]} rows
 */
function keywordsTable(label, rows) {
  const spans = unique(rows.map((row) => row.span));
  const isOneList = unique(rows.map((row) => row.heading)).length === 1 && spans.length === 1;
  /** @type {Column<KeywordRow>[]} */
  const columns = [
    { title: "Word", cell: (row) => wordLink(row.word) },
    {
      title: "Times as often",
      className: "number",
      cell: ({ log_ratio, low, high }) => [
        formatTimes(log_ratio),
        smallLine(`${formatTimes(low)} to ${formatTimes(high)}`),
      ],
    },
    {
      title: isOneList ? ["Uses in ", userText(shownSpan(spans[0]))] : "Uses there",
      className: "number",
      cell: (row) => keywordUsesCell(row, false),
    },
    { title: "Uses elsewhere", className: "number", cell: (row) => keywordUsesCell(row, true) },
    { title: "q", className: "number", cell: qCell },
  ];
  if (!isOneList) {
    columns.splice(1, 0, { title: "Where", cell: (row) => userText(shownSpan(row.span)) });
  }
  return dataTable(label, columns, rows);
}

/**
 * The first words of each list. If no word is significant, those that come nearest.
 * @param {Keywords} answer
 */
function keywordLists({ rows, headings }) {
  if (headings.length === 0) {
    const title = "The words that come nearest";
    return section("keywords", title, keywordsTable(title, rows.slice(0, KEYWORDS_PER_LIST)));
  }
  const significantRows = rows.filter((row) => row.significant);
  const rowsByHeading = groupBy(significantRows, (row) => row.heading);
  return headings.map((heading) => {
    const listRows = rowsByHeading.get(heading) ?? [];
    const title = keywordListTitle(heading);
    const text = `Show all ${formatNumber(listRows.length)} words of this list`;
    const toAll = link({ ...currentState(), list: heading, filter: null }, {}, text);
    const table = keywordsTable(title, listRows.slice(0, KEYWORDS_PER_LIST));
    const more = listRows.length > KEYWORDS_PER_LIST ? paragraph(toAll) : null;
    return section("keywords", title, table, more);
  });
}

/**
 * One page of the words that the address picks.
 * @param {Keywords} answer
 * @param {State} state
 */
function pickedKeywords({ rows }, state) {
  const { list, filter = "" } = state;
  const wantedLetters = searchKey(filter);
  const picked = rows.filter((row) => {
    if (list && !(row.heading === list && row.significant)) return false;
    return !wantedLetters || searchKey(row.word).includes(wantedLetters);
  });
  const title = list ? keywordListTitle(list) : `Words that contain “${filter}”`;
  const back = list ? link({ ...state, list: null, page: null }, {}, "Back to all lists") : null;
  if (picked.length === 0) {
    return section("keywords", title, paragraph("No tested word fits. ", back));
  }
  const listing = pageOf(picked, state, KEYWORDS_PER_PAGE);
  const lastPage = Math.ceil(picked.length / KEYWORDS_PER_PAGE);
  return section(
    "keywords",
    title,
    html("p", { id: "keyword-count" }, `Words ${rowRangePhrase(listing)}. `, back),
    keywordsTable(title, listing.rows),
    controls(pager(state, listing.page, lastPage, "#keyword-count")),
  );
}

/** @param {Keywords} answer */
function keywordsSentence({ tested, discoveries }) {
  const opening = `Of ${formatCount(tested, "word")} tested`;
  if (discoveries === 0) {
    return `${opening}, none differs in frequency between the groups by more than chance.`;
  }
  const differ = discoveries === 1 ? "differs" : "differ";
  return (
    `${opening}, ${formatNumber(discoveries)} ${differ} in frequency between the groups by more ` +
    "than chance."
  );
}

/** @param {Keywords} answer */
function keywordsButton(answer) {
  const table = {
    name: "key words",
    columns: [
      ...["word", "heading", "span", "log_ratio", "low", "high", "p", "q", "significant"],
      ...["count", "other_count", "rate", "other_rate", "documents"],
    ],
    rows: answer.rows,
    description: `Key words. ${keywordsSentence(answer)}`,
  };
  return csvButton(table, `Download all ${formatCount(answer.rows.length, "word")} (CSV)`);
}

/**
 * @param {State} state
 * @param {Keywords | undefined} answer
 * @returns {Content}
 */
function keywordsView(state, answer) {
  if (!answer || answer.refusal) return refusedView("Key words", answer?.refusal ?? "");
  const lists = html("div", { id: "keyword-lists" });

  /** @param {State} shown */
  const drawLists = (shown) =>
    setContent(
      lists,
      shown.list || shown.filter ? pickedKeywords(answer, shown) : keywordLists(answer),
    );

  const field = textField({ id: "keyword-filter", type: "search", value: state.filter });
  field.oninput = () => drawLists(amendAddress({ filter: field.value, page: null }));
  drawLists(state);
  const adjusted = "“Times as often” allows for what is held fixed, and the counts do not.";
  return [
    viewHeading("Key words"),
    html("p", { id: "answer" }, keywordsSentence(answer)),
    noticeList(answer.notices),
    paragraph(KEYWORDS_MEANING),
    answer.adjusted ? note(adjusted) : null,
    cutResultNote({ rows: answer.rows, total: answer.tested }),
    controls(html("label", {}, "Word contains", field), keywordsButton(answer)),
    lists,
    designNote(),
    glossary(KEYWORD_DEFINITIONS),
    commandList(answer.commands),
  ];
}

// @ts-check
// The section on a word's collocates, which are the words that stand near it in the text.

const COLLOCATES_TITLE = "Words that stand near it";
const MAX_CHANGES_LISTED = 20;

const COLLOCATES_ORDER =
  "Each list starts with the collocates that are most particular to this word, so a word such as " +
  "“the” comes late. The number says how often the collocate stands near the word.";

/**
 * The sentences that tell collocates from similar words.
 * @param {string} word
 * @param {number} reach In words
 */
function collocatesMeaning(word, reach) {
  return paragraph(
    `These are the collocates: the words that stand within ${reach} words of `,
    inQuotes(word),
    " in the text, as “strong” stands near “tea”. They are not the similar words above, which " +
      "could take its place, as “coffee” could take that of “tea”.",
  );
}

/**
 * Some collocates, each with its count as a link to the passages that have both words.
 * @param {string} word
 * @param {{collocate: string, count: number, span?: string}[]} rows
 * @param {number} reach In words
 */
function collocateLinks(word, rows, reach) {
  const items = rows.map(({ collocate, count, span }) => {
    const narrowing = {
      near: collocate,
      window: reach,
      span: data.grouping?.by ? span : undefined,
    };
    const uses = formatNumber(count);
    const label = `(${uses}): the passages of ${word} near ${collocate}`;
    const countLink = passagesLink(word, narrowing, `(${uses})`, label);
    return html("span", { class: "listed" }, wordLink(collocate), " ", countLink);
  });
  return joinContent(items, ", ");
}

/**
 * The words that start a list of collocates that changed in one way.
 * @param {string} change Such as "gained", or "stronger in 1900–1919"
 */
function changeOpening(change) {
  if (change === "gained") return "These came to stand near it more often: ";
  if (change === "lost") return "These came to stand near it less often: ";
  return `Its tie to these is ${change}: `;
}

/**
 * What was gained or lost beyond chance, or null if the groups were not compared.
 * @param {string} word
 * @param {Collocates} answer
 */
function collocateChanges(word, { changes, tested, window: reach }) {
  if (tested === 0) return null;
  const testedCount = `Of the ${formatCount(tested, "collocate")} that could be tested`;
  if (changes.length === 0) {
    return paragraph(`${testedCount}, none differs between the groups by more than chance.`);
  }
  const items = [...groupBy(changes, (row) => row.change)].map(([change, rows]) => {
    const links = collocateLinks(word, rows.slice(0, MAX_CHANGES_LISTED), reach);
    const extraCount = rows.length - MAX_CHANGES_LISTED;
    const more = extraCount > 0 ? ` and ${formatNumber(extraCount)} more` : null;
    return html("li", {}, userText(changeOpening(change)), links, more);
  });
  const differ = changes.length === 1 ? "differs" : "differ";
  return [
    paragraph(`${testedCount}, ${formatNumber(changes.length)} ${differ} by more than chance.`),
    html("ul", { class: "changes" }, items),
  ];
}

/**
 * @param {string} word
 * @param {Collocates} answer
 */
function collocatesTable(word, { rows, uses, window: reach }) {
  const rowsBySpan = groupBy(rows, (row) => row.span);
  /** @type {Column<[span: string, uses: number]>[]} */
  const columns = [
    { title: groupingTitle(), className: "name", cell: ([span]) => userText(shownSpan(span)) },
    {
      title: "Uses",
      className: "number",
      cell: ([span, count]) => usesCell(word, { span, count }),
    },
    {
      title: "Collocates",
      className: "list wrapping",
      cell: ([span]) => collocateLinks(word, rowsBySpan.get(span) ?? [], reach),
    },
  ];
  return dataTable("The collocates in each group", columns, uses);
}

/**
 * @param {string} word
 * @param {Collocates} answer
 */
function collocatesButton(word, answer) {
  const allRows = async () => (await askForEverything("collocates", { word })).rows;
  const subject = data.live ? "All collocates" : "The leading collocates";
  const table = {
    name: `${word} collocates`,
    columns: ["span", "collocate", "count", "documents", "log_dice", "change", "p", "q"],
    rows: data.live ? allRows : answer.rows,
    description: `${subject} of “${word}”, within ${answer.window} words.`,
    meanings: { change: "how the collocate differs between the groups, if that is beyond chance" },
  };
  return csvButton(table, `Download ${subject.toLowerCase()} (CSV)`);
}

/**
 * @param {string} word
 * @param {Collocates | undefined} answer
 */
function collocatesSection(word, answer) {
  if (!answer) return null;
  return answerSection("collocates", COLLOCATES_TITLE, answer, () => {
    const table = collocatesTable(word, answer);
    const isLong = answer.uses.length > MAX_GROUPS_ALL_NAMED;
    return [
      collocatesMeaning(word, answer.window),
      collocateChanges(word, answer),
      noticeList(answer.notices),
      isLong ? collapsible("Show the collocates of all the groups", table) : table,
      note(COLLOCATES_ORDER),
      controls(collocatesButton(word, answer)),
    ];
  });
}

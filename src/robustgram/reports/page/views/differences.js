// @ts-check
// The view of the comparison, as a ranking of words that can be sorted and filtered.

/** The address's parameters that say which rows of the ranking are shown. */
const RANKING_PARAMETERS = ["sort", "filter", "least", "show", "side", "page"];

const RANKING_CSV_COLUMNS = [
  "rank",
  "word",
  "change",
  "effect",
  "low",
  "high",
  "p",
  "q",
  "significant",
  "flag",
  "turn",
  "turn_low",
  "turn_high",
  "a",
  "b",
  "count_a",
  "count_b",
  "neighbours_a",
  "neighbours_b",
  "firm_a",
  "firm_b",
];

// The explanations

/**
 * The sentences that say how many words were tested, and how many differ beyond chance.
 * @param {number} discoveries
 * @param {number | null} tested
 */
function discoveriesText(discoveries, tested) {
  const finding = `${formatNumber(discoveries)} differ beyond chance`;
  if (tested == null) {
    return (
      `Of the ${formatCount(judgedChanges.length, "word")} that this list gives a verdict on, ` +
      `${finding}. The result does not record how many were tested, so this may be only the ` +
      "top of a longer list."
    );
  }
  const isUnderOnePercent = discoveries > 0 && discoveries < tested / 100;
  const percent = isUnderOnePercent ? "under 1" : Math.round((100 * discoveries) / tested);
  return `Of ${formatCount(tested, "word")} tested, ${finding}, which is ${percent}%.`;
}

/**
 * The sentences on what the comparison found, what the list leaves out, and how to take its order.
 * @param {Comparison} result
 */
function comparisonSummary(result) {
  const discoveries = result.discoveries ?? result.rows.filter((row) => row.significant).length;
  const testedCount = result.tested ?? judgedChanges.length;
  const sentences = [discoveriesText(discoveries, result.tested)];
  if (result.rows.length < result.total || judgedChanges.length < testedCount) {
    sentences.push(`This page lists only the first ${formatNumber(judgedChanges.length)}.`);
  }

  const manyWordsDiffer = discoveries > 20 && discoveries > 0.1 * testedCount;
  if (discoveries === 0) {
    sentences.push("So the order of this list could be chance, and is not a finding.");
  }
  if (manyWordsDiffer) {
    sentences.push(
      "When so many words differ, a word’s rank tells you more than the fact that it differs.",
    );
  }
  return sentences.join(" ");
}

/** @param {Comparison} result */
function differencesHeading(result) {
  if (sidesVary) {
    return viewHeading(
      hasChangePoints ? "Words whose use changed most" : "Words whose use differs",
    );
  }
  const [nameA, nameB] = sideNames(result.rows[0]).map(userText);
  return viewHeading("Words whose use differs between ", nameA, " and ", nameB);
}

/**
 * The summary, and how each word's sides were chosen if they vary.
 * @param {Comparison} result
 */
function summaryParagraph(result) {
  const sentences = [comparisonSummary(result)];
  if (sidesVary && hasChangePoints) {
    sentences.push(
      "Each word is compared before and after its own change point, which is the date or value " +
        "at which its use changed most.",
    );
  } else if (sidesVary) {
    sentences.push(
      "Each word is compared between the group in which it stands out most and all the other " +
        "groups together.",
    );
  }
  return html("p", { id: "summary" }, sentences.join(" "));
}

function rankingGlossary() {
  /** @type {Definition[]} */
  const definitions = [[hasEffects ? "Rank" : "Change", changeMeaning()]];
  if (hasEffects) definitions.push(["Effect", effectMeaning()]);
  definitions.push(["q", qMeaning()]);
  if (sidesVary && hasChangePoints) {
    const hasRanges = judgedChanges.some((change) => change.turn_low != null);
    definitions.push(["Change point", changePointMeaning(hasRanges)]);
  }
  definitions.push([
    "Similar words",
    "The words that are used most like the word on that side. The number before them is how " +
      "often the word is used there.",
  ]);
  if (judgedChanges.some((change) => change.flag)) {
    definitions.push([
      "Caution",
      "A fixed phrase, or a few documents or authors, may alone explain much of the " +
        "difference. Read the passages before you rely on such a word.",
    ]);
  }
  return glossary(definitions);
}

// The ranking

/**
 * The button that saves all the rows that pass the filters.
 * @param {Change[]} changes
 * @param {Comparison} result
 * @param {string} filters What `filtersPhrase` gives
 */
function rankingCsvButton(changes, result, filters) {
  const size = formatCount(changes.length, "row");
  const subject = `Words whose use differs: ${size}${filters}.`;
  const table = {
    name: "differences",
    columns: RANKING_CSV_COLUMNS,
    rows: changes,
    texts: textsOfResult(result),
    description: `${subject} ${comparisonSummary(result)} ${SUBJECT_CAVEAT}`,
  };
  return csvButton(table, `Download ${size} (CSV)`);
}

/**
 * The page of the ranking that the address asks for, and the sentence that counts its rows.
 * @param {Comparison} result
 * @param {State} state
 * @returns {{countSentence: string, content: Content}}
 */
function rankingPage(result, state) {
  const changes = filterChanges(result.rows, state);
  if (changes.length === 0) {
    return {
      countSentence: "No word passes these filters. Clear one of them to see more words.",
      content: controls(),
    };
  }
  sortChanges(changes, state.sort ?? DEFAULT_SORT);

  const listing = pageOf(changes, state, RANKING_PAGE_SIZE);
  const lastPage = Math.ceil(changes.length / RANKING_PAGE_SIZE);
  const filters = filtersPhrase(state, result.rows.length);
  const pageButtons = pager(state, listing.page, lastPage, "#ranking-count");
  return {
    countSentence: `Rows ${rowRangePhrase(listing)}${filters}.`,
    content: [
      rankingTable(listing.rows, result, state),
      controls(pageButtons, rankingCsvButton(changes, result, filters)),
    ],
  };
}

/**
 * Draw only the ranking again, so that a filter keeps its focus and its cursor.
 * @param {HTMLElement} view The element that holds this view
 * @param {State} state
 */
function updateRanking(view, state) {
  if (!comparison) return;
  const { countSentence, content } = rankingPage(comparison, state);
  getElement("#ranking-count", view).textContent = countSentence;
  setContent(getElement("#ranking", view), content);
  syncFilters(view, state);
}

/**
 * @param {State} state
 * @param {Answers["ranking"]} answer
 * @returns {Content}
 */
function differencesView(state, answer) {
  if (data.comparison !== answer.comparison) updateData({ comparison: answer.comparison });
  if (!comparison) return null;
  const view = html(
    "div",
    {},
    differencesHeading(comparison),
    data.grouping ? null : sourceLine(`From ${textsOfResult(comparison)}.`),
    summaryParagraph(comparison),
    noticeList(comparison.notices),
    paragraph(SUBJECT_CAVEAT),
    rankingFilters(),
    html("p", { id: "ranking-count", role: "status" }),
    html("div", { id: "ranking" }),
    note(NEIGHBOURS_MEANING),
    judgedChanges[0]?.firm_a ? note(STABLE_NEIGHBOURS_NOTE) : null,
    designNote(),
    rankingGlossary(),
    commandList(answer.commands),
  );
  updateRanking(view, state);
  return view;
}

// @ts-check
// The table of the ranking, whose titles are buttons that sort it.

/**
 * A column that can sort the ranking. Its `key` is one of SORT_VALUES. A first click on its title
 * puts the smallest value first, unless the column has `largestFirst`.
 * @typedef {Column<Change> & {key: string, largestFirst?: boolean}} RankingColumn
 */

const SORT_ARROWS = { ascending: "▲ ", descending: "▼ " };

/**
 * A word, above any flag that it has.
 * @param {Change} change
 */
function rankedWordCell({ word, flag }) {
  return [wordLink(word), flag ? smallLine(`Caution, ${shownFlag(flag)}`) : null];
}

/**
 * An effect, above its interval if it has one.
 * @param {Change} change
 */
function effectCell(change) {
  const interval = change.low == null ? null : smallLine(formatInterval(change));
  return [formatDecimal(change.effect), interval];
}

/** @param {Change} row */
function changeCell({ change }) {
  return formatDecimal(change);
}

/**
 * A q, above the verdict that follows from it.
 * @param {{q?: number, significant: boolean}} row
 */
function qCell({ q, significant }) {
  let verdict = "too rare to test";
  if (q != null) verdict = significant ? "beyond chance" : "may be chance";
  return [formatQ(q), smallLine(verdict)];
}

/**
 * A word's change point or group, above any range of change points.
 * @param {Change} change
 */
function sideKeyCell(change) {
  if (change.q == null) return NO_VALUE;
  const range = hasChangePointRange(change) ? smallLine(formatChangePointRange(change)) : null;
  return [userText(String(sideKey(change))), range];
}

/**
 * The column of the words' uses and neighbours on one side.
 * @param {"a" | "b"} side
 * @param {string} name The side's name
 * @returns {RankingColumn}
 */
function sideColumn(side, name) {
  return {
    key: side,
    title: ["Uses and similar words", smallLine(userText(name))],
    className: "list",
    largestFirst: true,
    cell: (change) => [
      passagesLink(change.word, sideNarrowing(change, side), formatNumber(change[`count_${side}`])),
      ": ",
      neighbourLinks(change[`neighbours_${side}`], change[`firm_${side}`]),
    ],
  };
}

/**
 * Names for the two sides that fit every row.
 * @param {Comparison} result
 */
function sharedSideNames(result) {
  if (!sidesVary) return sideNames(result.rows[0]);
  return hasChangePoints ? ["before", "after"] : ["in the group", "elsewhere"];
}

/** @param {Comparison} result */
function rankingColumns(result) {
  /** @type {RankingColumn[]} */
  const columns = [
    { key: "rank", title: "Rank", className: "number", cell: formatRank },
    { key: "word", title: "Word", className: "flagged", headsRows: true, cell: rankedWordCell },
  ];
  // Results of an early release have no effects, and only the score that orders them.
  const size = hasEffects
    ? { key: "effect", title: "Effect", cell: effectCell }
    : { key: "change", title: "Change", cell: changeCell };
  columns.push({ ...size, className: "number", largestFirst: true });
  columns.push({ key: "q", title: "q", className: "number", cell: qCell });
  if (sidesVary) {
    columns.push({ key: "side", title: sideKeyTitle(), className: "name", cell: sideKeyCell });
  }
  const [nameA, nameB] = sharedSideNames(result);
  columns.push(sideColumn("a", nameA), sideColumn("b", nameB));
  return columns;
}

/**
 * The direction in which a column sorts the ranking, if that column is the one that does.
 * @param {string} key
 * @param {State} state
 */
function sortOrderOf(key, { sort = DEFAULT_SORT }) {
  if (sort === key) return "ascending";
  if (sort === `-${key}`) return "descending";
  return undefined;
}

/**
 * A column whose title is a button. The button sorts by the column, or reverses that order.
 * @param {RankingColumn} column
 * @param {State} state
 * @returns {Column<Change>}
 */
function withSortButton(column, state) {
  const { key, title, largestFirst } = column;
  const sortOrder = sortOrderOf(key, state);
  const clickDescends = sortOrder ? sortOrder === "ascending" : largestFirst;
  const nextSort = clickDescends ? `-${key}` : key;
  const onclick = () => navigate({ ...state, page: null, sort: nextSort });

  const arrow = html("span", { "aria-hidden": "true" }, sortOrder ? SORT_ARROWS[sortOrder] : null);
  const button = html("button", { id: `sort-${key}`, onclick }, arrow, title);
  return { ...column, title: button, sortOrder };
}

/**
 * The table of some rows, with that of the address's word highlighted.
 * @param {Change[]} changes
 * @param {Comparison} result
 * @param {State} state
 */
function rankingTable(changes, result, state) {
  const columns = rankingColumns(result).map((column) => withSortButton(column, state));
  const currentWord = resolveWord(state.word);
  return dataTable("The ranking", columns, changes, (change) => change.word === currentWord);
}

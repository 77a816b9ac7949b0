// @ts-check
// The table of a word through the groups, with the same figures as trace-figure.js draws.

/**
 * The number of a word's uses in a group, as a link to their passages.
 * @param {string} word
 * @param {{group?: GroupKey, span?: string, count: number}} point
 */
function usesCell(word, point) {
  const { count, span } = point;
  if (!count) return "0";
  const uses = formatNumber(count);
  return passagesLink(word, { span }, uses, `${uses}: the passages in ${groupNameOf(point)}`);
}

/**
 * A rate as a whole number, or with one decimal if it is under 10.
 * @param {number | undefined} rate
 */
function formatRate(rate) {
  if (rate != null && rate >= 10) return formatNumber(Math.round(rate));
  return formatDecimal(rate, 1);
}

/**
 * A word's similar words in a group, above any note on that group.
 * @param {TracePoint} point
 */
function groupNeighboursCell(point) {
  const links = neighbourLinks(point.neighbours, point.firm);
  return point.note ? [links, smallLine(point.note)] : links;
}

/**
 * The column of the similarities in one series.
 * @param {Series} series
 * @returns {Column<TracePoint[]>}
 */
function similarityColumn({ name, poles }) {
  return {
    title: [poles ? "Position on the axis " : "Similarity to ", userText(name)],
    className: "number",
    cell: (points) =>
      points
        .filter((point) => point.against === name)
        .map((point) => formatEstimate(point.similarity, point)),
  };
}

/**
 * The table with a row for each group.
 * @param {WordTrace} trace
 */
function traceTable({ word, points, pointsByGroup, allSeries }) {
  /** @type {Column<TracePoint[]>[]} */
  const columns = [
    {
      title: groupingTitle(),
      className: "name",
      cell: ([point]) => userText(groupNameOf(point)),
    },
    { title: "Uses", className: "number", cell: ([point]) => usesCell(word, point) },
  ];
  if (points.some((point) => point.repeats)) {
    columns.push({
      title: "Further uses in repeated text",
      className: "number",
      cell: ([point]) => formatNumber(point.repeats ?? 0),
    });
  }
  columns.push(
    {
      title: "Uses per million words",
      className: "number",
      cell: ([point]) => formatRate(point.rate),
    },
    { title: "Documents", className: "number", cell: ([point]) => formatNumber(point.documents) },
    ...allSeries.map(similarityColumn),
    {
      title: "Similar words in this group",
      className: "list",
      cell: ([point]) => groupNeighboursCell(point),
    },
  );
  return dataTable("The word in each group", columns, pointsByGroup);
}

// @ts-check
// Build a table from its rows and a description of each column.

/**
 * @template Row
 * @typedef {object} Column
 * @property {Content} title
 * @property {(row: Row) => Content} cell What the column shows of a row
 * @property {string} [className] How page.css lays the cells out, such as "number" or "list"
 * @property {"ascending" | "descending"} [sortOrder] The rows' order, if this column sorts them
 * @property {boolean} [headsRows] Whether the cells name their rows. By default the first's do.
 */

/**
 * A table in a frame that scrolls sideways, and that the keyboard can reach.
 * @template Row
 * @param {string} label The table's name for a screen reader
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => boolean} isCurrent Whether to highlight a row
 */
function dataTable(label, columns, rows, isCurrent = () => false) {
  const headingColumn = columns.find((column) => column.headsRows) ?? columns[0];

  /** @param {Column<Row>} column */
  function classesOf(column) {
    if (column !== headingColumn) return column.className;
    return column.className ? `${column.className} naming` : "naming";
  }

  /** @param {Column<Row>} column */
  function titleCell(column) {
    const attributes = { scope: "col", class: classesOf(column), "aria-sort": column.sortOrder };
    return html("th", attributes, column.title);
  }

  /** @param {Row} row */
  function bodyRow(row) {
    const cells = columns.map((column) => {
      if (column === headingColumn) {
        return html("th", { class: classesOf(column), scope: "row" }, column.cell(row));
      }
      return html("td", { class: classesOf(column) }, column.cell(row));
    });
    return html("tr", { "aria-current": isCurrent(row) }, cells);
  }

  const head = html("thead", {}, html("tr", {}, columns.map(titleCell)));
  const body = html("tbody", {}, rows.map(bodyRow));
  const frameAttributes = { class: "wide", role: "group", "aria-label": label, tabindex: 0 };
  return html("div", frameAttributes, html("table", {}, head, body));
}

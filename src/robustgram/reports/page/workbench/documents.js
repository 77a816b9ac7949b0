// @ts-check
// The list of all the documents. The address may narrow it to those with a `text` in their name or
// columns, to those with a `problem`, or to the `span` of one group.

const DOCUMENT_PARAMETERS = ["text", "problem", "span"];

/**
 * @param {Asking} state
 * @returns {Asking}
 */
function documentsAsking(state) {
  return pickParameters(state, [...DOCUMENT_PARAMETERS, "page"]);
}

/**
 * A document's name. Opening it fetches its first words.
 * @param {DocumentRow} row
 * @param {State} state
 */
function documentNameCell({ name, number }, { span }) {
  const details = html("details", {}, html("summary", {}, userText(name)));
  const showOpening = () => {
    const opening = late(dataSource.get("opening", { number: String(number), span }));
    details.append(lateContent(opening, (answer) => blockquote(`${answer?.text} …`)));
  };
  details.addEventListener("toggle", showOpening, { once: true });
  return details;
}

/** @param {DocumentRow} row */
function problemsText({ problems, original }) {
  const labels = problems.map((problem) => {
    const { label } = PROBLEMS[problem];
    return problem === "copy" && original ? `${label} of ${original}` : label;
  });
  return labels.join("; ");
}

/**
 * @param {DocumentListing} listing
 * @param {State} state
 */
function documentsTable({ rows, columns: names }, state) {
  /** @type {Column<DocumentRow>[]} */
  const columns = [
    { title: "Document", className: "document", cell: (row) => documentNameCell(row, state) },
    { title: "Words", className: "number", cell: (row) => formatNumber(row.tokens) },
  ];
  if (rows.some((row) => row.problems.length > 0)) {
    columns.push({ title: "To check", cell: (row) => userText(problemsText(row)) });
  }
  for (const [index, name] of names.entries()) {
    const cell = (/** @type {DocumentRow} */ row) => userText(truncate(row.cells[index], 60));
    columns.push({ title: userText(name), className: "name", cell });
  }
  return dataTable("The documents", columns, rows, (row) => row.problems.length > 0);
}

/**
 * The button that saves the whole list. It can be filled in, and added as a table of columns.
 * @param {DocumentListing} listing
 * @param {State} state
 */
function documentsButton({ total, columns }, state) {
  async function allRows() {
    const { rows } = await askForEverything(
      "documents",
      pickParameters(state, DOCUMENT_PARAMETERS),
    );
    return rows.map((row) => ({
      ...Object.fromEntries(columns.map((name, index) => [name, row.cells[index]])),
      file: row.name,
      words_of_text: row.tokens,
      to_check: problemsText(row),
    }));
  }

  const table = {
    name: "documents",
    columns: unique(["file", ...columns, "words_of_text", "to_check"]),
    rows: allRows,
    description: "The documents, with their columns.",
    meanings: Object.fromEntries(columns.map((name) => [name, ""])),
  };
  return csvButton(table, `Download all ${formatCount(total, "document")} (CSV)`);
}

/**
 * @param {DocumentListing | undefined} listing
 * @param {State} state
 */
function documentsPage(listing, state) {
  const inGroup = state.span ? ` in ${shownSpan(state.span)}` : "";
  const toAll = state.span ? link({ view: "texts" }, {}, "List all the documents") : null;
  if (!listing?.total) return paragraph(userText(`No document${inGroup} fits. `), toAll);
  const { total, page, size } = listing;
  const count = `Documents ${rowRangePhrase(listing)}${inGroup}. `;
  return [
    html("p", { id: "document-count" }, userText(count), toAll),
    documentsTable(listing, state),
    controls(
      pager(state, page, Math.ceil(total / size), "#document-count"),
      documentsButton(listing, state),
    ),
  ];
}

/**
 * @param {DocumentListing | undefined} listing
 * @param {State} state
 */
function documentsSection(listing, state) {
  const holder = html("div", { id: "document-list" }, documentsPage(listing, state));

  /** Only the table is drawn again, so that the field keeps its focus and its cursor. */
  async function narrow() {
    const narrowed = amendAddress({ text: field.value, problem: menu.value, page: null });
    const found = await dataSource.get("documents", documentsAsking(narrowed));
    const isLatest =
      (narrowed.text ?? "") === field.value && (narrowed.problem ?? "") === menu.value;
    if (isLatest) setContent(holder, documentsPage(found, narrowed));
  }

  /** @type {[string, string][]} */
  const choices = PROBLEM_NAMES.map((problem) => [problem, PROBLEMS[problem].label]);
  const menu = menuField({ id: "problem" }, [["", "All documents"], ...choices], state.problem);
  const field = textField({ id: "document-filter", type: "search", value: state.text });
  const errors = html("div");
  field.oninput = showingErrorsIn(errors, narrow);
  menu.oninput = showingErrorsIn(errors, narrow);
  return section(
    "documents",
    "The documents",
    note("Click a document’s name to read how it begins."),
    controls(html("label", {}, "Name or column contains", field), html("label", {}, "Show", menu)),
    errors,
    holder,
  );
}

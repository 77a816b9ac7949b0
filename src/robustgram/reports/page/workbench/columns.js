// @ts-check
// The section on the documents' columns, such as the author, and the ways to add more of them.

function columnsTable() {
  /** @param {ColumnInfo} column */
  function examplesOf({ values, first, range }) {
    if (range) return `from ${range[0]} to ${range[1]}`;
    return first.join(", ") + (values > first.length ? " …" : "");
  }

  /** @type {Column<ColumnInfo>[]} */
  const columns = [
    { title: "Column", cell: ({ name }) => userText(name) },
    { title: "Different values", className: "number", cell: ({ values }) => formatNumber(values) },
    { title: "Such as", cell: (column) => userText(examplesOf(column)) },
  ];
  return dataTable("The columns", columns, overview.columns);
}

/** A button for each table that lies among the texts, and may describe them. */
function foundTableOffers() {
  return overview.tables.map((name, number) => {
    const errors = html("div");
    const onclick = showingErrorsIn(errors, () =>
      rereadTexts("use_table", { number: String(number) }),
    );
    const button = html("button", { class: "use-table", onclick }, "Use its columns");
    const text = ["The table ", userText(name), " lies among the texts, and may describe them. "];
    return [caution(text, button), errors];
  });
}

function namesPatternForm() {
  const field = textField({ id: "names-pattern", value: overview.names_pattern });
  const help =
    "For names such as 1861-lincoln.txt, type {year}-{author}. A star passes over a part, as in " +
    "{year}-{author}-*.";
  const button = controls(html("button", { id: "use-names" }, "Use this pattern"));
  const block = labelledField("Take columns from the files’ names", help, field, button);
  const use = () => rereadTexts("set_names", { new: field.value });
  return html("form", { onsubmit: showingErrorsIn(getElement(".errors", block), use) }, block);
}

function columnsSection() {
  const tableChoice = tableField(
    "add-table",
    "Take columns from a table",
    "It needs a row for each file, and a column with the files’ names. You can download the list " +
      "of documents below, fill it in, and choose it here. It replaces any earlier table.",
    (file) => rereadTexts("add_table", file),
  );
  const additions = html(
    "div",
    { class: "fields wider unprinted" },
    tableChoice,
    namesPatternForm(),
  );
  return section(
    "columns",
    "The columns",
    paragraph(
      "A column is a fact about each document, such as its year or its author. You can compare " +
        "groups by any column. Without the author, the habits of one prolific writer can pass " +
        "for those of a whole period.",
    ),
    overview.columns.length > 0 ? columnsTable() : null,
    overview.can_reread ? additions : null,
  );
}

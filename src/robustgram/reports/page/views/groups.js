// @ts-check
// What several views say about the groups: their sizes, and how their documents are counted.

const GROUPS_TITLE = "The size of each group";

/**
 * The number of a group's documents. In `explore`, it is a link to their list.
 * @param {Group} group
 */
function documentsCell({ span, documents }) {
  const count = formatNumber(documents);
  const label = `${count}: the documents in ${shownSpan(span)}`;
  return data.live ? link({ view: "texts", span }, { "aria-label": label }, count) : count;
}

/**
 * The table of the groups, with a bar for each that is in proportion to its words of text.
 * @param {Group[]} groups
 */
function groupsTable(groups) {
  const maxTokens = Math.max(...groups.map((group) => group.tokens), 1);
  /** @type {Column<Group>[]} */
  const columns = [
    { title: groupingTitle(), className: "name", cell: (group) => userText(groupNameOf(group)) },
    { title: "Documents", className: "number", cell: documentsCell },
    { title: "Words of text", className: "number", cell: (group) => formatNumber(group.tokens) },
    {
      title: "Size",
      className: "barred",
      cell: (group) => html("span", { style: `width:${(100 * group.tokens) / maxTokens}%` }),
    },
  ];
  return dataTable(GROUPS_TITLE, columns, groups);
}

/** The note on what counts as a source and what is held fixed, or null if nothing is compared. */
function designNote() {
  if (!data.grouping?.by) return null;
  return html("p", { id: "design", class: "note" }, userText(data.grouping.notes.join(" ")));
}

/** The section, or null if the page was not made from a corpus. */
function groupsSection() {
  if (!data.grouping?.by) return null;
  const { groups, cluster } = data.grouping;
  let caveats =
    "A small group gives little evidence, so a word may really differ there without being " +
    "significant.";
  if (!cluster) {
    caveats +=
      " Each document counts as a separate source. If a few authors wrote many of the " +
      "documents, a difference may be between those authors and not between the groups.";
  }
  const download = csvButton({
    name: "groups",
    columns: ["span", "group", "documents", "tokens"],
    rows: groups,
    texts: corpusName(),
    description: `${GROUPS_TITLE}.`,
  });
  return section(
    "groups",
    GROUPS_TITLE,
    sourceLine(`From ${corpusName()}, including any repeated text.`),
    groupsTable(groups),
    note(caveats),
    controls(download),
  );
}

// @ts-check
// What several views say about the groups: their sizes, and how their documents are counted.

const GROUPS_TITLE = "The size of each group";

/**
 * The table of the groups, with a bar for each that is in proportion to its words of text.
 * @param {Group[]} groups
 */
function groupsTable(groups) {
  const maxTokens = Math.max(...groups.map((group) => group.tokens), 1);
  /** @type {Column<Group>[]} */
  const columns = [
    { title: groupingTitle(), className: "name", cell: (group) => userText(groupNameOf(group)) },
    { title: "Documents", className: "number", cell: (group) => formatNumber(group.documents) },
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
  if (!data.grouping) return null;
  const { groups, cluster } = data.grouping;
  let caveats =
    "In a small group little can be found, so a word that is not marked may still differ.";
  if (!cluster) {
    caveats +=
      " Each document counts as a witness of its own. If a few authors wrote many of them, a " +
      "difference may be the authors’ and not the groups’.";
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
    sourceLine(`From ${corpusName()}, before any repeated texts were taken out.`),
    groupsTable(groups),
    note(caveats),
    controls(download),
  );
}

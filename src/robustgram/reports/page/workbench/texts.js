// @ts-check
// The first view of `explore`, in which a reader checks the corpus before asking about it.

/** @param {State} state */
function loadTexts(state) {
  // A group's documents cannot be listed if the question is refused.
  return dataSource.get(
    "documents",
    documentsAsking(data.grouping ? state : { ...state, span: "" }),
  );
}

/** What was guessed and what was taken out of the texts, as rows of a table. */
function readingFacts() {
  const { read } = overview;
  /** @type {[name: string, value: string][]} */
  const facts = [];
  for (const [topic, guesses] of Object.entries(read.read_as)) {
    const name =
      topic === "unit" ? "a word’s context stays within one" : topic.replaceAll("_", " ");
    facts.push([name, guesses.join(", ")]);
  }
  for (const [what, count] of Object.entries(read.left_out)) {
    facts.push(["left out", `${what} (${formatNumber(count)})`]);
  }
  return facts;
}

/** The section in which the reader can check that the texts were read as they were meant. */
function readingSection() {
  /** @type {Column<[name: string, value: string]>[]} */
  const columns = [
    { title: "Item", cell: ([name]) => userText(name) },
    { title: "What robustgram found or assumed", cell: ([, value]) => userText(value) },
  ];
  return section(
    "read",
    "How the texts were read",
    dataTable("What was read", columns, readingFacts()),
    html("h4", {}, "Sample lines, as robustgram split them into words"),
    overview.read.sample.map(({ tokens }) => blockquote(tokens.join(" "))),
  );
}

function savedWorkSection() {
  return section(
    "kept",
    "Where your work is",
    paragraph(
      "Everything that you type here is saved at once, and the same command finds it again. The " +
        "texts and what was learnt from them are in the study ",
      html("code", {}, overview.study_path),
      ". Your title, lists and names of senses are in the folder ",
      html("code", {}, overview.folder),
      ". To move or back up your work, take both.",
    ),
    commandList(overview.commands),
  );
}

function howToTypeParagraph() {
  /** @param {string} text */
  const code = (text) => html("code", {}, text);
  return paragraph(
    ["Type a word in the box above. You can also type a phrase such as ", code("free trade")],
    [", several words to count together such as ", code("colour, color")],
    [", or a pattern such as ", code("slave*"), " or ", code("wom[ae]n"), "."],
  );
}

/** The sentence on how much text there is, and from when. */
function textsSentence() {
  const { documents, read, columns, has_dates } = overview;
  const size = `${formatCount(documents, "document")} with ${formatCount(read.tokens, "word")}`;
  const range = has_dates ? columns.find((column) => column.is_date && column.range)?.range : null;
  return `robustgram has read ${size}${range ? `, from ${range[0]} to ${range[1]}` : ""}.`;
}

/**
 * @param {State} state
 * @param {DocumentListing | undefined} listing
 * @returns {Content}
 */
function textsView(state, listing) {
  // A reader who came by a link to some documents should see those first.
  const documents = documentsSection(listing, state);
  const isNarrowed = Boolean(state.span || state.problem);
  const { news } = workStatus;
  return [
    viewHeading("The texts"),
    html("p", { id: "answer" }, textsSentence()),
    noticeList(news ? [news] : []),
    foundTableOffers(),
    howToTypeParagraph(),
    isNarrowed ? documents : null,
    problemsSection(),
    descriptionSection(),
    columnsSection(),
    data.grouping?.by ? groupsSection() : null,
    isNarrowed ? null : documents,
    readingSection(),
    savedWorkSection(),
  ];
}

// @ts-check
// The first view of `explore`: what was read and guessed, where to start, and how to keep it.

const MAX_SKIPPED_FILES_LISTED = 50;
const MAX_COLUMNS_LISTED = 60;

const NO_DATES_NOTE =
  "To follow words through time, the texts need a column of dates. Put the dates in the " +
  "files’ names, as in 1861-letter.txt, or in a table that --metadata names.";

/** What was guessed, left out and skipped, and the columns that were found, as rows of a table. */
function readingFacts() {
  const { read, columns } = overview;
  /** @type {[name: string, value: string][]} */
  const facts = [];
  for (const [topic, guesses] of Object.entries(read.read_as)) {
    facts.push([topic.replaceAll("_", " "), guesses.join(", ")]);
  }
  for (const [what, count] of Object.entries(read.left_out)) {
    facts.push(["left out", `${what} (${formatNumber(count)})`]);
  }
  for (const { file, reason } of read.skipped.slice(0, MAX_SKIPPED_FILES_LISTED)) {
    facts.push(["skipped", `${file} (${reason})`]);
  }
  for (const { name, values, first } of columns.slice(0, MAX_COLUMNS_LISTED)) {
    let description = `${formatCount(values, "value")}: ${first.join(", ")}`;
    if (values > first.length) description += " …";
    facts.push([`column ${name}`, description]);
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
    overview.notices.map((notice) => caution(notice)),
    dataTable("What was read", columns, readingFacts()),
    html("h4", {}, "Sample lines, as robustgram split them into words"),
    overview.read.sample.map(({ tokens }) => blockquote(tokens.join(" "))),
  );
}

/** The section with the button that saves the study, or null if the study has been saved. */
function keepSection() {
  if (overview.kept) return null;
  const status = html("div", { role: "status" });

  async function keepStudy() {
    const { path, commands } = await ask("keep", "Saving the study");
    overview.kept = true;
    forgetAllAnswers(); // their commands name the texts, and should now name the saved study
    setContent(status, paragraph("Saved ", html("code", {}, path), "."), commandList(commands));
  }

  return section(
    "keep",
    "Keep the study",
    paragraph(
      "A study is one file that holds your texts and the model that was learnt from them. It " +
        "is saved in the folder where you started robustgram. You can give it to any command in " +
        "place of the texts, and it opens in a second or two.",
    ),
    controls(html("button", { id: "keep", onclick: showingErrors(keepStudy) }, "Keep the study")),
    status,
  );
}

/** A few words to try. They are long and frequent, but not the very commonest. */
function exampleWords() {
  const longWords = overview.spellings.filter((word) => word.length > 5);
  return longWords.slice(20, 200).filter((_, index) => index % 30 === 0);
}

/**
 * The paragraph that tells a new reader what to do first.
 * @param {State} state
 */
function firstStepsParagraph(state) {
  const text = paragraph(
    "Type a word in the box above. You can also type a set of words such as ",
    html("code", {}, "colour|color"),
    ", a phrase such as ",
    html("code", {}, "free trade"),
    ", or a pattern such as ",
    html("code", {}, "slave*"),
    " or ",
    html("code", {}, "wom[ae]n"),
    ". ",
  );
  const examples = exampleWords();
  if (examples.length > 0) appendContent(text, ["Or try ", wordLinks(examples), ". "]);
  if (state.by) {
    const rankLink = link({ view: "differences" }, {}, "Rank all words");
    text.append(rankLink, " to find the ones whose use differs most between the groups.");
  }
  return text;
}

/**
 * @param {State} state
 * @returns {Content}
 */
function overviewView(state) {
  const { tokens, words, documents } = overview.read;
  const size =
    ` has ${formatCount(tokens, "word")} of text in ${formatCount(documents, "document")}, and ` +
    `${formatNumber(words)} different words.`;
  return [
    viewHeading("The texts"),
    html("p", { id: "answer" }, userText(overview.texts), size),
    firstStepsParagraph(state),
    state.by ? groupsSection() : note(NO_DATES_NOTE),
    readingSection(),
    keepSection(),
  ];
}

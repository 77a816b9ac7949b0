// @ts-check
// The section that names the files and documents that were left out, undated or duplicated.

const MAX_SKIPPED_FILES_SHOWN = 12;

/** What a list of documents says of each problem, and what the reader should know of it. */
const PROBLEMS = {
  undated: {
    label: "No date",
    heading: "without a date",
    meaning:
      "A question about time leaves these out. To date them, put the year in their names, as in " +
      "1861-letter.txt, or add a table of columns below.",
  },
  copy: {
    label: "Duplicate",
    heading: "with the same text as an earlier one, or nearly",
    meaning:
      "Repeated text counts only once. If two groups that are not periods share a text, it " +
      "counts once in each.",
  },
  empty: {
    label: "No words",
    heading: "without any words",
    meaning:
      "These add nothing to any answer. A scanned page has no words until it is transcribed.",
  },
};

const PROBLEM_NAMES = /** @type {(keyof typeof PROBLEMS)[]} */ (Object.keys(PROBLEMS));

/**
 * Why a file was not read, in a reader's words.
 * @param {string} reason
 */
function skippingReason(reason) {
  if (reason.startsWith("a table,")) return "it is a table, and the other files are texts";
  return reason;
}

function skippedFilesBlock() {
  const { skipped } = overview;
  if (skipped.length === 0) return null;
  const items = skipped.map(({ file, reason }) =>
    html("li", {}, userText(file), ` (${skippingReason(reason)})`),
  );
  const others = items.splice(MAX_SKIPPED_FILES_SHOWN);
  const rest = collapsible(
    `Show ${formatCount(others.length, "more file")}`,
    html("ul", {}, others),
  );
  return html(
    "div",
    { id: "problem-skipped" },
    html("h4", {}, `${formatCount(skipped.length, "file")} left out`),
    html("ul", {}, items),
    others.length > 0 ? rest : null,
  );
}

/** @param {keyof typeof PROBLEMS} problem */
function problemBlock(problem) {
  const { count, first } = overview.problems[problem];
  if (count === 0) return null;
  const items = first.map(({ name, original }) => {
    const remark = problem === "copy" && original ? [" repeats ", userText(original)] : null;
    return html("li", {}, userText(name), remark);
  });
  const toAll = link({ view: "texts", problem }, {}, `List all ${formatNumber(count)}`);
  return html(
    "div",
    { id: `problem-${problem}` },
    html("h4", {}, `${formatCount(count, "document")} ${PROBLEMS[problem].heading}`),
    html("ul", {}, items, count > first.length ? html("li", {}, toAll) : null),
    note(PROBLEMS[problem].meaning),
  );
}

function problemsSection() {
  const blocks = [skippedFilesBlock(), ...PROBLEM_NAMES.map(problemBlock)];
  // The files that were skipped are named above.
  const notices = overview.notices.filter((notice) => !notice.startsWith("Skipped "));
  const noDates = caution(
    "No document has a date, so words cannot be followed through time. Put the years in the " +
      "files’ names, as in 1861-letter.txt, or add a table of columns below.",
  );
  const allIsWell = paragraph("Every file was read, and no document is undated or a duplicate.");
  return section(
    "problems",
    "What to check",
    overview.has_dates ? null : noDates,
    noticeList(notices),
    blocks,
    overview.has_dates && !blocks.some(Boolean) ? allIsWell : null,
  );
}

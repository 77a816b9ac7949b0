// @ts-check
// The line that says what question a view answers, and the warnings on that question. The screen
// and the written report both make it from `data.grouping`, so they cannot disagree.

/**
 * The conditions on one column in words, such as "party is Whig or Republican".
 * @param {string} column
 * @param {string[]} values Each is a value, or a range such as "1900..1950"
 */
function conditionPhrase(column, values) {
  const phrases = values.map((value) => {
    const [low, high] = value.split("..");
    if (high === undefined) return value;
    if (low && high) return `from ${low} to ${high}`;
    return low ? `${low} or above` : `up to ${high}`;
  });
  return `${column} is ${phrases.join(" or ")}`;
}

/**
 * The values that some conditions, such as "party=Whig", allow in each column.
 * @param {string[]} conditions
 */
function valuesByColumn(conditions) {
  /** @type {Map<string, string[]>} */
  const values = new Map();
  for (const condition of conditions) {
    const [column, ...rest] = condition.split("=");
    values.set(column, [...(values.get(column) ?? []), rest.join("=")]);
  }
  return values;
}

/**
 * How the texts are grouped, such as "by year in steps of 10" or "by date, month by month".
 * @param {Grouping} grouping
 */
function groupingPhrase({ by, step }) {
  if (!by) return "taken together";
  if (!step) return `grouped by ${by}`;
  if (Number(step)) return `grouped by ${by} in steps of ${step}`;
  return `grouped by ${by}, ${step} by ${step}`;
}

/**
 * The whole question in a few sentences.
 * @param {Grouping} grouping
 */
function questionText(grouping) {
  const { where, cluster, controls: fixedColumns, against, towards, away_from } = grouping;
  const conditions = [...valuesByColumn(where)].map(([column, values]) =>
    conditionPhrase(column, values),
  );
  const documents =
    where.length > 0 ? `The documents whose ${conditions.join(", and whose ")}` : "";
  const sentences = [`${documents || "All the documents"} are ${groupingPhrase(grouping)}.`];
  sentences.push(`Each ${cluster ?? "document"} counts as one source.`);
  if (fixedColumns.length > 0) {
    sentences.push(`Only texts that are alike in ${fixedColumns.join(" and ")} are compared.`);
  }
  if (against.length > 0) sentences.push(`Words are measured against ${against.join(", ")}.`);
  if (towards.length > 0) {
    sentences.push(`The axis runs from ${away_from.join(", ")} to ${towards.join(", ")}.`);
  }
  return sentences.join(" ");
}

function drawQuestionLine() {
  const { grouping } = data;
  getElement("#question").hidden = !(grouping || data.live);
  const text = grouping ? questionText(grouping) : "This question cannot be answered.";
  const notices = grouping?.notices ?? [];

  const holder = getElement("#question-line");
  const shown = JSON.stringify([text, notices]);
  if (holder.dataset.shown === shown) return; // so that an opened warning stays open
  holder.dataset.shown = shown;
  setContent(holder, html("b", {}, "Question: "), userText(text));
  setContent(getElement("#question-notices"), notices.map(briefNotice));
}

// @ts-check
// The names and phrases that say which texts and groups a figure is from.

function corpusName() {
  return data.grouping?.texts ?? (data.live ? overview.texts : data.model.texts);
}

/** The title that the author gave, or else one that names the corpus. */
function pageTitle() {
  if (data.title) return data.title;
  return `How words are used in ${corpusName()}`;
}

/** The texts behind the model's vectors, as a phrase that can follow "From". */
function textsOfModel() {
  const { method, texts } = data.model;
  if (!method) {
    return `the vectors of ${texts}, which another tool made from texts that are not on record`;
  }
  if (data.grouping?.own_model) return `all of ${texts} together`;
  return `the model of ${texts}, with all its texts together`;
}

/**
 * The texts behind a result, as a phrase that can follow "From".
 * @param {Result<unknown>} result
 */
function textsOfResult(result) {
  if (result.texts) return result.texts;
  const origin = result.file ? `the file ${result.file}` : "a result";
  return (
    `${origin}, which does not record its texts. Those texts may differ from the ones that ` +
    "the model learnt from"
  );
}

/** What the model's first words are: the most frequent ones, if the model has counts. */
function firstWordsPhrase() {
  return data.counts ? "most frequent" : "first";
}

/**
 * The note that the page has only a part of a result, or null if it has all of it.
 * @param {{rows: unknown[], total: number}} result
 */
function cutResultNote({ rows, total }) {
  if (rows.length >= total) return null;
  return note(
    `The page has only the first ${formatNumber(rows.length)} of this result’s ` +
      `${formatNumber(total)} rows.`,
  );
}

/** The title of a list of groups, which is the column that they come from if that is known. */
function groupingTitle() {
  return data.grouping?.by || "Group";
}

/** What each span at an end really covers, such as "1790–1799" for "1780–1799". */
function trueSpans() {
  return data.grouping?.true_spans ?? {};
}

/**
 * A span as people read it, which is cut to the dates that the texts have. Addresses and saved
 * tables keep the span itself.
 * @param {string} span
 */
function shownSpan(span) {
  const spans = trueSpans();
  return Object.hasOwn(spans, span) ? spans[span] : span;
}

/**
 * A flag as people read it. One on few sources ends with a side, as in "most uses in 1960–2039".
 * @param {string} flag
 */
function shownFlag(flag) {
  const span = Object.keys(trueSpans()).find((each) => flag.endsWith(` in ${each}`));
  return span === undefined ? flag : flag.slice(0, -span.length) + shownSpan(span);
}

/**
 * The first and the last value of a span, such as "1900" and "1919" for "1900–1919".
 * @param {string} span
 */
function spanEnds(span) {
  const values = span.split(/–| to /);
  return { first: values[0], last: lastOf(values) };
}

/**
 * One end of a range of values, cut to the dates that the texts have.
 * @param {string | number | undefined} value
 * @param {"first" | "last"} end
 */
function shownEnd(value, end) {
  const span = Object.keys(trueSpans()).find((each) => spanEnds(each)[end] === String(value));
  return span === undefined ? String(value) : spanEnds(shownSpan(span))[end];
}

/**
 * The name, for a reader, of the group that a row belongs to.
 * @param {{group?: GroupKey, span?: string}} row
 */
function groupNameOf({ group, span }) {
  return span == null ? groupName(group) : shownSpan(span);
}

/**
 * A group's name for a reader. With a step, the key is the lowest value and the name is the range.
 * @param {GroupKey} key
 */
function groupName(key) {
  const group = data.grouping?.groups.find((candidate) => candidate.group === key);
  return shownSpan(group?.span ?? String(key ?? "not given"));
}

/**
 * The names of the two sides on which a word was compared.
 * @param {Change} change
 */
function sideNames(change) {
  if (isSplitAtChangePoint(change)) return [`before ${change.turn}`, `from ${change.turn} on`];
  return [change.a ?? "", change.b ?? ""].map((side) => {
    // A side that is a single group has that group's key, written as text.
    const group = data.grouping?.groups.find((candidate) => String(candidate.group) === side);
    return groupName(group?.group ?? side);
  });
}

/** The sentence that says how large the corpus is, from the best record that the page has. */
function corpusSizeSentence() {
  if (data.grouping) return groupedCorpusSizeSentence(data.grouping);
  if (data.live) {
    return `The corpus, ${corpusName()}, has ${formatCount(overview.read.tokens, "word")} of text.`;
  }
  const { method, texts, tokens, documents } = data.model;
  if (!method || tokens == null) {
    return (
      `The vectors of ${texts} were made by another tool, and the size of their corpus is not ` +
      "on record."
    );
  }
  let size = `${formatCount(tokens, "word")} of text`;
  if (documents != null) size += ` in ${formatCount(documents, "document")}`;
  return `The model was learnt from ${corpusName()}: ${size}.`;
}

/** @param {Grouping} grouping */
function groupedCorpusSizeSentence({ groups, by, ordered, where }) {
  const tokens = sum(groups.map((group) => group.tokens));
  const documents = sum(groups.map((group) => group.documents));
  let size = `${formatCount(tokens, "word")} of text in ${formatCount(documents, "document")}`;
  if (by) {
    size += `, in ${formatCount(groups.length, "group")} by ${by}`;
    if (ordered) {
      const { first } = spanEnds(shownSpan(groups[0].span));
      const { last } = spanEnds(shownSpan(lastOf(groups).span));
      size += `, from ${first} to ${last}`;
    }
  }
  if (where.length > 0) return `The chosen part of ${corpusName()} has ${size}.`;
  return `The corpus, ${corpusName()}, has ${size}.`;
}

/** The sentences on the size and the source of the corpus, for a citation or a saved file. */
function corpusCredits() {
  const sentences = [corpusSizeSentence()];
  if (data.source) sentences.push(`Source: ${withFullStop(data.source)}`);
  return sentences;
}

// @ts-check
// Find a word's passages in the page's data, quote them with the word marked, and save them.

/** A run of letters and digits. `split` keeps what the brackets capture, at the odd indexes. */
const CAPTURED_WORD = /([\p{L}\p{M}\p{N}]+)/u;

/**
 * The passages of a word in some concordances. Some passages have no field `word`. Such a passage
 * belongs to each word of its `match`, so a match of "New York" is a passage of "york".
 * @param {string} word
 * @param {Result<Passage>[]} results
 */
function passagesOf(word, results = data.concordance) {
  // A search key joins words by "_". With one more at each end, only whole words can match.
  const delimitedKey = `_${searchKey(word)}_`;

  /** @param {Passage} passage */
  function hasWord(passage) {
    if (passage.word != null) return passage.word === word;
    return `_${searchKey(passage.match ?? "")}_`.includes(delimitedKey);
  }

  return results.flatMap((result) => result.rows.filter(hasWord));
}

/**
 * A text in which some words are marked, whatever their case and accents.
 * @param {string} text
 * @param {string[]} words
 */
function markWords(text, words) {
  const keys = new Set(words.map(searchKey));
  return text.split(CAPTURED_WORD).map((piece, index) => {
    const isWord = index % 2 === 1;
    return isWord && keys.has(searchKey(piece)) ? html("mark", {}, piece) : piece;
  });
}

/**
 * A quoted text, above the line that says where it is from.
 * @param {Content} text
 * @param {Content} [citation]
 */
function blockquote(text, citation) {
  const citationLine = citation ? html("cite", {}, citation) : null;
  return html("blockquote", {}, html("div", { dir: "auto" }, text), citationLine);
}

/**
 * The name of a passage's group. It is empty where the texts are not cut into groups. A `span` is
 * the group's full label, such as "1900–1909", where `group` has only its first value.
 * @param {Place} passage
 */
function passageGroupName({ span, group }) {
  if (data.grouping?.by === "") return "";
  if (span != null) return shownSpan(span);
  return group == null ? "" : groupName(group);
}

/**
 * Where a passage is from: its group, the columns that the question uses, and its file and line.
 * @param {Place} passage
 */
function passageCitation(passage) {
  const position = `${passage.file}, line or row ${passage.line}`;
  const { cited = [] } = passage;
  // A cell of the column that is grouped by says more than the group's name does.
  const hasOwnValue = cited.some((cell) => cell.startsWith(`${data.grouping?.by}: `));
  const parts = [hasOwnValue ? "" : passageGroupName(passage), ...cited, position];
  if (passage.counted === false) parts.push("not counted");
  return joinContent(parts.filter((part) => part !== "").map(userText), " · ");
}

/**
 * A passage with its word marked, and its citation.
 * @param {Passage} passage
 * @param {string[]} otherWords Further words to mark
 */
function quotePassage(passage, otherWords = []) {
  const before = markWords(passage.left ?? "", otherWords);
  const after = markWords(passage.right ?? "", otherWords);
  const text = ["…", before, html("mark", {}, passage.match), after, "…"];
  return blockquote(text, passageCitation(passage));
}

/**
 * A passage of about a hundred words in which no word is marked, and its citation.
 * @param {WholePassage} passage
 */
function quoteWholePassage(passage) {
  return blockquote(passage.passage, passageCitation(passage));
}

/**
 * A passage whose `about` has its document's columns, for a saved table.
 * @template {Place} Row
 * @param {Row} passage
 */
function withColumnsAsText(passage) {
  const cells = Object.entries(passage.cells ?? {}).map(([name, value]) => `${name}: ${value}`);
  return { ...passage, about: passage.about ?? (passage.cells ? cells : passage.cited) };
}

/**
 * A button that saves some passages of a word.
 * @param {string} word
 * @param {Passage[] | (() => Promise<Passage[]>)} passages Those of the server are fetched then
 * @param {string} selection The sentence that says which passages these are
 * @param {string} label
 * @param {string} [texts] The texts from which the passages come, if not the page's
 */
function passagesCsvButton(word, passages, selection, label, texts) {
  const columns = ["span", "file", "line", "left", "match", "right", "about"];
  const table = {
    name: `${word} passages`,
    columns: data.live ? [...columns, "counted"] : columns,
    rows: async () =>
      (Array.isArray(passages) ? passages : await passages()).map(withColumnsAsText),
    texts,
    description: `Passages of “${word}”. ${selection}`,
  };
  return csvButton(table, label);
}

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
 * @param {Passage} passage
 */
function passageGroupName({ span, group }) {
  if (data.grouping?.by === "") return "";
  if (span != null) return shownSpan(span);
  return group == null ? "" : groupName(group);
}

/**
 * Where a passage is from: its group, the columns that the question uses, and its file and line.
 * @param {Passage} passage
 */
function passageCitation(passage) {
  const position = `${passage.file}, line or row ${passage.line}`;
  const parts = [passageGroupName(passage), ...(passage.cited ?? []), position];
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
 * A button that saves some passages of a word.
 * @param {string} word
 * @param {Passage[]} passages
 * @param {string} textsLabel The words that name the texts from which the passages come
 * @param {string} selection The sentence that says which passages these are
 */
function passagesCsvButton(word, passages, textsLabel, selection) {
  const rows = passages.map((passage) => {
    const cells = Object.entries(passage.cells ?? {}).map(
      ([column, value]) => `${column}: ${value}`,
    );
    return { ...passage, about: passage.about ?? cells };
  });
  return csvButton(
    {
      name: `${word} passages`,
      columns: ["span", "file", "line", "left", "match", "right", "about"],
      rows,
      texts: textsLabel,
      description: `Passages of “${word}”. ${selection}`,
    },
    "Download these passages (CSV)",
  );
}

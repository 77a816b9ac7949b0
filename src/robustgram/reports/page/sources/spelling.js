// @ts-check
// Match what a reader typed to the page's words.

/** An accent that NFKD has split from its letter, such as the one of "é". */
const COMBINING_ACCENTS = /[\u0300-\u036f]/g;

/** Punctuation, symbols and spaces at either end of a text, such as those around "(cat), ". */
const OUTER_PUNCTUATION = /^[\p{P}\p{S}\s]+|[\p{P}\p{S}\s]+$/gu;

/** What may be punctuation and no wildcard, as in "why?" or "[Applause]". */
const DOUBTFUL_MARKS = /(?<=\p{L})\?[!"”’)]*$|^\[(?=\p{L}{2,}\]$)|(?<=^\[\p{L}{2,})\]$/gu;

/** The wildcards of a pattern: "*" is any letters, "?" is one, and "[iy]" is one of those. */
const WILDCARD = /[*?]|\[[^\s\]]+\]/u;

/** One step of a pattern, which is a pair of square brackets or else a single character. */
const PATTERN_STEP = /\[[^\s\]]+\]|./gsu;

/** One form of a set, which is what stands between its bars. */
const FORM_OF_SET = /(?:\[[^\s\]]+\]|[^|])+/gu;

/** An entry of a typed list. A comma in a pattern's square brackets does not end one. */
const LIST_ENTRY = /(?:\[[^\s\]]+\]|[^,;])+/g;

const MAX_SUGGESTIONS = 6;
const MAX_PATTERN_MATCHES = 60;

/** A longer text is cut before it is compared with every word, so that the search stays fast. */
const MAX_COMPARED_LENGTH = 60;

/**
 * The list of `allSpellings`, and the words that it was made from.
 * @type {{from: object, list: {key: string, word: string}[]} | undefined}
 */
let cachedSpellings;

/**
 * The form in which texts are compared, which has no capitals or accents and joins words as a
 * phrase does. "Café Noir" becomes "cafe_noir".
 * @param {string} text
 */
function searchKey(text) {
  const unaccented = text.toLowerCase().normalize("NFKD").replace(COMBINING_ACCENTS, "");
  const words = unaccented.replaceAll("’", "'").trim().split(/\s+/);
  return words.join("_");
}

/** @param {string} text */
function trimPunctuation(text) {
  return text.replace(OUTER_PUNCTUATION, "");
}

/**
 * Whether a text is a set of words, such as "colour|color", or a pattern, such as "slave*".
 * @param {string} text
 */
function isSetOrPattern(text) {
  return text.includes("|") || WILDCARD.test(text);
}

/**
 * What was typed, and then the same without punctuation. The "?" of "why?" counts as punctuation
 * only if no word fits it as a pattern.
 * @param {string} typed
 */
function readingsOf(typed) {
  if (!isSetOrPattern(typed)) return [typed, trimPunctuation(typed)];
  const plain = typed.replace(DOUBTFUL_MARKS, "");
  if (isSetOrPattern(plain) || wordsMatching(typed).length > 0) return [typed];
  return [typed, trimPunctuation(plain)];
}

/**
 * A list, such as "colour, color", as the set that stands for it: "colour|color".
 * @param {string} typed
 */
function listAsSet(typed) {
  return (typed.match(LIST_ENTRY) ?? []).map((entry) => entry.trim()).join("|");
}

/** Every word that can be searched for, with its search key. The list is made on first need. */
function allSpellings() {
  const from = data.live ? overview.spellings : data.words;
  if (cachedSpellings?.from !== from) {
    const words = data.live ? from : unique([...from, ...resultWords]);
    cachedSpellings = { from, list: words.map((word) => ({ key: searchKey(word), word })) };
  }
  return cachedSpellings.list;
}

/**
 * The page's word for what was typed, if case, accents and punctuation are all that differ. In
 * `explore` the server does the matching, and this only puts the text in lower case.
 * @param {string} typed
 * @returns {string | undefined}
 */
function resolveWord(typed) {
  if (data.live) return typed.toLowerCase();

  const forms = [...readingsOf(typed), ...readingsOf(listAsSet(typed))];
  const candidates = forms.flatMap((form) => [form, form.toLowerCase().normalize()]);
  const exactWord = candidates.find(isKnownWord);
  if (exactWord !== undefined) return exactWord;

  const keys = forms.map(searchKey).filter((key) => key !== "");
  return allSpellings().find(({ key }) => keys.includes(key))?.word;
}

/**
 * The first `count` words that start with what was typed.
 * @param {string} typed
 * @param {number} count
 */
function completionsOf(typed, count) {
  const prefix = searchKey(typed);
  if (!prefix) return [];
  const matches = allSpellings().filter(({ key }) => key.startsWith(prefix));
  return matches.slice(0, count).map(({ word }) => word);
}

/**
 * The number of letters to add, drop, change or swap to turn one word into another, which is their
 * optimal string alignment distance. It is Infinity once it is sure to be more than `limit`.
 * @param {string} a
 * @param {string} b
 * @param {number} limit
 */
function editDistance(a, b, limit) {
  if (Math.abs(a.length - b.length) > limit) return Infinity;

  // Entry j of row i is the distance between the first i letters of `a` and the first j of `b`.
  let previousRow = Array.from({ length: b.length + 1 }, (_, j) => j);
  let rowBeforePrevious = previousRow;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const changeCost = a[i - 1] === b[j - 1] ? 0 : 1;
      row[j] = Math.min(previousRow[j] + 1, row[j - 1] + 1, previousRow[j - 1] + changeCost);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (isSwap) row[j] = Math.min(row[j], rowBeforePrevious[j - 2] + 1);
    }
    if (Math.min(...row) > limit) return Infinity;
    rowBeforePrevious = previousRow;
    previousRow = row;
  }
  return previousRow[b.length];
}

/**
 * The words that may have been meant: those that are spelt almost alike, and then longer ones.
 * @param {string} typed
 */
function suggestionsFor(typed) {
  const trimmed = trimPunctuation(typed);
  const text = trimmed === "" ? typed : trimmed;
  const typedKey = searchKey(text).slice(0, MAX_COMPARED_LENGTH);
  const maxEdits = typedKey.length > 4 ? 2 : 1;
  const similarWords = allSpellings()
    .map(({ key, word }) => ({ word, edits: editDistance(typedKey, key, maxEdits) }))
    .filter(({ edits }) => edits <= maxEdits)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ word }) => word);
  return unique([...similarWords, ...completionsOf(typedKey, MAX_SUGGESTIONS)]);
}

/**
 * Whether a letter fits one step of a pattern, such as "a", "?", "[iy]", "[a-f]" or "[!s]".
 * @param {string} letter
 * @param {string} step
 */
function fitsStep(letter, step) {
  if (step === "?") return true;
  if (!WILDCARD.test(step)) return letter === step;

  const isNegated = /^\[[!^]./u.test(step.slice(0, -1));
  const listing = step.slice(isNegated ? 2 : 1, -1);
  const isListed = [...listing.matchAll(/(.)(?:-(.))?/gu)].some(([, first, last = first]) => {
    return (first <= letter && letter <= last) || (last <= letter && letter <= first);
  });
  return isListed !== isNegated;
}

/**
 * Whether a text fits a pattern, which has been cut into its steps.
 * @param {string} text
 * @param {string[]} steps
 */
function fitsPattern(text, steps) {
  const letters = [...text];

  // Entry i says whether the steps so far can take up exactly the first i letters.
  let canReach = [true, ...letters.map(() => false)];
  for (const step of steps) {
    const shortest = canReach.indexOf(true);
    if (shortest < 0) return false;
    if (step === "*") {
      canReach = canReach.map((_, length) => length >= shortest);
    } else {
      canReach = [false, ...letters.map((letter, i) => canReach[i] && fitsStep(letter, step))];
    }
  }
  return lastOf(canReach);
}

/**
 * The page's words that a set or a pattern stands for.
 * @param {string} typed
 */
function wordsMatching(typed) {
  const forms = typed.match(FORM_OF_SET) ?? [];
  const patterns = forms.map((form) => searchKey(form).match(PATTERN_STEP) ?? []);
  return allSpellings()
    .filter(({ key }) => patterns.some((pattern) => fitsPattern(key, pattern)))
    .slice(0, MAX_PATTERN_MATCHES)
    .map(({ word }) => word);
}

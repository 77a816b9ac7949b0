// @ts-check
// The words' vectors, and the similarities between them.

/**
 * The vectors (n_words, dim), one row after another in the order of `data.words`. Python has scaled
 * each to fit signed bytes, which changes no cosine except by rounding.
 */
let vectors = new Int8Array();

/**
 * The word id of each word that has a vector on the page.
 * @type {Map<string, number>}
 */
let wordIds = new Map();

/**
 * The signed bytes that a text in Base64 stands for.
 * @param {string} base64
 * @returns {Int8Array<ArrayBuffer>}
 */
function decodeBase64(base64) {
  // Only newer browsers have this faster way.
  if ("fromBase64" in Uint8Array && typeof Uint8Array.fromBase64 === "function") {
    return new Int8Array(Uint8Array.fromBase64(base64).buffer);
  }
  const characters = atob(base64);
  const bytes = new Int8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) {
    bytes[index] = characters.charCodeAt(index);
  }
  return bytes;
}

/**
 * Take in the vectors of some words.
 * @param {string[]} words
 * @param {string} base64
 */
function setVectors(words, base64) {
  vectors = decodeBase64(base64);
  wordIds = new Map(words.map((word, wordId) => [word, wordId]));
}

/**
 * The cosine of two words' vectors. It is 0 if either vector is all zeros.
 * @param {number} firstId
 * @param {number} secondId
 */
function cosine(firstId, secondId) {
  const { dim } = data.model;
  const firstStart = firstId * dim;
  const secondStart = secondId * dim;
  let product = 0;
  let firstSquares = 0;
  let secondSquares = 0;
  for (let index = 0; index < dim; index++) {
    const first = vectors[firstStart + index];
    const second = vectors[secondStart + index];
    product += first * second;
    firstSquares += first * first;
    secondSquares += second * second;
  }
  if (product === 0) return 0;
  return product / Math.sqrt(firstSquares * secondSquares);
}

/**
 * The `count` words that are most similar to a word, with the most similar first.
 * @param {number} wordId
 * @param {number} count
 * @param {number} searchedCount How many of the page's first words to search
 */
function nearestWords(wordId, count, searchedCount = data.words.length) {
  /** @type {{wordId: number, word: string, similarity: number}[]} */
  const nearest = [];
  for (let otherId = 0; otherId < searchedCount; otherId++) {
    if (otherId === wordId) continue;
    const similarity = cosine(wordId, otherId);
    if (nearest.length === count && similarity <= nearest[count - 1].similarity) continue;
    nearest.push({ wordId: otherId, word: data.words[otherId], similarity });
    nearest.sort((a, b) => b.similarity - a.similarity);
    nearest.splice(count);
  }
  return nearest;
}

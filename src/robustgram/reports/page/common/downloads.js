// @ts-check
// Hand a file to the browser to save.

/** A run of characters that a file's name should not have, such as "|" or " / ". */
const NOT_LETTERS_OR_DIGITS = /[^\p{L}\p{M}\p{N}]+/gu;
const MAX_FILE_STEM_LENGTH = 80;

/** How long the browser has to start a download, before the file's memory is freed. */
const DOWNLOAD_LIFETIME_MS = 60_000;

/**
 * @param {string} name A name with an extension. "a|b kinds.csv" is saved as "a-b-kinds.csv".
 * @param {string} mediaType
 * @param {string} text
 */
function saveFile(name, mediaType, text) {
  const dotIndex = name.lastIndexOf(".");
  const stem = name.slice(0, dotIndex).replace(NOT_LETTERS_OR_DIGITS, "-");
  const safeName = stem.slice(0, MAX_FILE_STEM_LENGTH) + name.slice(dotIndex);

  const address = URL.createObjectURL(new Blob([text], { type: mediaType }));
  html("a", { href: address, download: safeName }).click();
  setTimeout(() => URL.revokeObjectURL(address), DOWNLOAD_LIFETIME_MS);
}

/** The sentences that say where a saved file is from, since the file travels without the page. */
function provenanceText() {
  const sentences = [`From “${pageTitle()}”.`];
  if (data.description) sentences.push(withFullStop(data.description));
  sentences.push(...corpusCredits());
  if (data.grouping) sentences.push(questionText(data.grouping));
  sentences.push(`Made on ${data.date} with robustgram ${data.version}.`);
  return sentences.join(" ");
}

// @ts-check
// Write numbers and texts for a reader.

/** What stands in for a number that is not known. */
const NO_VALUE = "–";

/** The minus of a number that was rounded to zero, as in "-0.00". */
const MINUS_OF_ZERO = /^-(?=[0.]+$)/;

/** One formatter serves all numbers, since making one takes far longer than using it. */
const NUMBER_FORMAT = new Intl.NumberFormat("en");

/**
 * A number with commas between its thousands, such as "12,345".
 * @param {number} number
 */
function formatNumber(number) {
  return NUMBER_FORMAT.format(number);
}

/**
 * A count with its noun, such as "1 word" or "2,000 words".
 * @param {number} count
 * @param {string} noun In the singular
 */
function formatCount(count, noun) {
  const ending = count === 1 ? "" : "s";
  return `${formatNumber(count)} ${noun}${ending}`;
}

/**
 * A number with a fixed count of decimals and a true minus sign, such as "−0.25".
 * @param {number | null | undefined} number
 */
function formatDecimal(number, decimals = 2) {
  if (number == null) return NO_VALUE;
  return number.toFixed(decimals).replace(MINUS_OF_ZERO, "").replace("-", "−");
}

/**
 * A share as a whole percentage, such as "25%".
 * @param {number | null | undefined} share From 0 to 1
 */
function formatPercent(share) {
  if (share == null) return NO_VALUE;
  return `${Math.round(100 * share)}%`;
}

/**
 * An interval in brackets, such as "(0.40 to 0.60)".
 * @param {Interval} interval
 */
function formatInterval({ low, high }) {
  return `(${formatDecimal(low)} to ${formatDecimal(high)})`;
}

/**
 * An estimate with its interval if it has one, such as "0.50 (0.40 to 0.60)".
 * @param {number | undefined} estimate
 * @param {Interval} interval
 */
function formatEstimate(estimate, interval) {
  if (interval.low == null) return formatDecimal(estimate);
  return `${formatDecimal(estimate)} ${formatInterval(interval)}`;
}

/**
 * A text of at most `maxLength` characters, which ends in "…" if it was cut.
 * @param {string} text
 * @param {number} maxLength
 */
function truncate(text, maxLength) {
  const characters = [...text];
  if (characters.length <= maxLength) return text;
  return `${characters.slice(0, maxLength - 1).join("")}…`;
}

/**
 * A text with a full stop added, unless it ends as a sentence does already.
 * @param {string} text
 */
function withFullStop(text) {
  const hasEnding = [".", "!", "?"].some((mark) => text.endsWith(mark));
  return hasEnding ? text : `${text}.`;
}

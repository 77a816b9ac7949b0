// @ts-check
// Small operations on numbers and lists, which know nothing of the page.

/**
 * The number from `low` to `high` that is nearest to `value`.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * @template Item
 * @param {Item[]} items A list that is not empty
 */
function lastOf(items) {
  return items[items.length - 1];
}

/**
 * The items without repeats, in the order in which they first appear.
 * @template Item
 * @param {Item[]} items
 */
function unique(items) {
  return [...new Set(items)];
}

/**
 * The items that share each key. Keys and items keep their order.
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>}
 */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

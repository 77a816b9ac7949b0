// What the page holds: the model's words and vectors, and the results by word.
const data = JSON.parse(find("#data").textContent);
const { words, counts, model, grouping } = data;
const [comparison] = data.comparison;
const rowOf = new Map(words.map((word, row) => [word, row]));

function grouped(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return groups;
}

const judged = (comparison?.rows ?? []).filter((row) => row.q != null);
judged.forEach((row, at) => (row.rank = at + 1));
const changeOf = new Map(comparison?.rows.map((row) => [row.word, row]));
for (const result of [...data.stability, ...data.trace]) result.byWord = grouped(result.rows, (row) => row.word);
const resultWords = new Set([
  ...changeOf.keys(),
  ...[...data.stability, ...data.trace].flatMap((result) => [...result.byWord.keys()]),
  ...data.concordance.flatMap((result) => result.rows.map((row) => row.word)),
].filter((word) => word != null));
const isKnown = (word) => rowOf.has(word) || resultWords.has(word);

// Which texts the figures are from

const modelTexts = !model.method ? `the vectors of ${model.texts}, which another tool made from texts that are not on record`
  : grouping?.own_model ? `all of ${model.texts} together`
  : `the model of ${model.texts}, with all its texts together`;
const textsOf = (result) => result.texts || `${result.file ? `the file ${result.file}` : "a result"}, which does not record its texts. They need not be the model’s`;
const cutOf = (result) => result.rows.length < result.total && note(`The page has only the first ${whole(result.rows.length)} of this result’s ${whole(result.total)} rows.`);
const groupTitle = grouping?.by ?? "Group";

// With a step, a group is known by its lowest value.
function groupName(group) {
  const step = grouping?.step;
  if (!step || step === 1 || typeof group !== "number") return String(group ?? "not given");
  return Number.isInteger(step) ? `${group}–${group + step - 1}` : `${group} to under ${+(group + step).toPrecision(12)}`;
}

// The names of a comparison's two sides for one word.
function sidesOf({ a = "", b = "", turn }) {
  if (turn != null && b === `${turn}..`) return [`before ${turn}`, `from ${turn} on`];
  return [a, b].map((side) => groupName(grouping?.groups.find(({ group }) => String(group) === side)?.group ?? side));
}

// Vectors

function decoded(base64) {
  if (Uint8Array.fromBase64) return new Int8Array(Uint8Array.fromBase64(base64).buffer);
  const letters = atob(base64);
  const bytes = new Int8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

const vectors = decoded(find("#vectors").textContent);

function cosine(first, second) {
  let product = 0, own = 0, other = 0;
  for (let a = first * model.dim, b = second * model.dim, end = a + model.dim; a < end; a++, b++) {
    product += vectors[a] * vectors[b];
    own += vectors[a] * vectors[a];
    other += vectors[b] * vectors[b];
  }
  return product && product / Math.sqrt(own * other);
}

// The words that are most similar to a row's, of the first `among`.
function nearest(row, most, among = words.length) {
  const best = [];
  for (let other = 0; other < among; other++) {
    const similarity = cosine(row, other);
    if (other === row || (best.length === most && similarity <= best[most - 1].similarity)) continue;
    best.push({ row: other, word: words[other], similarity });
    best.sort((a, b) => b.similarity - a.similarity).splice(most);
  }
  return best;
}

// What the page holds: the model's words and vectors, and the results by word.
const data = JSON.parse(find("#data").textContent);
let { words, counts, model, grouping, comparison } = data;
let [rowOf, changeOf, resultWords] = [new Map(), new Map(), new Set()];
let [hasEffects, hasTurns, sidesVary] = [false, false, false];
let judged, vectors;

function grouped(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return groups;
}

// Take in new parts of the data, and work out what the views look up.
function adopt(parts) {
  Object.assign(data, parts);
  ({ words, counts, model, grouping } = data);
  if (parts.vectors !== undefined) [vectors, rowOf] = [decoded(parts.vectors), new Map(words.map((word, row) => [word, row]))];
  [comparison] = data.comparison;
  judged = (comparison?.rows ?? []).filter((row) => row.q != null);
  judged.forEach((row, at) => (row.rank ??= at + 1));
  changeOf = new Map(comparison?.rows.map((row) => [row.word, row]));
  hasEffects = judged.some((row) => row.effect != null);
  hasTurns = judged.some((row) => row.turn != null);
  sidesVary = judged.some((row) => row.a !== judged[0].a || row.b === `${row.turn}..` || row.turn_low < row.turn_high || (row.turn != null && grouping?.groups.length > 2));
  for (const result of [...data.stability, ...data.trace]) result.byWord = grouped(result.rows, (row) => row.word);
  resultWords = new Set([
    ...changeOf.keys(),
    ...[...data.stability, ...data.trace].flatMap((result) => [...result.byWord.keys()]),
    ...data.concordance.flatMap((result) => result.rows.map((row) => row.word)),
  ].filter((word) => word != null));
}

const isKnown = (word) => data.live || rowOf.has(word) || resultWords.has(word);

// Which texts the figures are from

const corpusName = () => (data.live ? overview.texts : grouping?.texts ?? model.texts);
const modelTexts = () => (!model.method ? `the vectors of ${model.texts}, which another tool made from texts that are not on record`
  : grouping?.own_model ? `all of ${model.texts} together`
  : `the model of ${model.texts}, with all its texts together`);
const textsOf = (result) => result.texts || `${result.file ? `the file ${result.file}` : "a result"}, which does not record its texts. They need not be the model’s`;
const cutOf = (result) => result.rows.length < result.total && note(`The page has only the first ${whole(result.rows.length)} of this result’s ${whole(result.total)} rows.`);
const groupTitle = () => (data.live ? currentState().by : grouping?.by) || "Group";

// With a step, a group is known by its lowest value.
const groupName = (group) => grouping?.groups.find((own) => own.group === group)?.span ?? String(group ?? "not given");

// The names of a comparison's two sides for one word.
function sidesOf(row) {
  const { a = "", b = "", turn } = row;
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

adopt({ vectors: find("#vectors").textContent });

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

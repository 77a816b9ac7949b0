// Words enter the page only as text nodes, never as markup.
const find = (selector) => document.querySelector(selector);
const data = JSON.parse(find("#data").textContent);
const { words, dim, counts } = data;
const rows = new Map(words.map((word, row) => [word, row]));
const whole = (number) => number.toLocaleString("en");
const fixed = (number, digits = 2) => (number === null ? "–" : number.toFixed(digits));

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function wordLink(word) {
  const known = rows.has(String(word));
  const element = Object.assign(make(known ? "button" : "span", known ? "word" : "", word ?? "–"), { dir: "auto" });
  if (known) element.onclick = () => (choose(rows.get(String(word))), find(".explore").scrollIntoView());
  return element;
}

// `numeric` has the places of the columns that are aligned right.
function tableRow(tag, cells, numeric, className = "") {
  return make("tr", className, ...cells.map((cell, at) => make(tag, numeric.includes(at) ? "number" : "", ...[cell].flat())));
}

// Search

function decoded(base64) {
  if (Uint8Array.fromBase64) return new Int8Array(Uint8Array.fromBase64(base64).buffer);
  const letters = atob(base64);
  const bytes = new Int8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

function inverseLength(row) {
  let squares = 0;
  for (let at = row * dim; at < (row + 1) * dim; at++) squares += vectors[at] * vectors[at];
  return squares ? 1 / Math.sqrt(squares) : 0;
}

const vectors = decoded(find("#vectors").textContent);
const scales = Float32Array.from(words, (_, row) => inverseLength(row));

function nearest(row, most, among = words.length) {
  const own = vectors.slice(row * dim, (row + 1) * dim);
  const best = [];
  for (let other = 0; other < among; other++) {
    let sum = 0;
    for (let d = 0, at = other * dim; d < dim; d++, at++) sum += own[d] * vectors[at];
    const cosine = sum * scales[row] * scales[other];
    if (other === row || (best.length === most && cosine <= best[most - 1].cosine)) continue;
    best.push({ row: other, cosine });
    best.sort((a, b) => b.cosine - a.cosine).splice(most);
  }
  return best;
}

const points = words.slice(0, data.places.length / 2).map((word, row) => ({
  row, word, x: data.places[2 * row] / 1e4, y: data.places[2 * row + 1] / 1e4,
}));
const map = new WordMap(find("#map"), points, (row) => choose(row, false));

// A word that is not on the map is shown beside the nearest that is.
function pointOf(row, turn) {
  if (row < points.length) return points[row];
  const { x, y } = points[nearest(row, 1, points.length)[0].row];
  const [angle, reach] = [2.4 * turn, 0.008 * Math.sqrt(turn + 1)];
  return { row, word: words[row], x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) };
}

function show(row, move = true) {
  const near = nearest(row, 14);
  const count = counts?.[row];
  const doubt = count && count < 20 ? " That is too few to trust its neighbours." : "";
  find("#status").replaceChildren(make("b", "", words[row]), count ? ` occurs ${whole(count)} times.${doubt}` : "");
  find("#neighbours").replaceChildren(
    tableRow("th", ["neighbour", "similarity", counts ? "count" : ""], [1, 2]),
    ...near.map((n) => tableRow("td", [wordLink(words[n.row]), fixed(n.cosine), counts ? whole(counts[n.row]) : ""], [1, 2])),
  );
  map.mark([row, ...near.map((n) => n.row)].map(pointOf), move);
}

function choose(row, move = true) {
  find("#query").value = words[row];
  find("#suggestions").replaceChildren();
  show(row, move);
}

const folded = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{Diacritic}/gu, "").replace(/’/g, "'").replace(/\s+/g, "_");
let foldedWords;

find("#query").oninput = ({ target }) => {
  const typed = target.value.trim();
  foldedWords ??= words.map(folded);
  const key = folded(typed);
  const row = rows.get(typed) ?? rows.get(typed.toLowerCase().normalize()) ?? foldedWords.indexOf(key);
  const longer = typed && row < 0 ? words.filter((_, at) => foldedWords[at].startsWith(key)) : [];
  find("#suggestions").replaceChildren(...longer.slice(0, 12).map(wordLink));
  if (typed && row >= 0) return show(row);
  const where = words.length < data.total ? `among this page's ${whole(words.length)} words` : "in the vocabulary";
  find("#status").textContent = typed ? `“${typed}” is not ${where}.${longer.length ? " These start with it:" : ""}` : "";
  find("#neighbours").replaceChildren();
  map.mark([], false);
};
find("#zoom-in").onclick = () => map.zoom(1.6);
find("#zoom-out").onclick = () => map.zoom(1 / 1.6);
find("#zoom-all").onclick = () => map.showAll();

// Results

// Appends `step` items at a time, with a button for more.
function inSteps(parent, items, step, render) {
  const more = make("button", "more", "Show more");
  more.onclick = () => {
    parent.append(...items.splice(0, step).map(render));
    more.hidden = !items.length;
  };
  parent.closest("section").append(more);
  more.onclick();
}

const cutNote = (result) => (result.rows.length < result.total ? ` The page has the first ${whole(result.rows.length)} of ${whole(result.total)} rows.` : "");

function showComparison(result) {
  const { a, b } = result.rows[0];
  const side = (count, near) => [make("span", "note", `${whole(count)} × `), ...near.flatMap((word, at) => [at ? ", " : "", wordLink(word)])];
  find("#compare").hidden = false;
  find("#compare h2").textContent = `What differs between ${a} and ${b}`;
  find("#compare .note").textContent =
    "Change is how far a word's contexts differ, beyond what shuffled documents give. " +
    (result.rows.some((row) => row.significant) ? "Only significant rows are findings." : "No row is significant, so their order is no finding.") + cutNote(result);
  find("#compare table").append(tableRow("th", ["word", "change", "q ≤", "significant", `uses and neighbours, ${a}`, `uses and neighbours, ${b}`], [1, 2]));
  inSteps(find("#compare table"), result.rows, 20, (row) => tableRow("td", [
    wordLink(row.word), fixed(row.change), fixed(row.q, 3), row.q === null ? "too rare" : row.significant ? "yes" : "no",
    side(row.count_a, row.neighbours_a), side(row.count_b, row.neighbours_b),
  ], [1, 2], row.significant ? "" : "doubtful"));
}

function showStability(result) {
  const groups = new Map();
  for (const row of result.rows) {
    const key = row.kind === "pair" ? null : row.word;
    groups.set(key, groups.get(key) ?? []).get(key).push(row);
  }
  find("#stability").hidden = false;
  find("#stability .note").textContent =
    `From ${result.rows[0].runs} models of resampled text. Grey neighbours were near in under half of the runs that had the word.${cutNote(result)}`;
  inSteps(find("#stability .cards"), [...groups], 9, ([word, group]) => make("div", "",
    word === null ? make("h3", "", "Pairs") : make("h3", "", String(word), make("small", "", ` existed in ${group[0].existed} of ${group[0].runs} runs`)),
    make("table", "",
      tableRow("th", [word === null ? "pair" : "neighbour", "near in", "similarity (95%)"], [1, 2]),
      ...group.map((row) => tableRow("td", [
        word === null ? [wordLink(row.word), " / ", wordLink(row.neighbour)] : wordLink(row.neighbour),
        `${row.appeared}/${row.existed}`, `${fixed(row.similarity)} (${fixed(row.low)} to ${fixed(row.high)})`,
      ], [1, 2], word === null || 2 * row.appeared >= row.existed ? "" : "doubtful")))));
}

function showLosses() {
  const svg = find("#loss svg");
  const known = data.losses.map((loss, at) => [at, loss]).filter(([, loss]) => loss !== null);
  find("#loss .note").textContent = known.length ? "It is measured on the training text, so lower need not mean better vectors." : "This model has no epochs on record.";
  if (!known.length) return svg.remove();
  const add = (tag, attributes, text = "") => {
    const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
  };
  const [low, high] = [Math.min, Math.max].map((pick) => known.reduce((best, [, loss]) => pick(best, loss), known[0][1]));
  const x = (at) => 50 + (300 * at) / Math.max(data.losses.length - 1, 1);
  const y = (loss) => 170 - (155 * (loss - low)) / (high - low || 1);
  for (const loss of new Set([low, (low + high) / 2, high])) {
    add("line", { x1: 50, x2: 350, y1: y(loss), y2: y(loss) });
    add("text", { x: 44, y: y(loss) + 4, "text-anchor": "end" }, loss.toPrecision(4));
  }
  for (const [at, loss] of new Set([known[0], known.at(-1)])) {
    add("text", { x: x(at), y: 192, "text-anchor": "middle" }, at + 1);
    add("circle", { cx: x(at), cy: y(loss), r: 3 });
  }
  add("polyline", { points: known.map(([at, loss]) => `${x(at)},${y(loss)}`).join(" ") });
}

const share = (size) => (size < data.total ? `the ${whole(size)} ${counts ? "most frequent" : "first"} of ${whole(data.total)} words` : `all ${whole(size)} words`);
document.title = find("#title").textContent = `Word vectors: ${data.title}`;
find("#summary").textContent = `${data.method}, ${whole(data.total)} words, ${dim} dimensions`;
find("#cut").textContent = `Search covers ${share(words.length)}. Vectors are rounded, so similarities can be off by 0.01. Another run would give partly other neighbours.`;
find("#map-note").textContent =
  `It has ${share(points.length)}${points.length < words.length ? ", and shows others beside their nearest when you look them up" : ""}. ` +
  "Drag, zoom, or click a word. Close words are alike, but long distances mean little.";
for (const name of ["corpus", "options"]) {
  find(`#${name}`).append(...data[name].flatMap(([term, value]) => [make("dt", "", term), make("dd", "", value)]));
  find(`#${name}`).parentNode.hidden = !data[name].length;
}
choose(rows.get(String((data.compare ?? data.stability)?.rows[0].word)) ?? Math.min(200, words.length >> 2), false);
if (data.compare) showComparison(data.compare);
if (data.stability) showStability(data.stability);
showLosses();

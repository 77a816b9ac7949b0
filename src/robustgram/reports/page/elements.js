// Build the page's elements. Users' text enters only as text nodes and attributes, never as markup.
const find = (selector) => document.querySelector(selector);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const fixed = (number, digits = 2) => (number == null ? "–" : number.toFixed(digits).replace(/^-(?=[0.]+$)/, "").replace("-", "−"));
const withInterval = (value, { low, high }) => fixed(value) + (low == null ? "" : ` (${fixed(low)} to ${fixed(high)})`);
const clipped = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

// Attributes and children that are false or absent are left out, so that either can be conditional.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

const make = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const refill = (element, ...children) => (element.replaceChildren(), filled(element, {}, children));
const paragraph = (...children) => make("p", {}, children);
const note = (...children) => make("p", { class: "note" }, children);
const caution = (...children) => make("p", { class: "caution" }, children);
const isolated = (text) => make("bdi", {}, text);
const quoted = (text) => ["“", isolated(text), "”"];
const joined = (items) => items.map((item, at) => [at ? ", " : "", item]);
const controls = (...children) => make("div", { class: "controls unprinted" }, children);
const heading = (...children) => make("h2", { id: "heading", tabindex: -1 }, children);
const folding = (summary, ...children) => make("details", {}, make("summary", {}, summary), children);

// A part of a view. `from` says which texts its figures come from.
const section = (name, title, from, ...children) =>
  make("section", { class: name }, make("h3", {}, title), from && make("p", { class: "from" }, from), children);

const terms = (...entries) => folding("What these terms mean", make("dl", { class: "terms" },
  entries.filter(Boolean).map(([term, meaning]) => make("div", {}, make("dt", {}, `${term}: `), make("dd", {}, meaning)))));

function copyButton(label, text) {
  const outcome = make("span", { role: "status" });
  const onclick = async ({ target }) => {
    getSelection().selectAllChildren(target.parentNode.previousSibling);
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    outcome.textContent = copied ? "Copied." : "It is selected. Copy it with your keyboard or menu.";
  };
  return [make("button", { onclick }, label), outcome];
}

// A column has a `title`, a `cell` function and maybe a `kind` and `sorted`. The column that is
// `naming`, or else the first, heads the rows.
function table(label, wanted, rows, isCurrent = () => false) {
  const columns = wanted.filter(Boolean);
  const naming = columns.find((column) => column.naming) ?? columns[0];
  const classOf = (column) => [column.kind, column === naming && "naming"].filter(Boolean).join(" ") || null;
  const cell = (column, row) => make(column === naming ? "th" : "td", { class: classOf(column), scope: column === naming && "row" }, column.cell(row));
  return make("div", { class: "wide", role: "group", "aria-label": label, tabindex: 0 },
    make("table", {},
      make("thead", {}, make("tr", {}, columns.map((c) => make("th", { scope: "col", class: classOf(c), "aria-sort": c.sorted }, c.title)))),
      make("tbody", {}, rows.map((row) => make("tr", { "aria-current": isCurrent(row) && "true" }, columns.map((c) => cell(c, row)))))));
}

// Figures

const COLOURS = {
  ink: "#1b1f24", soft: "#555e68", rule: "#d3d8de",
  "series-0": "#0066a3", "series-1": "#b84d00", "series-2": "#007a59", "series-3": "#a3477c",
};
const shape = (tag, attributes = {}, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const inked = (colour, ...children) => shape("g", { class: colour, color: COLOURS[colour], fill: "currentColor" }, children);
const lettering = (x, y, text, attributes = {}) => shape("text", { x, y, ...attributes }, text);
const stroke = (x1, y1, x2, y2) => shape("line", { x1, y1, x2, y2, stroke: "currentColor" });
const figureWidth = () => Math.max(280, find("main").clientWidth);

const figure = (label, width, height, ...children) => shape("svg", {
  role: "img", "aria-label": label, width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "sans-serif", "font-size": 13,
}, children);

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, font = "13px") {
  ruler.font = `${font} sans-serif`;
  return ruler.measureText(text).width;
}

// About `count` round values that reach from `low` or below to `high` or above.
function roundValues(low, high, count) {
  const rough = (high - low || Math.abs(high) || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, at) => +((first + at) * step).toPrecision(10));
}

// A vertical scale between two heights of a figure: its function, and its lines and numbers.
function verticalScale(values, count, { left, right, top, bottom }) {
  const marks = roundValues(values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b)), count);
  const y = (value) => +(bottom - ((bottom - top) * (value - marks[0])) / (marks.at(-1) - marks[0])).toFixed(1);
  return [y, [
    inked("rule", marks.map((mark) => stroke(left, y(mark), right, y(mark)))),
    inked("soft", marks.map((mark) => lettering(left - 6, y(mark) + 4, whole(mark).replace("-", "−"), { "text-anchor": "end" }))),
  ]];
}

// A map of the most frequent words. No word is placed by guess, and true neighbours are marked.
let mapped;
const WHOLE_MAP = { x: 0.5, y: 0.5, zoom: 0.9 };
const MOVES = [
  ["Zoom in", "+", 0, 0, 1.6], ["Zoom out", "-", 0, 0, 1 / 1.6],
  ["Left", "ArrowLeft", -1, 0, 1], ["Right", "ArrowRight", 1, 0, 1], ["Up", "ArrowUp", 0, -1, 1], ["Down", "ArrowDown", 0, 1, 1],
];

// Labels lie beside their dots, wholly inside the frame, and the first to come keep their room.
function mapLabels(points, width, height, boldRows) {
  const boxes = [];
  for (const { row, word, x, y } of points) {
    const text = clipped(word, 24);
    const size = textWidth(text, boldRows.has(row) ? "bold 13px" : "13px");
    const spots = [[x + 6, y], [x - 6 - size, y]];
    if (boldRows.has(row)) for (const rise of [-13, 13, -30, 30]) spots.push([x - size / 2, y + rise], [x + 4, y + rise], [x - 4 - size, y + rise]);
    const spot = spots.find(([left, middle]) => left > 2 && left + size < width - 2 && middle > 9 && middle < height - 9
      && !boxes.some((box) => Math.abs(box.middle - middle) < 16 && left < box.left + box.size + 10 && box.left < left + size + 10));
    if (spot) boxes.push({ row, word, text, size, left: spot[0], middle: spot[1] });
    if (boxes.length > (width * height) / 3000) break;
  }
  return boxes;
}

function mapFigure(sight, own, near) {
  const width = figureWidth() - 2;
  const height = Math.round(Math.min(Math.max(0.55 * width, 340), 560));
  const placed = (point) => ({
    ...point,
    x: +(((point.x - sight.x) * sight.zoom + 0.5) * width).toFixed(1),
    y: +(((point.y - sight.y) * sight.zoom + 0.5) * height).toFixed(1),
  });
  const marked = new Set([own, ...near].filter(Boolean).map((point) => point.row));
  const inside = [...[...marked].map((row) => mapped[row]), ...mapped.filter((point) => !marked.has(point.row))]
    .map(placed).filter(({ x, y }) => x > 0 && x < width && y > 0 && y < height);
  const labels = mapLabels(inside, width, height, marked);
  const layer = (colour, belongs, r, attributes) => inked(colour,
    inside.filter(belongs).map(({ x, y }) => shape("circle", { cx: x, cy: y, r, opacity: r < 2 && 0.3 })),
    labels.filter(belongs).map((box) => lettering(box.left.toFixed(1), box.middle + 4, box.text, { "data-word": box.word, ...attributes })));
  const centre = own && placed(own);
  return figure("A map of the most frequent words. The tables that follow give its middle in words.", width, height,
    own && inked("series-0", shape("g", { opacity: 0.4 }, near.map(placed).map(({ x, y }) => stroke(centre.x, centre.y, x, y)))),
    inked("ink", shape("g", { class: "hit sight" }, stroke(width / 2 - 9, height / 2, width / 2 + 9, height / 2), stroke(width / 2, height / 2 - 9, width / 2, height / 2 + 9))),
    layer("soft", ({ row }) => !marked.has(row), 1.5),
    layer("series-0", ({ row }) => marked.has(row) && row !== own?.row, 3, { "font-weight": "bold" }),
    layer("series-1", ({ row }) => row === own?.row, 4.5, { "font-weight": "bold", "text-decoration": "underline" }));
}

// The label that is nearest to a place in the frame, if one lies within a finger's reach.
function pickAt(frame, x, y, reach) {
  const gap = ({ left, right, top, bottom }) => Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
  const [best] = [...frame.querySelectorAll("[data-word]")].map((label) => [gap(label.getBoundingClientRect()), label.dataset.word]).sort((a, b) => a[0] - b[0]);
  if (best?.[0] <= reach) go({ view: "map", word: best[1] });
}

// Dragging, pinching, the keys and Ctrl with the wheel all call `move`. A plain wheel scrolls the page.
function steerable(frame, move, settle) {
  const fingers = new Map();
  let travelled = 0;
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  frame.onpointerdown = (event) => (event.isPrimary && (fingers.clear(), (travelled = 0)), fingers.set(event.pointerId, event));
  frame.onpointermove = (event) => {
    const last = fingers.get(event.pointerId);
    if (!last || !event.buttons) return;
    travelled += apart(event, last);
    if (travelled < 6) return;
    frame.setPointerCapture(event.pointerId);
    const other = [...fingers.values()].find((finger) => finger !== last);
    const [across, down] = [(last.clientX - event.clientX) / frame.clientWidth, (last.clientY - event.clientY) / frame.clientHeight];
    move(across / fingers.size, down / fingers.size, other ? (apart(event, other) || 1) / (apart(last, other) || 1) : 1);
    fingers.set(event.pointerId, event);
  };
  frame.onpointerup = frame.onpointercancel = (event) => fingers.delete(event.pointerId) && travelled >= 6 && settle();
  frame.onclick = ({ clientX, clientY, detail }) => travelled < 6 && detail < 2 && pickAt(frame, clientX, clientY, 22);
  frame.onkeydown = (event) => {
    const { left, top, width, height } = frame.getBoundingClientRect();
    if (event.key === "Enter") return pickAt(frame, left + width / 2, top + height / 2, Infinity);
    const [, , across, down, times] = MOVES.find(([, key]) => key === event.key.replace("=", "+")) ?? [];
    if (!times || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(across / 10, down / 10, times);
    settle();
  };
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    move(0, 0, Math.exp(-event.deltaY / (event.deltaMode ? 15 : 300)));
    settle();
  }, { passive: false });
}

// The sight that has all of some points in its frame.
function sightOf(points) {
  const [xs, ys] = ["x", "y"].map((axis) => points.map((point) => point[axis]));
  const [[left, right], [top, bottom]] = [xs, ys].map((own) => [Math.min(...own), Math.max(...own)]);
  return { x: (left + right) / 2, y: (top + bottom) / 2, zoom: Math.min(Math.sqrt(mapped.length) / 8, 0.75 / Math.max(right - left, bottom - top, 1e-3)) };
}

function mapView(state) {
  mapped = words.slice(0, data.places.length / 2).map((word, row) => ({ row, word, x: data.places[2 * row] / 1e4, y: data.places[2 * row + 1] / 1e4 }));
  const word = wordFor(state.word);
  const row = rowOf.get(word);
  const own = mapped[row];
  const near = row === undefined ? [] : nearest(row, 10, mapped.length).map((n) => ({ ...n, ...mapped[n.row] }));
  const within = (value, low, high) => Math.min(Math.max(value, low), high);
  const bounded = ({ x, y, zoom }) => ({ x: within(x, 0, 1), y: within(y, 0, 1), zoom: within(zoom, 0.5, 60) });
  const [x, y, zoom] = (state.at ?? "").split("_").map(Number);
  let sight = [x, y, zoom].every(Number.isFinite) ? bounded({ x, y, zoom })
    : near.length && mapped.length > 100 ? sightOf([own, ...near].filter(Boolean)) : WHOLE_MAP;

  const frame = make("div", { id: "map", role: "application", tabindex: 0, "aria-label": "Map. The arrow keys move it, plus and minus zoom, and Enter marks the word nearest the middle." });
  const middle = make("div", { id: "middle" });
  const listing = (title, points) => [make("h3", {}, title), table(title, [
    { title: "Word", cell: (point) => wordLink(point.word, "map") },
    row !== undefined && { title: ["Similarity to ", isolated(word)], kind: "number", cell: (point) => fixed(cosine(row, point.row)) },
  ], points)];
  const draw = () => refill(frame, mapFigure(sight, own, near));
  const listMiddle = () => {
    const distance = (point) => Math.hypot(point.x - sight.x, point.y - sight.y);
    refill(middle, listing("Drawn nearest the middle", mapped.filter((point) => point !== own).sort((a, b) => distance(a) - distance(b)).slice(0, 10)));
  };
  const move = (across, down, times) => {
    sight = bounded({ x: sight.x + across / sight.zoom, y: sight.y + down / sight.zoom, zoom: sight.zoom * times });
    draw();
  };
  let saving;
  const settle = () => {
    listMiddle();
    clearTimeout(saving); // Safari refuses an address that changes many times a second
    const at = [sight.x, sight.y, sight.zoom].map((value) => value.toFixed(3)).join("_");
    saving = setTimeout(() => frame.isConnected && history.replaceState(history.state, "", addressOf({ ...state, at })), 150);
  };
  steerable(frame, move, settle);
  draw();
  listMiddle();

  const [few, kept] = data.faithfulness;
  const share = mapped.length < model.total ? `the ${whole(mapped.length)} ${counts ? "most frequent" : "first"} of ${whole(model.total)} words` : `all ${counted(mapped.length, "word")}`;
  const limits = `It flattens ${counted(model.dim, "dimension")} to two, by t-SNE, so words that lie close may be unrelated. Directions and long distances mean nothing.`
    + (few ? ` Of the ${few} words drawn nearest to a word, ${fixed(kept, 1)} on average are among its ${few} most similar on the map.` : "");
  return [
    heading("Map"),
    make("p", { class: "from" }, `From ${modelTexts()}. It has ${share}, and names those that there is room for.`),
    make("p", { id: "limits" }, `The map is for browsing, and is no evidence. ${limits}`),
    make("p", { id: "marked" }, row === undefined ? state.word && [quoted(state.word), data.live ? " is not among the mapped words." : " has no vector here, so nothing is marked."]
      : [wordLink(word), own ? " is underlined, and lines join it to the mapped words that are most similar, in bold." : " is not frequent enough to be on the map. The mapped words that are most similar to it are in bold."]),
    controls(
      MOVES.map(([label, , across, down, times]) => make("button", { onclick: () => (move(across / 5, down / 5, times), settle()) }, label)),
      make("button", { onclick: () => ((sight = WHOLE_MAP), draw(), settle()) }, "Whole map")),
    frame,
    make("p", { class: "note unprinted" }, "Drag it or use the arrow keys. Zoom by pinching, with + and −, or with Ctrl and the wheel. Click a word to mark it, or press Enter for the one nearest the middle."),
    controls(svgButton("map", () => frame.firstChild, `A map of words${own ? ` around “${word}”` : ""}`, `${own ? "It is underlined, and lines join it to the most similar of the mapped words. " : ""}From ${modelTexts()}: ${share}. ${limits}`)),
    make("div", { class: "pair" }, middle, near.length > 0 && make("div", {}, listing("Truly most similar, of the mapped", near))),
    row !== undefined && terms(["Similarity", "the cosine of two words’ vectors, from −1 to 1. Near 0 they are unrelated, wherever they are drawn."]),
  ];
}

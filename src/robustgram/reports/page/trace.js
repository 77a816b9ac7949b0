// A word through the groups: its similarities with their intervals, its rate and its neighbours.
const DASHES = [null, "7 4", "2 3", "9 3 2 3"];

// The runs of neighbouring groups that have a figure. A line is never drawn across a gap.
function stretches(points) {
  const runs = [[]];
  for (const point of points) point.similarity == null ? runs.push([]) : runs.at(-1).push(point);
  return runs.filter((run) => run.length);
}

function seriesShapes(points, number, x, y, connected, r = 3.5) {
  const through = (run, name) => run.map((point) => `${x(point)},${y(point[name] ?? point.similarity)}`);
  const marker = (p) => (number % 2
    ? shape("rect", { x: x(p) - r, y: y(p.similarity) - r, width: 2 * r, height: 2 * r })
    : shape("circle", { cx: x(p), cy: y(p.similarity), r }));
  return inked(`series-${number}`, stretches(points).map((run) => [
    connected && run.length > 1 ? [
      shape("polygon", { points: [...through(run, "low"), ...through(run, "high").reverse()].join(" "), opacity: 0.13 }),
      shape("polyline", { points: through(run, "similarity").join(" "), fill: "none", stroke: "currentColor", "stroke-width": 2, "stroke-dasharray": DASHES[number] }),
    ] : run.map((p) => stroke(x(p), y(p.low ?? p.similarity), x(p), y(p.high ?? p.similarity))),
    run.map(marker),
    connected && ["usual_low", "usual_high"].map((name) => run.length > 1 && run.every((p) => p[name] != null)
      && shape("polyline", { points: through(run, name).join(" "), fill: "none", stroke: "currentColor", "stroke-dasharray": "1 4", "stroke-linecap": "round" })),
  ]));
}

// Numbers lie on a scale and are joined by lines. Mere names are evenly spaced, and are not.
function horizontalScale(groups, left, right) {
  const numeric = groups.every((group, at) => typeof group === "number" && (!at || group > groups[at - 1]));
  const values = numeric ? groups : groups.map((_, at) => at);
  const least = values.slice(1).reduce((gap, value, at) => Math.min(gap, value - values[at]), values.at(-1) - values[0] || 1);
  const slot = ((right - left) * least) / (values.at(-1) - values[0] + least);
  const places = new Map(groups.map((group, at) => [group, +(left + slot * (0.5 + (values[at] - values[0]) / least)).toFixed(1)]));
  return { numeric, slot, x: ({ group }) => places.get(group) };
}

// For a pointer, a strip over each group that leads to its passages. The table has the same links.
const hitAreas = (points, { x, slot }, top, bottom, leadsTo) => points.filter((point) => point.count).map((point) => {
  const [told, state] = leadsTo(point);
  return shape("rect", { class: "hit", x: x(point) - slot / 2, y: top, width: slot, height: bottom - top, onclick: () => go(state) }, shape("title", {}, `${told}. Click for the passages.`));
});

function groupLabels(groups, spans, { x, numeric }, top, width) {
  const names = groups.map((group, at) => clipped(spans[at] ?? groupName(group ?? ""), 24));
  const widest = Math.max(...names.map((name) => textWidth(name))) + 10;
  const upright = !numeric && widest * groups.length > width - 60;
  let taken = -Infinity;
  const labels = groups.map((group, at) => {
    const middle = upright ? x({ group }) : Math.min(x({ group }), width - widest / 2 + 4);
    if (middle - taken < (upright ? 14 : widest)) return null;
    taken = middle;
    return lettering(0, 0, names[at], upright
      ? { "text-anchor": "end", transform: `translate(${middle + 4} ${top + 6}) rotate(-90)` }
      : { "text-anchor": "middle", transform: `translate(${middle} ${top + 17})` });
  });
  return [inked("soft", labels), top + (upright ? widest : 22)];
}

function traceFigure(word, firsts, series) {
  const width = figureWidth();
  const [left, right] = [54, width - 8];
  const groups = firsts.map((point) => point.group);
  const scale = horizontalScale(groups, left, right);
  const title = (top, text) => inked("ink", lettering(4, top, text, { "font-weight": "bold" }));
  const parts = [];
  let top = 14;
  if (series.length) {
    parts.push(title(top, `How much “${clipped(word, 20)}” is used like`));
    let start = left;
    top += 20;
    series.forEach(([name], number) => {
      const text = clipped(name, width < 500 ? 26 : 60);
      if (start > left && start + 34 + textWidth(text) > right) [start, top] = [left, top + 18];
      const sample = [start, start + 26].map((group) => ({ group, similarity: 0 }));
      parts.push(seriesShapes(scale.numeric ? sample : sample.slice(1), number, (p) => p.group, () => top - 4, true));
      parts.push(inked(`series-${number}`, lettering(start + 34, top, text)));
      start += 58 + textWidth(text);
    });
    const values = series.flatMap(([, points]) => points.flatMap((p) => [p.similarity, p.low, p.high, p.usual_low, p.usual_high])).filter((value) => value != null);
    const [y, grid] = verticalScale([0, ...values], 7, { left, right, top: top + 16, bottom: top + 266 });
    const shift = (number) => (scale.numeric ? 0 : (number - (series.length - 1) / 2) * Math.min(12, scale.slot / 5));
    parts.push(grid, series.map(([, points], number) => seriesShapes(points, number, (p) => scale.x(p) + shift(number), y, scale.numeric)));
    top += 296;
  }
  const bottom = top + (series.length ? 84 : 130);
  const [y, grid] = verticalScale([0, ...firsts.map((point) => point.rate ?? 0)], 2, { left, right, top: top + 16, bottom });
  const thickness = Math.min(0.7 * scale.slot, 40);
  const bars = firsts.map((p) => shape("rect", { x: scale.x(p) - thickness / 2, width: thickness, y: y(p.rate ?? 0), height: bottom - y(p.rate ?? 0), opacity: 0.75 }));
  const [labels, end] = groupLabels(groups, firsts.map((point) => point.span), scale, bottom, width);
  parts.push(title(top, "Uses in a million words"), grid, inked("soft", bars, lettering((left + right) / 2, end + 14, clipped(groupTitle(), 60), { "text-anchor": "middle" })), labels);
  const quoting = data.live ? firsts : firsts.filter((p) => quotesOf(word).some((row) => row.span === p.span));
  parts.push(hitAreas(quoting, scale, series.length ? 50 : top + 10, bottom, (p) => [`${p.span}: ${counted(p.count, "use")}`, { view: "passages", word, span: p.span }]));
  return figure(`“${word}” through the groups. The table that follows has the same figures.`, width, end + 22, parts);
}

function traceSection(word, result) {
  const points = result.byWord.get(word);
  const byGroup = [...grouped(points, (point) => point.group).values()];
  const others = [...grouped(points.filter((point) => point.against != null), (point) => point.against)];
  const series = others.filter(([, own]) => own.some((point) => point.similarity != null));
  const drawing = traceFigure(word, byGroup.map(([first]) => first), series.slice(0, DASHES.length));
  const unheld = grouping?.controls.length > 0 ? ` Unlike the comparison, it does not hold ${grouping.controls.join(" and ")} fixed.` : "";
  const from = `From ${textsOf(result)}.${unheld}`;
  const picked = grouping?.picked_against && series.length > 0
    ? " Each word that it is measured against was picked for being near it on one side of the comparison, which flatters the contrast." : "";
  const bands = series.length > 0 && "where the similarity in another such sample of documents would lie, 95 times in 100";
  const usual = points.some((p) => p.usual_low != null) ? " About nine in ten words of like frequency stay within any dotted lines." : "";
  const drift = grouping?.drift === "remove" ? " What all words share in a group is taken out." : "";
  const columns = [
    { title: groupTitle(), kind: "name", cell: ([p]) => isolated(p.span ?? groupName(p.group)) },
    { title: "Uses", kind: "number", cell: ([p]) => (p.count ? passagesLink(word, { span: p.span }, whole(p.count), `Passages of the ${whole(p.count)} uses in ${p.span}`) : "0") },
    ...(points.some((p) => p.repeats) ? [{ title: "More in repeated text", kind: "number", cell: ([p]) => whole(p.repeats ?? 0) }] : []),
    { title: "In a million", kind: "number", cell: ([p]) => (p.rate >= 10 ? whole(Math.round(p.rate)) : fixed(p.rate, 1)) },
    { title: "Documents", kind: "number", cell: ([p]) => whole(p.documents) },
    ...series.map(([name]) => ({
      title: ["Similarity to ", isolated(name)], kind: "number",
      cell: (own) => own.filter((p) => p.against === name).map((p) => withInterval(p.similarity, p)),
    })),
    { title: "Neighbours there", kind: "list", cell: ([p]) => [neighbourLinks(p.neighbours, p.firm, word, grouping?.by && p.span), p.note && make("small", {}, p.note)] },
  ];
  const rows = table("The word in each group", columns, byGroup);
  if (byGroup.length === 1 && grouping) return section("trace", "Its neighbours", from, rows, note(FIRM));
  const title = `“${word}” ${grouping ? `by ${grouping.by}` : "through the groups"}`;
  const gaps = series.some(([, own]) => own.some((p) => p.count && p.similarity == null)) ? ` A gap has too few uses, or has them from too few ${grouping?.cluster ? `values of ${grouping.cluster}` : "documents"}.` : "";
  const scale = "A line is the cosine of the word’s mean context with the other word’s vector: 1 is the same company, and 0 unrelated.";
  const caption = bands ? `A band or bar shows ${bands}.${usual}${gaps}${drift}${picked}` : "";
  return make("section", { class: "trace", "aria-label": title },
    drawing,
    make("p", { class: "from" }, `${caption} ${from}`),
    series.length > DASHES.length && note(`The figure has the first ${DASHES.length} of the table’s ${series.length} similarities.`),
    folding(`The figures and neighbours of ${byGroup.length > 1 ? `all ${whole(byGroup.length)} groups` : "the group"}`, rows),
    terms(
      bands && ["Similarity", `how like the other word’s company this word’s is in that group. Its company is the words around it. ${scale}`],
      ["Neighbours there", `the words that best fit its surroundings in that group alone. From few uses they are partly luck. ${points[0].firm ? FIRM : ""}`],
      ["Uses", "the word’s uses in the group. Text that repeats earlier text is counted only once, so a list of all passages may be longer."],
      ["Documents", "those of the group that have the word."],
      grouping?.cluster && ["Cluster", `all the documents of one ${grouping.cluster}. They count as one witness, so many uses by two of them are too few to give an interval.`]),
    controls(
      csvButton(`${word} by group`, ["word", "group", "count", "rate", "documents", "against", "similarity", "low", "high", "neighbours", "note", "span", "usual_low", "usual_high", "trend", "trend_p", "firm"], points, textsOf(result), `${title}.${drift}${picked}`),
      svgButton(`${word} by group`, () => drawing, title, `${bands ? scale : ""} ${caption} The bars below give the word’s rate. ${from}`)));
}

// A list of the words that have some result, for a reader whose word has none.
function onlyFor(results, what) {
  const listed = [...new Set(results.flatMap((result) => [...result.byWord.keys()]))];
  return [
    folding(`${what} ${counted(listed.length, "other word")}`, paragraph(wordLinks(listed.slice(0, 300)), listed.length > 300 && ` and ${whole(listed.length - 300)} more`)),
    results.map(cutOf),
  ];
}

function traceSections(word) {
  const own = data.trace.filter((result) => result.byWord.has(word));
  if (own.length || !data.trace.length) return own.map((result) => traceSection(word, result));
  if (grouping) return null; // every word that could be tested has one
  return section("trace", "Through the groups", null,
    paragraph("This word was not followed through the groups. The page’s author can add it."), onlyFor(data.trace, "The page follows"));
}

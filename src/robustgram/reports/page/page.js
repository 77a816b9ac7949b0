// Show the view that the address names.
const VIEWS = new Map([
  ["word", ["Word", wordView]],
  comparison && ["differences", ["Differences", differencesView]],
  ["map", ["Map", mapView]],
  ["about", ["About", aboutView]],
].filter(Boolean));
let shown = {};

// `chosen` is false for Back and Forward, where the browser restores the scrolling itself.
function showState(chosen) {
  const state = currentState();
  if (!VIEWS.has(state.view)) state.view = "word";
  const [name, view] = VIEWS.get(state.view);
  const [before, focused] = [shown, document.activeElement?.id];
  shown = state;
  if (state.view === "differences" && before.view === "differences") {
    updateDifferences(state);
    return focused && document.getElementById(focused)?.focus({ preventScroll: true });
  }
  refill(find("main"), view(state));
  refill(find("nav"), [...VIEWS].map(([key, [label]]) => link({ view: key, word: state.word }, { "aria-current": key === state.view && "page" }, label)));
  document.title = `${state.view === "word" ? state.word : name} · ${pageTitle}`;
  if (!before.view) return;
  find("#query").value = state.view === "word" && !wordFor(state.word) ? state.word : "";
  const row = state.page && find("tr[aria-current] a");
  const staying = state.view === "map" && before.view === "map";
  (row || (staying && focused === "map" ? find("#map") : find("#heading"))).focus({ preventScroll: true });
  if (!chosen) return;
  if (row) row.scrollIntoView({ block: "center" });
  else if (staying) find("#map").scrollIntoView({ block: "nearest" });
  else if (find("#bar").getBoundingClientRect().top < 0 || find("#heading").getBoundingClientRect().bottom > innerHeight - 100) find("#bar").scrollIntoView();
}

// Figures are drawn for the width at hand, so that their letters keep their size.
let drawnWidth = figureWidth();
addEventListener("resize", () => {
  if (Math.abs(figureWidth() - drawnWidth) < 40 || !find("main svg") || matchMedia("print").matches) return;
  drawnWidth = figureWidth();
  const hadFocus = find("main").contains(document.activeElement);
  refill(find("main"), VIEWS.get(shown.view)[1](currentState()));
  if (hadFocus) find("#heading").focus({ preventScroll: true });
});
addEventListener("popstate", () => showState(false));

// Paper cannot be unfolded, so folded tables are printed in full.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")].filter((each) => each.querySelector("table"));
  for (const each of closed) each.open = true;
  addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)), { once: true });
});

refill(find("h1"), isolated(pageTitle));
refill(find("#preface"), preface());
refill(find("footer"), footer());
showState(false);

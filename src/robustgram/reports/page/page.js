// Show the view that the address names.
const VIEWS = new Map([
  data.live && ["texts", ["Texts", overviewView]],
  ["word", ["Word", wordView]],
  ["passages", [null, passagesView]],
  (comparison || data.live) && ["differences", ["Differences", differencesView]],
  ["map", ["Map", mapView]],
  data.live ? ["send", ["Send", sendView]] : ["about", ["About", aboutView]],
].filter(Boolean));
let shown = {};
let wanted; // the last state that was asked for, which may still be on its way
let lastRanking = {}; // its order, filters and page, which the tab comes back to

const focusable = () => [...document.querySelectorAll("main :is(a, button, summary, input, select, [tabindex])")];

function drawView(state) {
  const notices = (data.notices ?? []).map((notice) => note(notice));
  refill(find("main"), VIEWS.get(state.view)[1](state), notices.length > 0 && section("notices", "Bear in mind", null, notices), commandsOf(data.commands));
  refill(find("footer"), (!data.live || data.trace.length > 0 || comparison) && footer());
}

function drawTabs(state) {
  const tabs = [...VIEWS].filter(([, [label]]) => label).map(([key, [label]]) => link(
    { ...(key === "differences" && lastRanking), view: key, word: state.word },
    { "aria-current": key === state.view.replace("passages", "word") && "page" }, label));
  refill(find("nav"), tabs);
}

// Get what a view needs. If that fails, the view before it stays, under the message.
async function loaded(state) {
  if (data.live) [showQuestion(state), showError(), drawTabs(state)];
  find("main").setAttribute("aria-busy", "true");
  try {
    const adopting = await source.load(state);
    if (wanted === state) adopting?.();
    return wanted === state;
  } catch (error) {
    const phrase = state.view === "word" && /\S\s+\S/.test(state.word);
    if (wanted === state) showError([error.message, phrase && [" ", link({ view: "passages", word: state.word }, {}, "Find it as a phrase.")]]);
    return false;
  } finally {
    if (wanted === state) find("main").removeAttribute("aria-busy");
  }
}

// `chosen` is false for Back and Forward, where the browser restores the scrolling itself.
async function showState(chosen) {
  const state = (wanted = currentState());
  if (!VIEWS.has(state.view)) state.view = "word";
  if (!state.word && ["word", "passages"].includes(state.view)) state.view = "texts";
  const [focused, ranking] = [document.activeElement?.id, comparison];
  if (!(await loaded(state))) return;
  const before = shown;
  shown = state;
  if (state.view === "differences") lastRanking = Object.fromEntries(["sort", "filter", "least", "show", "side", "page"].map((name) => [name, state[name]]));
  if (state.view === "differences" && before.view === "differences" && comparison === ranking) updateDifferences(state);
  else drawView(state);
  drawTabs(state);
  document.title = `${VIEWS.get(state.view)[0]?.replace("Word", () => state.word) ?? state.word} · ${pageTitle()}`;
  if (!before.view) return;
  find("#query").value = state.view === "word" && !wordFor(state.word) ? state.word : "";
  const staying = state.view === before.view && (state.view !== "word" || focused === "ask") && focused !== "query";
  const row = state.view === "differences" && !staying && state.page && find("tr[aria-current] a");
  const left = !chosen && focusable()[history.state?.focus];
  (left || (staying && focused && document.getElementById(focused)) || row || find("#heading")).focus({ preventScroll: true });
  if (!chosen) return;
  if (row) row.scrollIntoView({ block: "center" });
  else if (staying) find("#map")?.scrollIntoView({ block: "nearest" });
  else if (find("#bar").getBoundingClientRect().top < 0 || find("#heading").getBoundingClientRect().bottom > innerHeight - 100) find("#bar").scrollIntoView();
}

// Figures are drawn for the width at hand, so that their letters keep their size.
let drawnWidth = figureWidth();
addEventListener("resize", () => {
  const typing = find("main").contains(document.activeElement) && document.activeElement.matches("input");
  if (Math.abs(figureWidth() - drawnWidth) < 40 || !find("main svg") || typing || matchMedia("print").matches) return;
  drawnWidth = figureWidth();
  const hadFocus = find("main").contains(document.activeElement);
  drawView(Object.assign(shown, wanted === shown && currentState()));
  if (hadFocus) find("#heading").focus({ preventScroll: true });
});
addEventListener("popstate", () => showState(false));

// Paper cannot be unfolded, so all that is folded is printed in full.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("main details:not([open])")];
  for (const each of closed) each.open = true;
  addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)), { once: true });
});

async function start() {
  if (data.live) {
    [find("#live").hidden, find("#bar").hidden] = [false, true];
    overview = await ask("overview", "Opening the texts");
    find("#bar").hidden = false;
    ask("model", "Learning the words’ vectors", overview.question).then(({ model }) => adopt({ model }), (error) => showError(error.message));
  }
  refill(find("h1"), isolated(pageTitle()));
  refill(find("#preface"), !data.live && preface());
  await showState(false);
}

start().catch((error) => showError(error.message));

// @ts-check
// Where the views of `explore` get their data: each asks the server for what it shows.

/**
 * An entry of a typed list, such as "liberty, free trade". Only commas separate entries, since an
 * entry may be a phrase. A comma in a pattern's square brackets does not.
 */
const LIST_ENTRY = /(?:\[[^\s\]]+\]|[^,])+/g;

/**
 * What the server has read. It is asked for before any view is shown.
 * @type {Answer<"overview">}
 */
let overview;

/**
 * The answers that `loadRanking` has met before, by which it tells a new ranking from a cached one.
 * @type {WeakSet<Answer<"ranking">>}
 */
const knownRankings = new WeakSet();

/**
 * Some of the address's parameters, as the server takes them. Empty ones are left out.
 * @param {State} state
 * @param {string[]} names
 */
function requestParameters(state, names) {
  /** @type {Record<string, string | string[]>} */
  const parameters = {};
  for (const name of names) {
    const value = state[name];
    if (!value) continue;
    if (MEASURE_PARAMETERS.includes(name)) {
      const entries = value.match(LIST_ENTRY) ?? [];
      parameters[name] = entries.map((entry) => entry.trim()).filter((entry) => entry !== "");
    } else {
      parameters[name] = value;
    }
  }
  return parameters;
}

/** @param {State} state */
function loadWord(state) {
  const names = ["word", ...GROUPING_PARAMETERS, ...MEASURE_PARAMETERS];
  return askCached("word", `Tracing “${state.word}”`, requestParameters(state, names));
}

/**
 * Get the ranking. A new ranking makes the kept answers on words stale, since the server now gives
 * each word its rank and a q that allows for all the others.
 * @param {State} state
 */
async function loadRanking(state) {
  const parameters = requestParameters(state, GROUPING_PARAMETERS);
  const ranking = await askCached("ranking", "Ranking all words", parameters);
  if (!knownRankings.has(ranking)) {
    knownRankings.add(ranking);
    forgetAnswers("word");
  }
  return ranking;
}

/** @param {State} state */
async function loadPassages(state) {
  const word = state.kind ? `${state.word}:${state.kind}` : state.word;
  const names = [...GROUPING_PARAMETERS, "near", "span", "page"];
  const parameters = { ...requestParameters(state, names), word };
  const listing = await askCached("passages", `Finding “${word}”`, parameters);
  return { listing, commands: listing.commands, notices: listing.notices };
}

/** @param {State} state */
async function loadGroups(state) {
  const parameters = requestParameters(state, GROUPING_PARAMETERS);
  const answer = await askCached("groups", "Counting the groups", parameters);
  return { ...answer, commands: overview.commands };
}

/**
 * The parts of the page's data that a view shows.
 * @param {State} state
 * @returns {Promise<DataUpdate>}
 */
function askForView(state) {
  switch (state.view) {
    case "word":
      return loadWord(state);
    case "differences":
      return loadRanking(state);
    case "map":
      return askCached("map", "Drawing the map");
    case "passages":
      return loadPassages(state);
    default:
      return loadGroups(state);
  }
}

/** @type {DataSource} */
const serverSource = {
  async loadView(state) {
    const answer = await askForView(state);
    // The last view's results must go, also where this view has none to put in their place.
    const noResults = { comparison: [], trace: [], concordance: [], listing: undefined };
    return { ...noResults, forms: [], commands: [], ...answer };
  },

  loadSenses(word, state) {
    const parameters = { ...requestParameters(state, GROUPING_PARAMETERS), word };
    return askCached("kinds", `Sorting the uses of “${word}”`, parameters);
  },
};

/** Get the overview, which every view needs, and have the model trained in the background. */
async function openStudy() {
  getElement("#live").hidden = false;
  getElement("#bar").hidden = true;
  overview = await ask("overview", "Opening the texts");
  getElement("#bar").hidden = false;

  const training = ask("model", "Learning the words’ vectors", overview.question);
  training.then(({ model }) => updateData({ model })).catch((error) => showError(error.message));
}

// @ts-check
// The page's two sources of data: its own file, and the server of `explore`. Each fills `data` with
// what a view needs, and the views then read only that.

/**
 * Add a word's packed trace and passages to the results. See reports/packing.py.
 * @param {string} word
 */
function unpack(word) {
  const { texts, traces, passages } = data.packed;
  if (!Object.hasOwn(traces, word) || data.trace[0].byWord.has(word)) return;
  const [numbers, ...groups] = traces[word];
  /** @type {(string | undefined)[]} */
  const against = numbers.length ? numbers.map((/** @type {number} */ at) => texts[at]) : [undefined];
  data.trace[0].byWord.set(word, groups.flatMap((/** @type {any} */ cells, /** @type {number} */ at) => {
    const [count = 0, rate = 0, documents = 0, note, near = [], ...figures] = cells || [];
    const { group, span } = grouping.groups[at];
    const neighbours = near.map((/** @type {number} */ number) => texts[number < 0 ? ~number : number]);
    const firm = neighbours.filter((/** @type {string} */ _, /** @type {number} */ place) => near[place] >= 0);
    return against.map((other, line) => {
      const [similarity, low, high, usual_low, usual_high] = (figures[line] ?? []).map((/** @type {number | null} */ value) => (value == null ? undefined : value / 100));
      const note_ = count ? texts[note] || undefined : "no uses";
      return { word, group, span, count, rate, documents, note: note_, neighbours, firm, against: other, similarity, low, high, usual_low, usual_high };
    });
  }));
  for (const [at, file, line, left, match, right] of Object.hasOwn(passages, word) ? passages[word] : []) {
    const { group, span } = grouping.groups[at];
    data.concordance[0].rows.push({ word, group, span, file: texts[file], line, left, match, right, sides: true });
  }
}

const fromFile = {
  /** @param {State} state */
  async load(state) {
    const word = wordFor(state.word);
    if (word !== undefined && data.packed) unpack(word);
  },
  /**
   * @param {string} word
   * @returns {Promise<Sorted | undefined>}
   */
  kinds: async (word) => (Object.hasOwn(data.kinds, word) ? { kinds: data.kinds[word] } : undefined),
};

// The server

const token = new URLSearchParams(location.search).get("token");

/**
 * @param {string} path
 * @param {string} method
 * @param {object} [body]
 * @returns {Promise<JobState>}
 */
async function request(path, method, body) {
  const reply = await fetch(path, { method, headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify(body) }).catch(() => null);
  if (!reply) return { done: true, error: "robustgram does not answer. If it was ended, run it again, and open the new address." };
  return reply.headers.get("content-type")?.includes("json") ? reply.json() : { done: true, error: await reply.text() };
}

/**
 * Ask the server. Work that takes a while gets a line with its progress, and a button to cancel it.
 * @param {string} question
 * @param {string} label
 * @param {object} given
 * @returns {Promise<any>}
 */
async function ask(question, label, given = {}) {
  let state = await request(`ask/${question}`, "POST", given);
  const [path, bar, doing] = [`jobs/${state.job}`, make("progress", { "aria-label": label }), make("span", { class: "note" })];
  const cancel = make("button", { onclick: () => ((cancel.disabled = true), request(path, "DELETE")) }, "Cancel");
  const line = make("div", { class: "job", "data-question": question }, make("span", { role: "status" }, label), bar, cancel, doing);
  if (!state.done) find("#work").append(line);
  while (!state.done) {
    if (state.share == null) bar.removeAttribute("value");
    else bar.value = state.share;
    doing.textContent = clipped(state.doing ?? "", 90);
    state = await request(path, "GET");
  }
  line.remove();
  if (state.error) throw new Error(state.cancelled ? `Cancelled: ${label}` : state.error);
  return { ...state.result, notices: state.notices };
}

/** @type {Map<string, Promise<any>>} */
const answered = new Map();

/**
 * Like `ask`, but the last few answers are kept, so that Back is at once. A failure is not.
 * @param {string} question
 * @param {string} label
 * @param {object} given
 */
function askOnce(question, label, given = {}) {
  const key = `${question} ${JSON.stringify(given)}`;
  const answer = answered.get(key) ?? ask(question, label, given);
  answered.delete(key);
  answered.set(key, answer);
  answer.catch(() => answered.delete(key));
  for (const old of [...answered.keys()].slice(0, -60)) answered.delete(old);
  return answer;
}

/** @param {...string} questions */
function forget(...questions) {
  for (const key of answered.keys()) if (questions.includes(key.split(" ")[0])) answered.delete(key);
}

/**
 * The parts of an address that the server is asked.
 * @param {State} state
 * @param {...string} names
 */
function asked(state, ...names) {
  const lists = ["against", "towards", "away_from"];
  const given = names.filter((name) => state[name]);
  return Object.fromEntries(given.map((name) => [name, lists.includes(name) ? state[name]?.split(/[\s,]+/).filter(Boolean) : state[name]]));
}

const GROUPING = ["by", "step", "cluster", "control"];
const MEASURES = ["against", "towards", "away_from"];

const fromServer = {
  /**
   * It gives the function that puts the answer into `data`, which is called if it is still wanted.
   * @param {State} state
   */
  async load(state) {
    const { view, word } = state;
    const groups = asked(state, ...GROUPING);
    let answer = {};
    if (view === "word" && word) answer = await askOnce("word", `Following “${word}”`, asked(state, "word", ...GROUPING, ...MEASURES));
    else if (view === "differences") answer = await askOnce("ranking", "Ranking all words", groups).then((found) => (found.fresh ??= (forget("word"), true), found));
    else if (view === "map") answer = await askOnce("map", "Drawing the map");
    else if (view === "passages" && word) answer = await passagesFrom(state);
    else answer = { ...(await askOnce("groups", "Counting the groups", groups)), commands: overview.commands };
    return () => adopt({ comparison: [], trace: [], concordance: [], forms: [], commands: [], ...answer });
  },
  /**
   * @param {string} word
   * @param {State} state
   * @returns {Promise<Sorted | undefined>}
   */
  kinds: (word, state) => askOnce("kinds", `Sorting the uses of “${word}”`, { ...asked(state, "by", "step", "cluster"), word }),
};

/** @param {State} state */
async function passagesFrom(state) {
  const word = state.kind ? `${state.word}:${state.kind}` : state.word;
  const found = await askOnce("passages", `Finding “${word}”`, { ...asked(state, "by", "step", "near", "span", "page"), word });
  return { listing: found, commands: found.commands, notices: found.notices };
}

const source = data.live ? fromServer : fromFile;

// @ts-check
// Keep the page of `explore` in step with the server, whose notes another tab may have changed.

/**
 * What the server has read. It is asked for before any view is shown.
 * @type {Overview}
 */
let overview;

/**
 * The notes, and the state of the files. It is asked for again before every view.
 * @type {Status}
 */
let workStatus;

/** The question, as JSON, that the server was last told to open with. */
let keptQuestion = "";

/** Get the latest notes, and forget the answers that a change has made stale. */
async function refreshStatus() {
  await allEditsSaved();
  const previous = workStatus;
  const latest = await ask("status");
  if (latest.texts_revision !== previous?.texts_revision) {
    forgetAllAnswers();
    overview = await ask("overview");
  }
  if (latest.senses_revision !== previous?.senses_revision) forgetAnswersOnSenses();
  workStatus = latest;
  const { title, description, source } = latest;
  Object.assign(data, { title, description, source });
  drawAlerts();
}

/**
 * Have the server read the texts again in some way, and show the result.
 * @param {"reread" | "set_names" | "use_table" | "add_table"} name
 * @param {Asking} asking
 */
async function rereadTexts(name, asking = {}) {
  await ask(name, asking);
  await refreshStatus();
  const state = currentState();
  // If there was nothing to group by, there may be now.
  navigate({ ...state, ...(state.by ? {} : overview.question) }, { replace: true });
}

/** The warning that the files are no longer those that were read, or null if they are. */
function changedTextsAlert() {
  if (!workStatus.changes) return null;
  const text =
    `The texts have changed since they were read, with ${workStatus.changes}. All answers are ` +
    "about the texts as they were.";
  if (!overview.can_reread) {
    return caution(userText(text), " To bring the study up to date, make it again from the texts.");
  }
  const errors = html("div");
  const onclick = showingErrorsIn(errors, () => rereadTexts("reread"));
  const button = html("button", { id: "reread", onclick }, "Read the texts again");
  return [caution(userText(text), " ", button), errors];
}

/** Show what concerns every view, above the question. */
function drawAlerts() {
  const holder = getElement("#alerts");
  const shown = JSON.stringify([workStatus.changes, workStatus.alerts]);
  if (holder.dataset.shown === shown) return;
  holder.dataset.shown = shown;
  setContent(holder, changedTextsAlert(), noticeList(workStatus.alerts));
}

/**
 * Start the slow work that a question needs, and have its model described once that is ready.
 * @param {State} state
 */
function prepareInBackground(state) {
  const description = askCached("model", withQuestion("model", {}, state));
  description
    .then(({ model }) => {
      if (state !== requestedState) return;
      data.model = model;
      if (state === shownState) drawFooter();
      return askCached("prepare", withQuestion("prepare", {}, state));
    })
    .catch(() => {}); // a view that needs this work will say what went wrong
}

/**
 * Put the question of a state into the form and into `data`.
 * @param {State} state
 * @returns {Promise<Refusal | null>} Why the question cannot be answered, if it cannot
 */
async function loadQuestion(state) {
  await refreshStatus();
  if (state === requestedState) drawQuestionForm(state);
  const asking = withQuestion("groups", {}, state);
  const { grouping, refusal } = await askCached("groups", asking).then(
    (answer) => ({ grouping: answer.grouping, refusal: null }),
    (/** @type {Refusal} */ error) => ({ grouping: null, refusal: error }),
  );
  if (state !== requestedState) return refusal;

  if (state.where !== shownState?.where) data.model = /** @type {ModelInfo} */ ({});
  data.grouping = grouping;
  showRefusalInForm(refusal);
  if (refusal) return refusal;
  prepareInBackground(state);
  if (keptQuestion && keptQuestion !== JSON.stringify(asking)) {
    ask("keep_question", asking).catch(() => {}); // it only saves the reader some clicks tomorrow
  }
  keptQuestion = JSON.stringify(asking);
  return null;
}

/** Show the present view again if another tab has changed its senses or its texts. */
async function catchUpWithOtherTabs() {
  if (document.hidden || shownState !== requestedState || hasUnsavedTyping()) return;
  await allEditsSaved();
  /** @param {Status} status */
  const revisionsOf = (status) => JSON.stringify([status.texts_revision, status.senses_revision]);
  const before = revisionsOf(workStatus);
  await refreshStatus();
  const isTyping = document.activeElement instanceof HTMLInputElement;
  if (revisionsOf(workStatus) !== before && !isTyping) showCurrentState({ isNewVisit: false });
}

/** Get what every view needs, and write the opening question into the address. */
async function openWorkbench() {
  getElement("#bar").hidden = true;
  await refreshStatus();
  getElement("#bar").hidden = false;
  history.replaceState(history.state, "", addressOf(currentState()));
  document.addEventListener("visibilitychange", () => catchUpWithOtherTabs().catch(() => {}));
}

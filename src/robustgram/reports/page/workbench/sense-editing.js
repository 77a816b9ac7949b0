// @ts-check
// Edit a word's senses where they are read: name them, merge them, and move a passage from one to
// another. A sense is one or more clusters, and is known here by their numbers, which no renaming
// changes.

const MAX_SENSE_NAME_LENGTH = 60;
const MAX_BUTTON_LENGTH = 18;

const EDITING_HELP =
  "Type a name on a card, and it is saved at once. Cards that get the same name are merged. To " +
  "move a passage to another sense, click that sense’s button under it.";

/** Whether a button of the mouse, or a finger, is down. */
let isPointerDown = false;
addEventListener("pointerdown", () => (isPointerDown = true), true);
addEventListener("pointerup", () => (isPointerDown = false), true);
addEventListener("pointercancel", () => (isPointerDown = false), true);

/** Wait for any click to end. If its button were drawn anew meanwhile, the click would be lost. */
async function endOfClick() {
  while (isPointerDown) await new Promise((resolve) => setTimeout(resolve, 30));
}

/**
 * Send an edit of a word's senses, for the question that was on the screen when it was drawn.
 * @param {"rename" | "move" | "forget_senses"} name
 * @param {Asking} asking
 * @param {State} state
 */
async function editSenses(name, asking, state) {
  try {
    return await ask(name, withQuestion(name, asking, state));
  } finally {
    forgetAnswersOnSenses();
  }
}

/**
 * @param {string} word
 * @param {Passage} passage
 * @param {number} from The cluster that the passage is in
 * @param {number} to
 */
function movePassage(word, passage, from, to) {
  const asking = { word, use: passage.use, old: String(from), new: String(to) };
  const state = currentState();
  return queueEdit(() => editSenses("move", asking, state));
}

/**
 * A button for each other sense, which moves a passage there.
 * @param {Passage} passage
 * @param {SenseCluster[]} senses
 * @param {(sense: SenseCluster) => string} textOf
 * @param {(cluster: number) => Promise<void>} moveTo
 */
function moveButtons(passage, senses, textOf, moveTo) {
  const errors = html("div");
  const otherSenses = senses.filter((sense) => !sense.clusters.includes(Number(passage.cluster)));
  const buttons = otherSenses.map((sense) => {
    const onclick = showingErrorsIn(errors, () => moveTo(sense.clusters[0]));
    const label = `Move to ${senseTitle(sense)}`;
    const attributes = { class: "move", title: label, "aria-label": label, onclick };
    return html("button", attributes, userText(textOf(sense)));
  });
  if (buttons.length === 0) return null;
  return [html("div", { class: "moves unprinted" }, "Move to: ", buttons), errors];
}

/**
 * The line that says where a passage was moved, with the button that undoes that.
 * @param {SenseCluster | undefined} sense
 * @param {() => Promise<void>} undo
 */
function movedLine(sense, undo) {
  const errors = html("div");
  const button = html("button", { class: "undo", onclick: showingErrorsIn(errors, undo) }, "Undo");
  const name = sense ? inQuotes(senseTitle(sense)) : "another sense";
  return [html("div", { class: "moves moved" }, "Moved to ", name, ". ", button), errors];
}

/**
 * A passage in the list of one sense. When it is moved, it stays in its place until the list is
 * next drawn, so that the move can be undone there.
 * @param {string} word
 * @param {Passage} passage
 * @param {HTMLElement} quotation
 * @param {SenseCluster[]} senses
 */
function movablePassage(word, passage, quotation, senses) {
  const home = Number(passage.cluster);
  const actions = html("div", { role: "status" });

  /** @param {number} cluster Where the passage is now */
  function drawActions(cluster) {
    /** @param {number} target */
    async function moveTo(target) {
      await movePassage(word, passage, cluster, target);
      drawActions(target);
      actions.querySelector("button")?.focus();
    }

    if (cluster === home) {
      setContent(actions, moveButtons(passage, senses, senseTitle, moveTo));
    } else {
      setContent(
        actions,
        movedLine(senseWithCluster(senses, cluster), () => moveTo(home)),
      );
    }
  }

  drawActions(home);
  return html("div", { class: "movable" }, quotation, actions);
}

/** The editing of the cards in a word's view. After each edit, the cards are drawn anew. */
class SenseEditor {
  element = html("div");
  state = currentState();
  keysTyped = 0;

  /** What the last action did, which is shown above the cards. */
  report = /** @type {Content} */ (null);

  /**
   * @param {string} word
   * @param {Senses} answer
   */
  constructor(word, answer) {
    this.word = word;
    this.answer = answer;
    this.draw();
  }

  draw() {
    const { word, answer } = this;
    const report = html("div", { id: "sense-report", role: "status" }, this.report);
    const content = answer.refusal
      ? [report, paragraph(userText(answer.refusal))]
      : [
          html("p", { class: "note unprinted" }, EDITING_HELP),
          report,
          sensesContent(word, answer, this),
          this.movedPassages(),
        ];
    setContentKeepingFocus(this.element, [
      content,
      this.otherActions(),
      commandList(answer.commands),
    ]);
  }

  /** Draw the cards as the server now has them, unless that would take away what is being typed. */
  async refresh() {
    const { keysTyped, word, state } = this;
    await allEditsSaved();
    const answer = await askCached("senses", withQuestion("senses", { word }, state));
    await endOfClick();
    if (keysTyped !== this.keysTyped || hasUnsavedTyping()) return;
    this.answer = answer;
    this.draw();
  }

  /**
   * @param {SenseCluster} sense
   * @param {string} old
   * @param {string} name With no name, each of the sense's clusters gets its number again
   */
  rename({ clusters }, old, name) {
    const { word, answer, state } = this;
    const asking = { word, clusters: clusters.join("\n"), old, new: name, layout: answer.layout };
    return editSenses("rename", asking, state);
  }

  /**
   * The field for a sense's name, and the links and buttons that go with it.
   * @param {SenseCluster} sense
   */
  cardControls(sense) {
    const [firstCluster] = sense.clusters;
    const isUnnamed = sense.kind === String(firstCluster + 1) && sense.clusters.length === 1;
    const input = textField({
      id: `sense-name-${firstCluster}`,
      class: "sense-name",
      value: isUnnamed ? "" : sense.kind,
      placeholder: "Name this sense",
      maxlength: MAX_SENSE_NAME_LENGTH,
      "aria-label": `Name of the sense with ${sense.words.slice(0, 3).join(", ")}`,
    });
    const field = new SavedField(input, (old, name) => this.rename(sense, old, name));

    const ownView = { view: "word", word: `${this.word}:${sense.kind}` };
    let hasNewName = false;
    input.addEventListener("input", () => {
      this.keysTyped++;
      hasNewName = true;
      ownView.word = `${this.word}:${input.value.trim() || firstCluster + 1}`;
    });
    const finish = () => {
      if (hasNewName) this.refresh().catch(() => {}); // the field has said why it was not saved
    };
    input.addEventListener("blur", finish);
    input.addEventListener("keydown", ({ key }) => key === "Enter" && finish());

    const separate = showingErrorsIn(field.messages, async () => {
      await queueEdit(() => this.rename(sense, field.saved, ""));
      await this.refresh();
    });
    const separateButton = html(
      "button",
      { class: "separate", onclick: separate },
      "Undo the merger",
    );
    return html(
      "div",
      { class: "unprinted" },
      input,
      field.messages,
      controls(
        link(ownView, { class: "follow" }, "Follow this sense"),
        sense.clusters.length > 1 ? separateButton : null,
      ),
    );
  }

  /**
   * @param {Passage} passage
   * @param {number} from
   * @param {number} to
   */
  async move(passage, from, to) {
    await movePassage(this.word, passage, from, to);
    const isUndoing = to === passage.first_cluster;
    const undo = () => this.move({ ...passage, first_cluster: from }, to, from);
    const line = movedLine(senseWithCluster(this.answer.kinds, to), undo);
    this.report = [quotePassage(passage), isUndoing ? note("This passage is back.") : line];
    await this.refresh();
    this.element.querySelector("#sense-report")?.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (this.element.querySelector("#sense-report .undo"))?.focus();
  }

  /** @param {Passage} passage */
  passageControls(passage) {
    /** @param {SenseCluster} sense */
    const shortName = (sense) => truncate(sense.kind, MAX_BUTTON_LENGTH);
    const from = Number(passage.cluster);
    return moveButtons(passage, this.answer.kinds, shortName, (to) => this.move(passage, from, to));
  }

  /** Every passage that has been moved, so that a move can be undone on any later day. */
  movedPassages() {
    const { moved = [], kinds } = this.answer;
    if (moved.length === 0) return null;
    const items = moved.map((passage) => {
      const cluster = Number(passage.cluster);
      const undo = () => this.move(passage, cluster, Number(passage.first_cluster));
      return [quotePassage(passage), movedLine(senseWithCluster(kinds, cluster), undo)];
    });
    const summary = html("summary", {}, `You have moved ${formatCount(moved.length, "passage")}`);
    return html("details", { id: "moved", class: "unprinted" }, summary, items);
  }

  /** The ways to replace all of the word's names. */
  otherActions() {
    /** @param {{report?: string}} outcome */
    const finish = async ({ report }) => {
      forgetAnswersOnSenses();
      this.report = report ? paragraph(userText(report)) : null;
      await this.refresh();
    };
    const errors = html("div");
    const forget = showingErrorsIn(errors, async () => {
      await finish(
        await queueEdit(() => editSenses("forget_senses", { word: this.word }, this.state)),
      );
    });
    const forgetButton = html(
      "button",
      { id: "forget-senses", onclick: forget },
      "Sort the uses afresh",
    );
    const fileField = tableField(
      "load-senses",
      "Load names from a table",
      "Choose a table of names that you or a colleague saved before, such as senses.csv.",
      async (file) => finish(await queueEdit(() => ask("load_senses", file))),
    );
    return html(
      "details",
      { class: "unprinted" },
      html("summary", {}, "Start again, or load names"),
      note("Both replace this word’s names and moves. A copy of the earlier ones is kept."),
      controls(forgetButton),
      errors,
      fileField,
    );
  }
}

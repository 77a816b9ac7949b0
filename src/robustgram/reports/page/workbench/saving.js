// @ts-check
// Save what a reader types as it is typed. Each edit says which value it replaces, and the server
// refuses it if another tab has changed that value. The typed text then stays in its field.

/** The edits that have been started. Each waits for the one before it. */
let editQueue = Promise.resolve();

/**
 * The fields whose text the server does not have yet.
 * @type {Set<SavedField>}
 */
const unsavedFields = new Set();

/**
 * Do an edit once the earlier ones are done.
 * @template Result
 * @param {() => Promise<Result>} edit
 */
function queueEdit(edit) {
  const result = editQueue.then(edit);
  editQueue = result.then(
    () => {},
    () => {},
  );
  return result;
}

function allEditsSaved() {
  return editQueue;
}

/** Whether a field on the screen has text that is not saved, perhaps because that was refused. */
function hasUnsavedTyping() {
  return [...unsavedFields].some(({ input }) => input.isConnected);
}

/** A text field that saves itself. `messages` says that it did, or why it could not. */
class SavedField {
  messages = html("div", { class: "saving", role: "status" });

  /** The value that is on its way to the server, if one is. */
  sending = /** @type {string | undefined} */ (undefined);

  /** The value that another tab has saved. Only Enter replaces it. */
  rival = /** @type {string | undefined} */ (undefined);

  /**
   * @param {HTMLInputElement} input It starts with the value that the server has
   * @param {(old: string, value: string) => Promise<unknown>} send
   */
  constructor(input, send) {
    this.input = input;
    this.send = send;
    this.saved = input.value;
    input.addEventListener("input", () => this.save());
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      this.saved = this.rival ?? this.saved;
      this.rival = undefined;
      this.save();
    });
  }

  save() {
    unsavedFields.add(this);
    queueEdit(() => this.sendLatest());
  }

  /** Of several keys that were typed while an edit was on its way, only the last needs sending. */
  async sendLatest() {
    const { value } = this.input;
    if (this.rival !== undefined) return;
    if (value !== this.saved) {
      this.sending = value;
      try {
        await this.send(this.saved, value);
      } catch (error) {
        const { message, present } = /** @type {Refusal} */ (error);
        this.rival = present ?? undefined;
        setContent(this.messages, refusalParagraph(message));
        return;
      } finally {
        this.sending = undefined;
      }
      this.saved = value;
      setContent(this.messages, "Saved.");
    }
    if (this.input.value === this.saved) unsavedFields.delete(this);
  }

  /** Send the last keys without waiting for the queue, since the page is about to go. */
  saveAtOnce() {
    const expected = this.sending ?? this.saved;
    const isNew = this.rival === undefined && this.input.value !== expected;
    if (isNew) this.send(expected, this.input.value).catch(() => {});
  }
}

addEventListener("pagehide", () => {
  for (const field of unsavedFields) field.saveAtOnce();
});

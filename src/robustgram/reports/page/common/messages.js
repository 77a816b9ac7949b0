// @ts-check
// What goes with an answer: its warnings, a refusal in its place, and the commands that repeat it.

/** The end of a text's first sentence, if another follows. */
const END_OF_FIRST_SENTENCE = /(?<=[^.]{12}[.?!]) (?=\p{Lu})/u;

/**
 * Some warnings, to be put right beside what they concern.
 * @param {string[]} notices
 */
function noticeList(notices = []) {
  return notices.map((notice) => html("p", { class: "caution notice" }, userText(notice)));
}

/**
 * A warning that takes up little room. Its first sentence opens the rest.
 * @param {string} notice
 */
function briefNotice(notice) {
  const end = notice.search(END_OF_FIRST_SENTENCE);
  if (end < 0) return html("p", { class: "notice" }, userText(notice));
  const summary = html("summary", {}, userText(notice.slice(0, end)));
  return html("details", { class: "notice" }, summary, paragraph(userText(notice.slice(end))));
}

/**
 * The reason why something has no answer.
 * @param {string} reason
 */
function refusalParagraph(reason) {
  return html("p", { class: "caution refusal", role: "alert" }, userText(reason));
}

/**
 * An event handler that does some work. If that fails, the reason is shown in `holder`.
 * @param {HTMLElement} holder
 * @param {() => Promise<void>} work
 * @returns {(event: Event) => void}
 */
function showingErrorsIn(holder, work) {
  return (event) => {
    event.preventDefault();
    setContent(holder);
    work().catch((error) => setContent(holder, refusalParagraph(error.message)));
  };
}

/**
 * The collapsed commands that give the same figures, or null if there are none.
 * @param {string[]} commands
 */
function commandList(commands = []) {
  if (commands.length === 0) return null;
  const items = commands.map((command) => {
    const code = html("code", {}, command);
    return html("div", {}, withCopyButton(code, "Copy the command"));
  });
  const summary = html("summary", {}, "Repeat this in a terminal");
  return html("details", { class: "commands unprinted" }, summary, items);
}

/**
 * A section of a view. It shows the refusal, if its answer has one, and ends with the commands.
 * @template {Part} Answer
 * @param {string} className
 * @param {string} title
 * @param {Answer} answer
 * @param {(answer: Answer) => Content} render
 */
function answerSection(className, title, answer, render) {
  if (answer.refusal) return section(className, title, paragraph(userText(answer.refusal)));
  return section(className, title, render(answer), commandList(answer.commands));
}

/**
 * A view that has only the reason why it cannot be shown.
 * @param {string} title
 * @param {string} reason
 */
function refusedView(title, reason) {
  return [viewHeading(userText(title)), refusalParagraph(reason)];
}

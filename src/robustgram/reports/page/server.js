// @ts-check
// Ask the server of `explore`, show the progress of its work, and keep its last answers.
// The server works on each question as a job, and replies with that job's state.

/**
 * The result of a question, with the warnings that the server met on the way.
 * @template {keyof Answers} Name
 * @typedef {Answers[Name] & {notices: string[]}} Answer
 */

/** The server answers only requests that have the token in the address that it printed. */
const ACCESS_TOKEN = new URLSearchParams(location.search).get("token");

const NO_SERVER_MESSAGE =
  "This page cannot reach robustgram, which may have been stopped. Run robustgram explore " +
  "again in the terminal, and open the new address that it prints.";

const MAX_CACHED_ANSWERS = 60;

/**
 * The last answers, by their question and parameters as JSON, with the least recently used first.
 * @type {Map<string, {question: keyof Answers, answer: Promise<unknown>}>}
 */
const answerCache = new Map();

/**
 * Send one request. A failure to connect, or a refusal in plain text, comes back as a failed job.
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<JobState>}
 */
async function sendRequest(method, path, body) {
  const headers = { Authorization: `Bearer ${ACCESS_TOKEN}` };
  let response;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body) });
  } catch {
    return { done: true, error: NO_SERVER_MESSAGE };
  }
  const isJson = response.headers.get("content-type")?.includes("json");
  if (isJson) return response.json();
  return { done: true, error: await response.text() };
}

/**
 * A button that asks the server to stop a job.
 * @param {string} jobPath
 */
function cancelButton(jobPath) {
  const button = html("button", {}, "Cancel");
  button.onclick = () => {
    button.disabled = true;
    sendRequest("DELETE", jobPath);
  };
  return button;
}

/**
 * Wait for a job to end, and meanwhile show a line with its progress and a button to cancel it.
 * The server holds each request for a moment, so the loop needs no pause.
 * @param {JobState} firstState
 * @param {keyof Answers} question
 * @param {string} label
 */
async function followJob(firstState, question, label) {
  const jobPath = `jobs/${firstState.job}`;
  const title = html("span", { role: "status" }, label);
  const bar = html("progress", { "aria-label": label });
  const step = html("span", { class: "note" });
  const attributes = { class: "job", "data-question": question };
  const line = html("div", attributes, title, bar, cancelButton(jobPath), step);
  getElement("#work").append(line);

  let job = firstState;
  while (!job.done) {
    if (job.share == null) {
      bar.removeAttribute("value");
    } else {
      bar.value = job.share;
    }
    step.textContent = truncate(job.doing ?? "", 90);
    job = await sendRequest("GET", jobPath);
  }
  line.remove();
  return job;
}

/**
 * Ask the server a question. A failure is thrown as an error whose message is for the reader.
 * @template {keyof Answers} Name
 * @param {Name} question
 * @param {string} label What the reader is told while waiting
 * @param {object} parameters
 */
async function ask(question, label, parameters = {}) {
  let job = await sendRequest("POST", `ask/${question}`, parameters);
  if (!job.done) job = await followJob(job, question, label);
  if (job.error) throw new Error(job.cancelled ? `Cancelled: ${label}` : job.error);
  return /** @type {Answer<Name>} */ ({ ...job.result, notices: job.notices });
}

/**
 * Like `ask`, but the last answers are kept, so that Back needs no waiting. A failure is not kept.
 * @template {keyof Answers} Name
 * @param {Name} question
 * @param {string} label What the reader is told while waiting
 * @param {object} parameters
 */
function askCached(question, label, parameters = {}) {
  const key = JSON.stringify([question, parameters]);
  const answer = answerCache.get(key)?.answer ?? ask(question, label, parameters);
  answer.catch(() => answerCache.delete(key));

  answerCache.delete(key); // so that setting the key puts it last
  answerCache.set(key, { question, answer });
  if (answerCache.size > MAX_CACHED_ANSWERS) {
    const [oldestKey] = answerCache.keys();
    answerCache.delete(oldestKey);
  }
  return /** @type {Promise<Answer<Name>>} */ (answer);
}

/**
 * Drop the kept answers to some questions, after a change that makes them stale.
 * @param {...keyof Answers} questions
 */
function forgetAnswers(...questions) {
  for (const [key, { question }] of answerCache) {
    if (questions.includes(question)) answerCache.delete(key);
  }
}

function forgetAllAnswers() {
  answerCache.clear();
}

// @ts-check
// Ask the server of `explore`, and keep its last answers.
// The server works on each request as a job, and replies with that job's state.

/** The server answers only requests that have the token in the address that it printed. */
const ACCESS_TOKEN = new URLSearchParams(location.search).get("token");

const NO_SERVER_MESSAGE =
  "This page cannot reach robustgram, which may have been stopped. Run robustgram explore " +
  "again in the terminal, and open the new address that it prints.";

const MAX_CACHED_ANSWERS = 200;

/** A browser refuses to send a larger request that is meant to outlast its page. */
const MAX_LASTING_REQUEST_LENGTH = 10_000;

/** A request that failed. Its message is for the reader. */
class Refusal extends Error {
  /** @param {JobState} job */
  constructor({ error, field, present }) {
    super(error);
    this.field = field;
    this.present = present;
  }
}

/**
 * The last answers, by their request as JSON, with the least recently used first.
 * @type {Map<string, {name: keyof Answers, answer: Promise<unknown>}>}
 */
const answerCache = new Map();

/**
 * Send one request. A failure to connect, or a refusal in plain text, comes back as a failed job.
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {Asking} [asking]
 * @returns {Promise<JobState>}
 */
async function sendRequest(method, path, asking) {
  const headers = { Authorization: `Bearer ${ACCESS_TOKEN}` };
  const body = asking && JSON.stringify(asking);
  // An edit must arrive even if the page is closed or reloaded at once.
  const keepalive = asking?.new !== undefined && (body ?? "").length < MAX_LASTING_REQUEST_LENGTH;
  try {
    const response = await fetch(path, { method, headers, body, keepalive });
    const isJson = response.headers.get("content-type")?.includes("json");
    return isJson ? await response.json() : { done: true, error: await response.text() };
  } catch {
    return { done: true, error: NO_SERVER_MESSAGE };
  }
}

/**
 * Ask the server. A failure is thrown as a `Refusal`.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Asking} asking
 */
async function ask(name, asking = {}) {
  let job = await sendRequest("POST", `ask/${name}`, asking);
  if (!job.done) job = await followJob(job, name);
  if (job.error) throw new Refusal(job);
  return /** @type {Answers[Name]} */ (job.result);
}

/**
 * Like `ask`, but the last answers are kept, so that Back needs no waiting. A failure is not kept.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Asking} asking
 */
function askCached(name, asking) {
  const key = JSON.stringify([name, asking]);
  const answer = answerCache.get(key)?.answer ?? ask(name, asking);
  answer.catch(() => answerCache.delete(key));

  answerCache.delete(key); // so that setting the key puts it last
  answerCache.set(key, { name, answer });
  if (answerCache.size > MAX_CACHED_ANSWERS) {
    const [oldestKey] = answerCache.keys();
    answerCache.delete(oldestKey);
  }
  return /** @type {Promise<Answers[Name]>} */ (answer);
}

/** Drop the kept answers that a change to the senses may have made stale. */
function forgetAnswersOnSenses() {
  const lasting = ["prepare", "model", "ranking", "keywords", "map", "search"];
  for (const [key, { name }] of answerCache) {
    if (!lasting.includes(name)) answerCache.delete(key);
  }
}

function forgetAllAnswers() {
  answerCache.clear();
}

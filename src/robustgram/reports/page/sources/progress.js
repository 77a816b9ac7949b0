// @ts-check
// One line at the foot of the window, which shows the server's long work and can cancel it.

/** @type {{[Name in keyof Answers]?: string}} */
const WORK_LABELS = {
  overview: "Checking the texts",
  model: "Learning how the words are used",
  prepare: "Getting ready to answer for any word",
  verdict: "Comparing all words between the groups",
  ranking: "Comparing all words between the groups",
  senses: "Sorting the word’s uses",
  passages: "Finding the passages",
  keywords: "Counting all words",
  score: "Scoring the documents",
  search: "Searching",
  map: "Drawing the map",
  page: "Writing the page",
  reread: "Reading the texts",
  set_names: "Reading the texts",
  use_table: "Reading the texts",
  add_table: "Reading the texts",
};

/**
 * The jobs that the page is waiting for, by their numbers, with the oldest first.
 * @type {Map<number, {name: keyof Answers, share?: number | null}>}
 */
const runningJobs = new Map();

const workLabel = html("span", { role: "status" });
const workBar = html("progress", { "aria-label": "How much is done" });
const cancelButton = html("button", { id: "cancel", onclick: cancelAllJobs }, "Cancel");
setContent(getElement("#work"), workLabel, workBar, cancelButton);

function cancelAllJobs() {
  for (const number of runningJobs.keys()) sendRequest("DELETE", `jobs/${number}`);
}

/** Show the oldest job, since the others are usually waiting for the same thing. */
function drawProgress() {
  const [job] = runningJobs.values();
  getElement("#work").hidden = !job;
  if (!job) return;
  const label = WORK_LABELS[job.name] ?? "Working out the answer";
  if (workLabel.textContent !== label) workLabel.textContent = label;
  if (job.share == null) {
    workBar.removeAttribute("value");
  } else {
    workBar.value = job.share;
  }
}

/**
 * Wait for a job to end. The server holds each request for a moment, so the loop needs no pause.
 * @param {JobState} firstState
 * @param {keyof Answers} name
 */
async function followJob(firstState, name) {
  const number = Number(firstState.job);
  let job = firstState;
  while (!job.done) {
    runningJobs.set(number, { name, share: job.share });
    drawProgress();
    job = await sendRequest("GET", `jobs/${number}`);
  }
  runningJobs.delete(number);
  drawProgress();
  return job;
}

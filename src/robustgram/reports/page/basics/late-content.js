// @ts-check
// Parts of a view that arrive at different times. A slow part must not hold up the others.

/**
 * A promise that shows whether it has been kept. `outcome` is undefined until it is.
 * @template Value
 * @typedef {object} Late
 * @property {Promise<void>} arrival It never fails
 * @property {{value: Value} | {error: Error}} [outcome]
 */

/** How long a view waits for all its parts, before it is drawn without the slow ones. */
const PATIENCE_MS = 450;

/**
 * @template Value
 * @param {Promise<Value>} promise
 * @returns {Late<Value>}
 */
function late(promise) {
  /** @type {Late<Value>} */
  const part = {
    arrival: promise.then(
      (value) => {
        part.outcome = { value };
      },
      (error) => {
        part.outcome = { error };
      },
    ),
  };
  return part;
}

/**
 * Wait until all of some parts have arrived, but not for long.
 * @param {Late<unknown>[]} parts
 */
function briefWaitFor(parts) {
  const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  return Promise.race([Promise.all(parts.map((part) => part.arrival)), timeout]);
}

/**
 * A part's value, or undefined if it has failed or has not arrived.
 * @template Value
 * @param {Late<Value>} part
 */
function arrivedValue({ outcome }) {
  return outcome && "value" in outcome ? outcome.value : undefined;
}

/**
 * An element that shows a part as soon as that is there, or else why it failed.
 * @template Value
 * @param {Late<Value>} part
 * @param {(value: Value) => Content} render
 * @param {(text: string) => Content} renderStandIn What to show while waiting, or after a failure
 */
function lateContent(part, render, renderStandIn = note) {
  const holder = html("div");

  function fill() {
    const { outcome } = part;
    holder.classList.toggle("waiting", !outcome);
    if (!outcome) {
      setContent(holder, renderStandIn("robustgram is working this out."));
    } else if ("value" in outcome) {
      setContent(holder, render(outcome.value));
    } else {
      setContent(holder, renderStandIn(outcome.error.message));
    }
  }

  fill();
  if (!part.outcome) part.arrival.then(() => holder.isConnected && fill());
  return holder;
}

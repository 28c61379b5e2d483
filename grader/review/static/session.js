// What this tab is looking at, and its requests. They go one at a time, so each sees what the last one did.

export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const GONE = "`grader review` does not answer. Copy what you typed, start it again, and open its new address.";

/** Survives a reload of the tab. */
export const memory = {
  place: { student: "", exercise: "", file: "", hidden: "hidesNames" in document.body.dataset },
  undo: [],
  redo: [],
  part: "",
  ...JSON.parse(sessionStorage.getItem(location.pathname)),
};
addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, JSON.stringify(memory)));

/** Tells of each `screen` that arrives, and of being `idle` again. */
export const events = new EventTarget();
export const session = { work: null, version: 0, pending: 0, isMoving: false };
let last = Promise.resolve();

/** Runs `action` after those before it. If it fails, the failure is shown where the user is looking. */
export function act(action, { failure = "" } = {}) {
  session.pending++;
  document.body.ariaBusy = "true";
  last = last.then(async () => {
    let failed = false;
    try {
      for (const line of all(".problem, #error")) line.hidden = true;
      await action();
    } catch (error) {
      failed = true;
      tell("");
      const line = $("dialog[open] .problem") ?? $("#error");
      line.textContent = `${failure} ${error.message}`.trim();
      line.hidden = false;
    }
    document.body.ariaBusy = String(--session.pending > 0);
    events.dispatchEvent(new CustomEvent("idle", { detail: failed }));
  });
}

/** `move` changes the place, but only if an answer comes. */
export async function ask(route, body = {}, move = {}) {
  const place = { ...memory.place, ...move };
  const since = place.hidden === memory.place.hidden ? session.version : 0;
  session.isMoving = "student" in move;
  const answer = await fetch(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, place: { ...place, since } }),
  })
    .then((response) => response.json())
    .catch(() => ({ error: GONE }));
  session.isMoving = false;
  if (answer.rows) {
    memory.place = { ...place, file: answer.work?.file ?? "" };
    Object.assign(session, { work: answer.work, version: answer.version });
    events.dispatchEvent(new CustomEvent("screen", { detail: answer }));
  }
  if (answer.error) throw Object.assign(new Error(answer.error), { isConflict: answer.isConflict });
  return answer;
}

export function tell(text) {
  $("#status").textContent = text;
}

/** Asks for a change, which can then be undone. */
export async function save(route, body) {
  tell("Saving…");
  const answer = await ask(route, { work: session.work?.fingerprint, ...body });
  if (answer.change !== null) {
    memory.undo.push({ change: answer.change, place: memory.place });
    memory.redo = [];
  }
  const reach = answer.reached > 1 || answer.spared ? ` for ${answer.reached}` : "";
  const spared = answer.spared ? `; ${answer.spared} keep their own` : "";
  tell(answer.change === null ? "Nothing changed" : `Saved${reach}${spared}`);
  showHistory();
  return answer;
}

/** Takes back the last change of one list, and puts that undoing on the other. */
export async function reverse(from, to, word) {
  if (!from.length) return;
  const { change, place } = from.at(-1);
  try {
    const answer = await ask("undo", { change }, { ...place, hidden: memory.place.hidden });
    to.push({ change: answer.change, place });
    from.pop();
    tell(word);
  } catch (error) {
    // What somebody has overruled can never be undone, and must not bar the way to earlier changes.
    if (error.isConflict) from.pop();
    throw error;
  } finally {
    showHistory();
  }
}

export function showHistory() {
  $("#undo").disabled = !memory.undo.length;
  $("#redo").hidden = !memory.redo.length;
}

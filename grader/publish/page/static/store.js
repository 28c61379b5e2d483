// What the browser keeps for each exercise: "code" (and "code:NAME" for further files), "solution" (the code
// that passed), "solved", "board", and the fields of "my own data".
import { SITE } from "./files.js";

export class Store {
  // Where storage is blocked or full, work still survives a move between exercises.
  #unsaved = new Map();

  read(exercise, item) {
    const key = keyOf(exercise, item);
    try {
      return this.#unsaved.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  /** Says whether the text will outlast the page. */
  write(exercise, item, text) {
    const key = keyOf(exercise, item);
    try {
      localStorage.setItem(key, text);
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.#unsaved.set(key, text);
      return false;
    }
  }

  /** Follows changes from another tab, which this one would otherwise overwrite with older text. */
  watch(exercise, item, onChange, signal) {
    const listener = (event) => {
      if (event.key === keyOf(exercise, item) && event.newValue !== null) onChange(event.newValue);
    };
    addEventListener("storage", listener, { signal });
  }
}

function keyOf(exercise, item) {
  // Several courses may share one host.
  return JSON.stringify(["grader", SITE.pathname, exercise.id, item]);
}

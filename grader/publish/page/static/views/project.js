// The student's files: an editor for each, kept in the store. The first file starts the program.
import { download } from "../download.js";
import { element, fill, notice } from "../dom.js";
import { _ } from "../text.js";

export class Project {
  node = element("div");
  names = element("div.files");
  saved = element("span.saved");
  #exercise;
  #editors = new Map();
  #current;

  constructor(exercise, store, createEditor, { onChange, onRun }, signal) {
    this.#exercise = exercise;
    for (const [index, { name, text }] of exercise.files.entries()) {
      if (text === undefined) continue;
      const item = index ? `code:${name}` : "code";
      let isFollowing = false;
      const keep = (code) => {
        // Writing back what another tab has just saved could undo that tab's next keystroke.
        this.#showSaved(isFollowing || store.write(exercise, item, code));
        onChange(isFollowing);
      };
      const editor = createEditor({ code: store.read(exercise, item) ?? text, onChange: keep, onRun });
      const follow = (code) => {
        isFollowing = true;
        editor.replace(code);
        isFollowing = false;
      };
      store.watch(exercise, item, follow, signal);
      signal.addEventListener("abort", editor.destroy);
      this.#editors.set(name, editor);
    }
    const head = ({ name }) =>
      exercise.files.length > 1
        ? element("button.file", { type: "button", onclick: () => this.#open(name) }, name)
        : element("code.file", name.split("/").at(-1));
    fill(this.names, exercise.files.map(head));
    this.#open(exercise.files[0].name);
  }

  /** By file name. */
  code() {
    return Object.fromEntries([...this.#editors].map(([name, editor]) => [name, editor.code()]));
  }

  download() {
    const bytes = ({ name, base64 }) =>
      base64
        ? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))
        : new TextEncoder().encode(this.#editors.get(name).code());
    const files = this.#exercise.files.map((file) => [file.name, bytes(file)]);
    download(files, `${this.#exercise.id}.zip`);
  }

  /** Into the file of that name, or else the one in sight. */
  put(fileName, code) {
    const names = [...this.#editors.keys()];
    const namesake = names.find((name) => name.split("/").at(-1) === fileName);
    this.#open(namesake ?? (names.includes(this.#current) ? this.#current : names[0]));
    this.#editors.get(this.#current).replace(code);
  }

  /** Only the file in sight, so that nothing is lost unseen. */
  startAgain() {
    const editor = this.#editors.get(this.#current);
    const question = _("Replace your code in {file} with the starting code? Ctrl+Z brings it back.", {
      file: this.#current,
    });
    if (!editor || !confirm(question)) return;
    editor.replace(this.#exercise.files.find(({ name }) => name === this.#current).text);
    editor.focus();
  }

  #open(name) {
    this.#current = name;
    const noText = _("This file is not text, so it cannot be shown. Your program can use it.");
    fill(this.node, this.#editors.get(name)?.node ?? notice("info", noText));
    for (const head of this.names.querySelectorAll("button"))
      head.setAttribute("aria-pressed", head.textContent === name);
  }

  #showSaved(isKept) {
    fill(this.saved, isKept ? _("Saved in this browser") : _("Not saved. Download your code to keep it."));
    this.saved.classList.toggle("lost", !isKept);
  }
}

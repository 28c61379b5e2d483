// The forms of decisions. A form closes only once what was typed has been saved.

import { $, act, all, ask, memory, save, session } from "./session.js";
import { currentItem, cursor, lineAt, lineName, scopeOf } from "./work.js";
import * as reuse from "./reuse.js";

export const NOT_SAVED = { failure: "Not saved." };
export const handles = (text = "") => text.split(" ").filter(Boolean);
/** Comments that were put aside unsaved, by student. */
const drafts = new Map();
let open = null;

export function show(dialog) {
  closeAll();
  for (const line of all(".problem", dialog)) line.hidden = true;
  if (dialog.matches(".docked")) dialog.show();
  else dialog.showModal();
  if (dialog.matches(".docked")) lineAt(cursor.line)?.scrollIntoView({ block: "nearest" });
}

export function closeAll() {
  const text = $("#form-comments[open] textarea")?.value;
  if (text !== undefined && !open.seen.length) drafts.set(memory.place.student, text);
  for (const dialog of all("dialog[open]")) dialog.close();
  // Keys are commands again only outside a field.
  document.activeElement.blur();
}

function fillChoices(section, form, values) {
  const { work } = session;
  if (section === "dropped") form.elements.case.replaceChildren(...work.cases.map((name) => new Option(name, name)));
  if (section === "files") {
    form.elements.file.replaceChildren(...work.programs.map(([handle, path]) => new Option(path, handle)));
    values.file = work.programs.some(([handle]) => handle === work.shown) ? work.shown : work.programs[0]?.[0];
  }
  if (section === "levels") $("#levels").replaceChildren(...Object.keys(levels()).map((name) => new Option(name)));
}

export function openForm({ section, subject, seen = "", values = "{}" }) {
  const dialog = $(`#form-${section}`);
  const form = $("form", dialog);
  values = JSON.parse(values);
  closeAll();
  open = { section, subject, seen: handles(seen), form };
  fillChoices(section, form, values);
  if (section === "comments" && !open.seen.length) values.text = drafts.get(memory.place.student);
  for (const field of all("[name]", form)) {
    if (field.type === "checkbox") field.checked = Boolean(values[field.name]);
    else field.value = values[field.name] ?? "";
  }
  $("[data-do=remove]", form).hidden = !open.seen.length;
  if (section === "levels") showLevel();
  showTitle();
  show(dialog);
  const field = $("input:not([type=hidden]), select, textarea", form);
  field.focus();
  if (field.matches("input")) field.select();
  if (section === "comments") act(async () => reuse.offer((await ask("reusable")).comments, open.seen.length > 0));
}

function showTitle() {
  const { section, form } = open;
  const forGroup = scopeOf(section) && `for the whole ${scopeOf(section)}`;
  if (section !== "comments") $("h2 span", form).textContent = `${$("[name=item]", form)?.value ?? ""} ${forGroup}`;
  else {
    const line = form.elements.line.value;
    $("h2", form).textContent = `Comment on ${line ? lineName(line) : "the whole work"}${forGroup && `, ${forGroup}`}`;
  }
}

export function moveComment(line) {
  open.form.elements.line.value = line || "";
  showTitle();
  open.form.elements.text.focus();
}

const levels = () => JSON.parse(currentItem()?.dataset.levels ?? "{}");

function showLevel() {
  const [points] = levels()[open.form.elements.level.value] ?? [];
  if (points) open.form.elements.score.value = points;
}

/** Without values, it takes the decision back. */
export function submit(values) {
  const { section, subject, form } = open;
  act(async () => {
    const seen = section === "levels" ? handles(levels()[values.level]?.[1]) : open.seen;
    const scope = section === "comments" && reuse.isForAllHolders() ? "holders" : scopeOf(section);
    try {
      await save("decide", { section, values, seen, scope });
    } catch (error) {
      // The other change is now on the screen, so saving again overrules it knowingly.
      if (error.isConflict) open.seen = handles($(`[data-subject="${CSS.escape(subject)}"]`)?.dataset.seen);
      throw error;
    }
    form.reset();
    closeAll();
  }, NOT_SAVED);
}

for (const form of all("dialog[id^=form-] form")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!$("#status").textContent.startsWith("Saving")) submit(Object.fromEntries(new FormData(form)));
  });
}
$("#form-levels [name=level]").addEventListener("input", showLevel);
addEventListener("beforeunload", (event) => {
  if ($("#form-comments[open] textarea")?.value || $("#status").textContent.startsWith("Saving")) event.preventDefault();
});

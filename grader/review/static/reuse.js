// Earlier comments, offered below the one that is being written. Typing narrows them down.

import { $, all } from "./session.js";

const MOST_OFFERED = 6;
const field = $("#form-comments textarea");
const list = $("#reusable");
let comments = [];
let typed = "";

export function offer(known, isEditing) {
  comments = known;
  const holders = isEditing ? (known.find(([text]) => text === field.value)?.[1] ?? 0) : 0;
  $("#holders").hidden = holders < 2;
  $("#holders input").checked = false;
  $("#holders span").textContent = `For all ${holders} who have it`;
  narrow();
}

export const isForAllHolders = () => !$("#holders").hidden && $("#holders input").checked;

function narrow() {
  typed = field.value;
  const words = typed.toLowerCase().split(/\s+/);
  const found = comments.filter(([text]) => text !== typed && words.every((word) => text.toLowerCase().includes(word)));
  list.replaceChildren(...found.slice(0, MOST_OFFERED).map(option));
}

function option([text, uses]) {
  const item = Object.assign(document.createElement("li"), { role: "option", textContent: text });
  item.dataset.uses = `${uses}×`;
  item.addEventListener("click", () => pick(item));
  return item;
}

function pick(item) {
  for (const each of list.children) each.ariaSelected = String(each === item);
  field.value = item?.textContent ?? typed;
  field.focus();
}

/** Says whether the arrow was taken. Within a comment of several lines, it moves the caret instead. */
export function step(by) {
  const items = all("li", list);
  const at = items.findIndex((item) => item.ariaSelected === "true");
  if (at < 0 && (by < 0 || !items.length || field.selectionEnd < field.value.length)) return false;
  pick(items[Math.min(at + by, items.length - 1)]);
  return true;
}

field.addEventListener("input", narrow);

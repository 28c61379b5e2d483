// The keyboard. Keys that are pressed before the screen has caught up wait for it, in their order.

import { $, all, events, session } from "./session.js";
import { commands } from "./commands.js";
import { closeAll, openForm } from "./forms.js";
import { clearSearch } from "./queue.js";
import * as reuse from "./reuse.js";
import { chooseItem, chooseLine, currentItem, cursor, lineAt } from "./work.js";

const PAGE = 15;
const WAITING_KEYS = /^(.|Enter|Escape|Tab|Backspace|Arrow\w+|Page\w+)$/u;
const waiting = [];

const following = (items, current, by) => items.at((items.indexOf(current) + by) % items.length);
const fields = () => all("dialog[open] :is(input, select, textarea, button)").filter((each) => each.offsetParent);
const toFile = (by) => following(all("#tabs [data-file]"), $("#tabs [aria-current=true]"), by)?.click();

const KEYS = {
  ArrowLeft: () => commands.step({ by: -1 }),
  ArrowRight: () => commands.step({ by: 1 }),
  k: () => commands.step({ by: -1 }),
  j: () => commands.step({ by: 1 }),
  ArrowUp: () => chooseLine(cursor.line - 1),
  ArrowDown: () => chooseLine(cursor.line + 1),
  PageUp: () => chooseLine(Math.max(cursor.line - PAGE, 1)),
  PageDown: () => chooseLine(cursor.line + PAGE),
  Home: () => chooseLine(1),
  End: () => chooseLine(Infinity),
  Escape: () => chooseLine(0),
  ",": () => chooseItem(cursor.item - 1),
  ".": () => chooseItem(cursor.item + 1),
  "[": () => toFile(-1),
  "]": () => toFile(1),
  "/": () => $("#search").select(),
  F: () => $("#filter").focus(),
  e: () => commands.exercise({ exercise: following(all("#exercise option"), $("#exercise option:checked"), 1).value }),
  o: () => $(".remark", lineAt(cursor.line) ?? $("#marking"))?.click(),
  r: commands.regrade,
  " ": ({ shiftKey }) => $("#failures").scrollBy(0, $("#failures").clientHeight * (shiftKey ? -0.7 : 0.7)),
};

/** Each of these says whether it took the key. */
function onScreen(event) {
  const { key } = event;
  const item = currentItem();
  const named = CSS.escape(key);
  const button = $(`[data-key="${named}"]`) ?? (item && $(`[data-item-key="${named}"]`, item));
  if (key === " " && document.activeElement.matches("button, input")) return false;
  if (KEYS[key]) KEYS[key](event);
  else if (button) button.click();
  else if (/^\d$/.test(key) && item && $("[data-typed]", item)) {
    openForm($("[data-item-key=m]", item).dataset);
    document.activeElement.value = key;
  } else return false;
  return true;
}

function inQueue({ key }, field) {
  if (key !== "Enter" && key !== "Escape") return false;
  if (key === "Enter") $("#rows a")?.click();
  clearSearch();
  field.blur();
  return true;
}

function inDialog({ key, shiftKey }, field, dialog) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (key === "Escape") closeAll();
  else if (key === "Enter" && !shiftKey && field.matches("input, select, textarea")) field.form.requestSubmit();
  else if (by && field.matches("textarea")) return reuse.step(by);
  else if (by && field.matches("select")) field.selectedIndex = Math.min(Math.max(field.selectedIndex + by, 0), field.length - 1);
  else if (by && $(".choice", dialog)) following(all(".choice", dialog), field, by).focus();
  else return false;
  return true;
}

function press(event) {
  const field = document.activeElement;
  const dialog = $("dialog[open]");
  if (dialog) return inDialog(event, field, dialog);
  return field.matches("select, [type=search]") ? inQueue(event, field) : onScreen(event);
}

addEventListener("keydown", (event) => {
  // AltGr counts as Ctrl and Alt on Windows, and types `[` on many keyboards.
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && !event.ctrlKey && event.key.length > 1);
  if (event.isComposing) return;
  if (isShortcut) {
    if (event.key !== "z" || $("dialog[open], input:focus")) return;
    commands[event.shiftKey ? "redo" : "undo"]();
  } else if (session.pending && WAITING_KEYS.test(event.key)) {
    if (!event.repeat) waiting.push(event);
  } else if (event.repeat && /^(\d|Enter|Backspace)$/.test(event.key) && !$("dialog[open]")) {
    // A key that is held a moment too long must not mark the next item too.
  } else if (!press(event)) return;
  event.preventDefault();
});

/** As the real key does, so that what is typed next replaces the field's value. */
function tabTo(field) {
  field?.focus();
  if (field?.matches("input")) field.select();
}

events.addEventListener("idle", ({ detail: hasFailed }) => {
  // They were meant for a screen that did not come.
  if (hasFailed) waiting.length = 0;
  while (waiting.length && !session.pending) {
    const event = waiting.shift();
    if (press(event)) continue;
    if (event.key === "Tab") tabTo(following(fields(), document.activeElement, event.shiftKey ? -1 : 1));
    else if (event.key === "Backspace") document.execCommand("delete");
    else if (event.key === "Enter" && document.activeElement.matches("button")) document.activeElement.click();
    else if (event.key === "Enter") document.execCommand("insertLineBreak");
    else if ([...event.key].length === 1) document.execCommand("insertText", false, event.key);
  }
});

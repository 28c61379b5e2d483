// One student's work: its parts as the server drew them, the chosen line, and the chosen item of the rubric.

import { $, all, memory, session } from "./session.js";

const FOR_GROUPS = ["marks", "comments", "adjust", "scores"];
const FOR_TEAMS = [...FOR_GROUPS, "files", "late", "extensions"];

export const cursor = { line: 0, item: 0, wholeGroup: false, wholeTeam: true };
const drawn = {};
let shownWork = "";
let shownFile = "";

export const lineAt = (number) => $(`#code li[data-line="${number}"]`);
export const currentItem = () => all("#marking .item")[cursor.item];

export function update({ work }) {
  for (const name of ["heading", "tabs", "code", "marking", "failures"]) {
    const html = work?.parts[name] ?? "";
    // The server has escaped whatever people wrote.
    if (drawn[name] !== html) $(`#${name}`).innerHTML = drawn[name] = html;
  }
  const { student, exercise, file } = memory.place;
  if (shownWork !== student + exercise) {
    const unmarked = all("#marking .item").findIndex((item) => !$("[data-item-key=Backspace]", item));
    Object.assign(cursor, { item: Math.max(unmarked, 0), wholeGroup: false, wholeTeam: true });
    $("#marking").scrollTop = $("#failures").scrollTop = 0;
  }
  $("#tabs [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (shownFile !== student + exercise + file) cursor.line = $("#code").scrollTop = 0;
  shownWork = student + exercise;
  shownFile = shownWork + file;
  showCursor();
}

export function showCursor() {
  for (const element of all("#work .current")) element.classList.remove("current");
  lineAt(cursor.line)?.classList.add("current");
  currentItem()?.classList.add("current");
  if ($("#whole-team")) $("#whole-team").checked = cursor.wholeTeam;
  if ($("#whole-group")) $("#whole-group").checked = cursor.wholeGroup;
  else cursor.wholeGroup = false;
}

/** Line 0 is none: a comment is then on the whole work. */
export function chooseLine(number) {
  cursor.line = Math.min(Math.max(number, 0), all("#code li[data-line]").length);
  showCursor();
  lineAt(cursor.line)?.scrollIntoView({ block: "nearest" });
}

export function chooseItem(number) {
  cursor.item = Math.max(Math.min(number, all("#marking .item").length - 1), 0);
  showCursor();
  currentItem()?.scrollIntoView({ block: "nearest" });
}

/** A notebook's cells each count their own lines. */
export const lineName = (number) => ($("#code .cell") ? "this line" : `line ${number}`);

export const gradedLine = () => (session.work?.isGraded ? cursor.line : 0);

export function scopeOf(section) {
  if (cursor.wholeGroup && FOR_GROUPS.includes(section)) return "group";
  return $("#whole-team") && cursor.wholeTeam && FOR_TEAMS.includes(section) ? "team" : "";
}

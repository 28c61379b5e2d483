// Puts each screen that arrives in place, and hands clicks to their commands.

import { $, act, all, ask, events, memory, session, showHistory } from "./session.js";
import { commands } from "./commands.js";
import { moveComment } from "./forms.js";
import * as queue from "./queue.js";
import * as work from "./work.js";
import "./keys.js";

events.addEventListener("screen", ({ detail: screen }) => {
  if (screen.isWhole) $("#exercise").replaceChildren(...screen.exercises.map(([id, title]) => new Option(title, id)));
  $("#exercise").value = memory.place.exercise;
  $("#exercise").disabled = screen.exercises.length < 2;
  document.title = `Review: ${$("#exercise option:checked")?.text ?? ""}`;
  $("#hide").ariaPressed = String(memory.place.hidden);
  $("#trouble").hidden = !screen.trouble;
  $("#trouble").textContent = `Nothing can be saved until this is mended. ${screen.trouble}`;
  $("#disputes").hidden = !screen.disputes;
  $("#disputes span").textContent =
    `Decisions that are not in decisions.yaml, although they were made here or by another marker: ${screen.disputes}`;
  queue.update(screen);
  work.update(screen);
  // At the start, or when a regrade has taken the student away.
  if (!screen.work) commands.exercise({ exercise: queue.firstExercise() });
});

addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("[data-do]");
  const line = target.closest("#code li[data-line]");
  const docked = $(".docked[open]");
  if (docked && !docked.contains(target)) {
    // What is being typed stays with its student.
    if (line && docked.id === "form-comments") {
      work.chooseLine(Number(line.dataset.line));
      moveComment(work.gradedLine());
    } else if (button) $("textarea, input", docked).focus();
    return;
  }
  // It was meant for the student who is leaving the screen.
  if (session.isMoving && target.closest("#left, #right")) return;
  if (target.closest(".item")) work.chooseItem(all("#marking .item").indexOf(target.closest(".item")));
  if (line) work.chooseLine(Number(line.dataset.line));
  if (button && clicks && !button.closest("dialog")) button.blur();
  if (button) commands[button.dataset.do](button.dataset, button);
  else if (line && target === line) commands.comment();
});

addEventListener("change", ({ target }) => {
  if (target.id === "whole-group") work.cursor.wholeGroup = target.checked;
  if (target.id === "whole-team") work.cursor.wholeTeam = target.checked;
  if (target.id === "filter" || target.id === "part") queue.relist();
  if (target.id === "exercise" && $(".docked[open]")) target.value = memory.place.exercise;
  else if (target.id === "exercise") commands.exercise({ exercise: target.value });
  // After a choice with the mouse, keys are commands again.
  if (target.matches(".group input, #bar select, #queue select") && !usesKeys) target.blur();
});
let usesKeys = false;
addEventListener("keydown", () => (usesKeys = true));
addEventListener("pointerdown", () => (usesKeys = false));
$("#search").addEventListener("input", () => queue.relist());

// Another tab or an editor may have been at work.
addEventListener("focus", () => {
  if (!session.pending && !$("dialog[open], #error:not([hidden])")) act(() => ask("look"));
});

showHistory();
act(() => ask("look"));

// What each button does, by its `data-do`. A key presses the button that names it.

import { $, act, all, ask, memory, reverse, save, session, tell } from "./session.js";
import { NOT_SAVED, closeAll, handles, openForm, show, submit } from "./forms.js";
import * as queue from "./queue.js";
import { chooseItem, cursor, gradedLine, lineName, scopeOf, showCursor } from "./work.js";

export async function go(row) {
  if (!row) return;
  const wholeGroup = cursor.wholeGroup && queue.isInShownGroup(row);
  await ask("look", {}, { student: row.student, exercise: row.exercise, file: "" });
  cursor.wholeGroup = wholeGroup;
  showCursor();
  tell("");
}

async function overview(name) {
  $("#overview > div").innerHTML = (await ask("overview", { name })).html;
  show($("#overview"));
}

function download({ name, data }) {
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell(`Downloaded ${name}`);
}

async function merge(file) {
  const data = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  const { added, disputed } = await save("merge", { name: file.name, data });
  closeAll();
  tell(`Decisions added: ${added}. Different from yours: ${disputed}.`);
  if (disputed) await overview("disputes");
}

export const commands = {
  go: ({ student }) => act(() => go({ student, exercise: memory.place.exercise })),
  step: ({ by }) => act(() => go(queue.neighbour(Number(by)))),
  next: () =>
    act(async () => {
      const row = queue.nextOpen();
      if (row) await go(row);
      else tell(queue.isCurrentOpen() ? "This is the last one" : "All done. Press x to export");
    }),
  exercise: ({ exercise }) => act(() => go(queue.first(exercise))),
  file: ({ file }) => act(() => ask("look", {}, { file })),
  hide: () => act(() => ask("look", {}, { hidden: !memory.place.hidden }).then(queue.clearSearch)),
  group: ({ group, exercise }) =>
    act(async () => {
      closeAll();
      queue.showGroup(Number(group), exercise);
      await go(queue.first(exercise));
      cursor.wholeGroup = true;
      showCursor();
    }),

  decide: ({ section, seen, values }) =>
    act(async () => {
      await save("decide", { section, seen: handles(seen), values: JSON.parse(values), scope: scopeOf(section) });
      if (section === "marks" && values !== "null") chooseItem(cursor.item + 1);
      if ($("#overview").open) await overview("whole_class");
    }, NOT_SAVED),
  form: openForm,
  comment: () => openForm({ section: "comments", subject: "new", values: JSON.stringify({ line: gradedLine() || "" }) }),
  remove: () => submit(null),
  confirm: () => act(() => save("confirm"), NOT_SAVED),
  undo: () => act(() => reverse(memory.undo, memory.redo, "Undone"), { failure: "Not undone." }),
  redo: () => act(() => reverse(memory.redo, memory.undo, "Redone"), { failure: "Not redone." }),

  repair: () =>
    act(async () => {
      if (!gradedLine()) return tell("First choose a line, with ↓ or a click");
      const field = $("#repair input");
      field.value = (await ask("line", { line: cursor.line })).text;
      $("#repair h2").textContent = `Try a repair of ${lineName(cursor.line)}`;
      $("#trial").replaceChildren();
      show($("#repair"));
      field.focus();
    }),
  regrade: () =>
    act(async () => {
      tell("Grading…");
      await ask("regrade");
      closeAll();
      tell("Graded again");
    }),

  overview: ({ name }) => act(() => overview(name)),
  help: () => show($("#help")),
  close: closeAll,
  download: () => act(async () => download(await ask("download"))),
  export: ({ what }) =>
    act(async () => {
      const say = (lines) =>
        $("#remarks")?.replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
      say(["Preparing the file…"]);
      const answer = await ask("export", { what }).finally(() => say([]));
      download(answer);
      say(answer.remarks);
    }),
  merge: () => {
    $("#theirs").onchange = ({ target }) => {
      const [file] = target.files;
      act(() => merge(file).finally(() => (target.value = "")), NOT_SAVED);
    };
    $("#theirs").click();
  },
  settle: (data, button) =>
    act(async () => {
      const rows = button.closest("[data-dispute]") ? [button.closest("[data-dispute]")] : all("[data-dispute]");
      await save("settle", { disputes: rows.map((row) => row.dataset.dispute), takes: "takes" in data });
      await overview("disputes");
    }, NOT_SAVED),
};

$("#repair form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (session.pending) return;
  $("#trial").textContent = "Running…";
  act(async () => {
    const trying = ask("repair", { line: cursor.line, text: $("#repair input").value });
    $("#trial").innerHTML = (await trying.finally(() => $("#trial").replaceChildren())).html;
  });
});

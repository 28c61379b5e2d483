// Runs the program on the student's own input, files or call of a function.
import { button, element, fill, notice, reveal } from "../dom.js";
import { _ } from "../text.js";
import { explanation, panels } from "./panels.js";

const ROWS = { call: 3, args: 1 };

/** `code` gives a text that changes whenever the student's code does. */
export function ownData(exercise, store, perform, code) {
  const fields = exercise.own_data.map(({ key, example }) => {
    const field = element("textarea", {
      name: key,
      rows: ROWS[key] ?? 6,
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "off",
      autocorrect: "off",
      oninput: () => {
        store.write(exercise, key, field.value);
        markIfOld();
      },
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(),
    });
    field.value = store.read(exercise, key) ?? example;
    return field;
  });
  const typed = () => Object.fromEntries(fields.map((field) => [field.name, field.value]));
  const state = () => JSON.stringify([typed(), code()]);
  const outdated = notice("outdated", _("You have changed the code or the data since this run."));
  const outcome = element("div.outcome", { role: "status" });
  let latest = null;

  function markIfOld() {
    outdated.hidden = !outcome.hasChildNodes() || latest.state === state();
  }

  async function run() {
    const thisRun = (latest = { state: state() });
    const show = (...parts) => {
      fill(outcome, parts);
      markIfOld();
      if (parts.length && outdated.hidden) reveal(outcome);
    };
    show();
    const isComplete = await perform("try", { typed: typed() }, (shown) =>
      show(
        explanation(shown, panels(shown.panels)),
        shown.notes.map((note) => notice("advice", note)),
      ),
    );
    if (!isComplete && thisRun === latest) show(notice("info", _("The program was stopped before the end.")));
  }

  markIfOld();
  const node = element(
    "div.own-data",
    fields.map((field, index) => element("label", exercise.own_data[index].caption, field)),
    button(_("Run with my own data"), run, "primary"),
    outdated,
    outcome,
  );
  return { title: _("My own data"), node, onCodeChange: markIfOld };
}

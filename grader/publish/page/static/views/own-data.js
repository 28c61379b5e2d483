// Runs the program on the student's own input, or on their own call of a function.
import { button, element, fill, notice } from "../dom.js";
import { _ } from "../text.js";
import { explanation, panels } from "./panels.js";

export function ownData(exercise, store, perform) {
  const captions = { call: _("A call of your function"), input: _("Input for your program") };
  const fields = Object.entries(exercise.own_data).map(([item, example]) => {
    const field = element("textarea", {
      name: item,
      rows: item === "call" ? 3 : 7,
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "off",
      autocorrect: "off",
      oninput: () => store.write(exercise, item, field.value),
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(),
    });
    field.value = store.read(exercise, item) ?? example;
    return field;
  });
  const outcome = element("div.outcome", { role: "status" });

  function run() {
    fill(outcome);
    const data = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    perform("try", data, (shown) =>
      fill(
        outcome,
        explanation(shown, panels(shown.panels)),
        shown.notes.map((note) => notice("advice", note)),
      ),
    );
  }

  const node = element(
    "div.own-data",
    fields.map((field) => element("label", captions[field.name] ?? field.name, field)),
    button(_("Run with my own data"), run, "primary"),
    outcome,
  );
  return { title: _("My own data"), node };
}

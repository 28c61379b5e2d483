// The editor with its buttons, and the tabs that run its code.
import { button, element, fill, notice, reveal } from "../dom.js";
import { _ } from "../text.js";
import { ownData } from "./own-data.js";
import { Player } from "./player.js";
import { Project } from "./project.js";
import { tabs } from "./tabs.js";
import { testList } from "./tests.js";

export async function workspace(app, exercise, signal) {
  if (exercise.obstacle) return withoutEditor(exercise, exercise.obstacle);
  const library = await import("../editor.js").catch(console.error);
  if (!library)
    return withoutEditor(
      exercise,
      _("The editor could not be loaded. Check your connection and reload the page."),
    );

  const { store } = app;
  const project = new Project(exercise, store, library.createEditor, { onChange, onRun: runTests }, signal);
  const isOneFile = exercise.files.length === 1;
  const code = () => JSON.stringify(project.code());
  const activity = activityOf(app.python, exercise, project);
  const tests = testList(exercise, activity.perform, code, (solution) => {
    store.write(exercise, "solution", solution);
    noteIfSolved();
  });
  const own = ownData(exercise, store, activity.perform, code);
  const player = exercise.grid && new Player(exercise, store, activity.perform, signal);
  const results = tabs([tests, own, player].filter(Boolean));

  /** Only while the code is that which passed. */
  function noteIfSolved() {
    store.write(exercise, "solved", store.read(exercise, "solution") === code() ? "yes" : "");
  }

  function onChange(isFromAnotherTab) {
    if (!isFromAnotherTab) noteIfSolved();
    tests.onCodeChange();
    own.onCodeChange();
    player?.forgetFrames();
  }

  function runTests() {
    results.select(0);
    tests.run();
  }

  const chooser = element("input", { type: "file", accept: ".py,.ipynb", hidden: true });
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    const text = await file.text();
    chooser.value = "";
    if (!/\.ipynb/i.test(file.name)) return project.put(file.name, text);
    await activity.perform("notebook", { name: file.name, saved: text }, ({ code, message }) =>
      message ? fill(activity.trouble, notice("bad", message)) : project.put(file.name, code),
    );
  });

  return element(
    "div.workspace",
    element(
      "section.card.editor",
      element(
        "header.bar",
        project.names,
        project.saved,
        chooser,
        button(_("Open a file"), () => chooser.click(), "quiet"),
        button(isOneFile ? _("Download") : _("Download zip"), () => project.download(), "quiet"),
        button(_("Start again"), () => project.startAgain(), "quiet"),
      ),
      project.node,
      element(
        "footer.bar",
        button(_("Run tests"), runTests, "primary"),
        activity.node,
        element(
          "span.keys",
          { id: "editor-keys" },
          _("Ctrl+Enter runs the tests. Tab indents; Esc, then Tab leaves the editor."),
        ),
      ),
    ),
    activity.trouble,
    results.node,
  );
}

function withoutEditor(exercise, reason) {
  return element("div.workspace", notice("info", reason), tabs([testList(exercise)]).node);
}

/** Runs tasks on the editor's code, and shows that one is under way. */
function activityOf(python, exercise, project) {
  const status = element("span.busy");
  const node = element(
    "span.activity",
    { hidden: true },
    button(_("Stop"), () => python.stop()),
    status,
  );
  const trouble = element("div", { role: "alert" });
  let underWay = 0;

  async function perform(name, request, show, { isQuiet = false } = {}) {
    fill(trouble);
    fill(status, python.isLoaded ? _("Running…") : _("Loading Python. The first run takes a moment…"));
    underWay += 1;
    // A quick frame of an animation must not make the buttons blink.
    const delay = setTimeout(() => (node.hidden = false), isQuiet ? 400 : 0);
    const onStep = (step) => (step.started ? fill(status, _("Running…")) : show(step));
    try {
      return await python.perform(
        name,
        { ...request, exercise: JSON.stringify(exercise.model), code: project.code() },
        onStep,
      );
    } catch (error) {
      const words = _(
        "Python could not be started, or has failed. This is no fault of your code. Check your connection and try again.",
      );
      fill(trouble, notice("bad", [words, element("small", error.message.trim().split("\n").at(-1))]));
      reveal(trouble);
      console.error(error);
      return false;
    } finally {
      clearTimeout(delay);
      underWay -= 1;
      if (underWay === 0) node.hidden = true;
    }
  }

  return { node, trouble, perform };
}

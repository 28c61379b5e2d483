// The editor with its buttons, and the tabs that run its code.
import { button, element, fill, notice } from "../dom.js";
import { _ } from "../text.js";
import { ownData } from "./own-data.js";
import { Player } from "./player.js";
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
  const saved = element("span.saved");
  const editor = library.createEditor({
    code: store.read(exercise, "code") ?? exercise.starter,
    onChange,
    onRun: runTests,
  });
  const activity = activityOf(app.python, exercise, editor);
  const tests = testList(exercise, activity.perform, (isSolved) =>
    store.write(exercise, "solved", isSolved ? "yes" : ""),
  );
  const player = exercise.grid && new Player(exercise, store, activity.perform, signal);
  const results = tabs([tests, ownData(exercise, store, activity.perform), player].filter(Boolean));
  let isFollowing = false;
  store.watch(exercise, "code", follow, signal);
  signal.addEventListener("abort", editor.destroy);

  function follow(code) {
    isFollowing = true;
    editor.replace(code);
    isFollowing = false;
  }

  function onChange(code) {
    // Writing back what another tab has just saved could undo that tab's next keystroke.
    const isKept = isFollowing || store.write(exercise, "code", code);
    fill(saved, isKept ? _("Saved in this browser") : _("Not saved. Download your code to keep it."));
    saved.classList.toggle("lost", !isKept);
    tests.markOutdated();
    player?.forgetFrames();
  }

  function runTests() {
    results.select(0);
    results.node.firstChild.scrollIntoView({ block: "nearest" });
    tests.run();
  }

  function startAgain() {
    if (!confirm(_("Replace your code with the starting code? Ctrl+Z brings it back."))) return;
    editor.replace(exercise.starter);
    editor.focus();
  }

  const chooser = element("input", { type: "file", accept: ".py,.ipynb", hidden: true });
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    const text = await file.text();
    chooser.value = "";
    if (!/\.ipynb/i.test(file.name)) return editor.replace(text);
    await activity.perform("notebook", { name: file.name, saved: text }, ({ code, message }) =>
      message ? fill(activity.trouble, notice("bad", message)) : editor.replace(code),
    );
  });

  return element(
    "div.workspace",
    element(
      "section.card.editor",
      element(
        "header.bar",
        element("code.file", exercise.file_name),
        saved,
        chooser,
        button(_("Open a file"), () => chooser.click(), "quiet"),
        button(_("Download"), () => download(exercise.file_name, editor.code()), "quiet"),
        button(_("Start again"), startAgain, "quiet"),
      ),
      editor.node,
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
function activityOf(python, exercise, editor) {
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
    const reveal = setTimeout(() => (node.hidden = false), isQuiet ? 400 : 0);
    const onStep = (step) => (step.started ? fill(status, _("Running…")) : show(step));
    try {
      return await python.perform(
        name,
        { ...request, exercise: JSON.stringify(exercise.model), code: editor.code() },
        onStep,
      );
    } catch (error) {
      const words = _(
        "Python could not be started, or has failed. This is no fault of your code. Check your connection and try again.",
      );
      fill(trouble, notice("bad", [words, element("small", error.message.trim().split("\n").at(-1))]));
      console.error(error);
      return false;
    } finally {
      clearTimeout(reveal);
      underWay -= 1;
      if (underWay === 0) node.hidden = true;
    }
  }

  return { node, trouble, perform };
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/x-python;charset=utf-8" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

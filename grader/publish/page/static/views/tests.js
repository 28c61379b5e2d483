// The visible cases, each with its state: not run, passed or failed.
import { button, element, fill, notice, reveal } from "../dom.js";
import { _ } from "../text.js";
import { explanation, panels, scrollToMarks } from "./panels.js";

/** `code` gives the student's code as one text. `onJudged` is given that text if it passes, or else "". */
export function testList(exercise, perform, code, onJudged) {
  const rows = exercise.cases.map(testRow);
  const summary = element("div.summary", { role: "status" });
  const outdated = notice("outdated", _("You have changed the code since this run."));
  outdated.hidden = true;
  const node = element(
    "div.tests",
    outdated,
    summary,
    exercise.remarks.map((remark) => notice("info", remark)),
    rows.length > 0 &&
      element(
        "div.cases",
        rows.map((row) => row.node),
      ),
    exercise.hidden_cases > 0 &&
      element(
        "p.muted",
        _("Hidden tests, which your teacher will also run: {count}", { count: exercise.hidden_cases }),
      ),
  );
  const inState = (state) => rows.filter((row) => row.node.dataset.state === state);
  let latest = null;

  async function run(first = 0) {
    const thisRun = (latest = { code: code() });
    let opened = null;
    rows.slice(first).forEach((row) => row.show(null));
    fill(summary);
    outdated.hidden = true;
    node.setAttribute("aria-busy", true);
    const isComplete = await perform("check", { first }, (step) => {
      if (step.summary) return conclude(step.summary, thisRun.code);
      // One open failure is enough to work on. A failure of the whole file is shown once, above the list.
      const isFirstFailure = step.result.state !== "passed" && !step.result.never_ran && !opened && !first;
      if (isFirstFailure) opened = rows[step.index].node;
      rows[step.index].show(step.result, isFirstFailure);
    });
    if (thisRun !== latest) return;
    node.setAttribute("aria-busy", false);
    if (!isComplete) fill(summary, notice("info", _("The tests were stopped before the end.")));
    // A student who has gone on typing is left in peace.
    if (outdated.hidden) [opened, summary].filter(Boolean).forEach(reveal);
  }

  function conclude({ notes, refusal }, judgedCode) {
    const [total, passed, left] = [rows, inState("passed"), inState("not-run")].map(({ length }) => length);
    const isSolved = total > 0 && passed === total;
    const words = isSolved
      ? _("All tests passed: {passed} of {total}", { passed, total })
      : _("Tests passed: {passed} of {total}", { passed, total });
    fill(
      summary,
      total > 0 &&
        element(
          `p.score${isSolved ? ".good" : ""}`,
          words,
          element("progress", { value: passed, max: total }),
        ),
      left > 0 &&
        left < total &&
        element(
          "p.notice.rest",
          _("The program went past a limit, so the remaining tests were not run."),
          button(_("Run the rest ({count})", { count: left }), () => run(total - left)),
        ),
      refusal && explanation(refusal),
      notes.map((note) => notice("advice", note)),
    );
    onJudged(isSolved ? judgedCode : "");
  }

  const onCodeChange = () => (outdated.hidden = !latest || latest.code === code());
  return { title: _("Tests"), node, run, onCodeChange };
}

function testRow({ name, given, answers }) {
  const state = element("span.state");
  const body = element("div.body");
  const head = element(
    "summary",
    element("span.sign", { "aria-hidden": "true" }),
    element("span.name", name),
    state,
  );
  const node = element("details.case", { ontoggle: () => scrollToMarks(body) }, head, body);

  function show(result, shouldOpen = false) {
    node.dataset.state = result?.state ?? "not-run";
    node.dataset.verdict = result?.verdict ?? "";
    const words = {
      passed: _("passed"),
      failed: _("failed: {reason}", { reason: result?.label }),
      unjudged: _("not judged"),
    };
    fill(state, words[result?.state] ?? _("not run"));
    const compared = [...(result?.expected ?? answers), ...(result?.actual ?? [])];
    const data = element("div.panels", panels(given), panels(compared));
    fill(body, explanation(result ?? {}, data));
    node.open = shouldOpen;
  }

  show(null);
  return { node, show };
}

// The visible cases, each with its state: not run, passed or failed.
import { element, fill, notice } from "../dom.js";
import { _ } from "../text.js";
import { explanation, panels } from "./panels.js";

export function testList(exercise, perform, onFinished) {
  const rows = exercise.cases.map(testRow);
  const summary = element("div.summary", { role: "status" });
  const outdated = element("p.muted", { hidden: true }, _("You have changed the code since this run."));
  const node = element(
    "div.tests",
    summary,
    outdated,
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
  let latestRun = 0;

  async function run() {
    const thisRun = ++latestRun;
    let hasOpened = false;
    rows.forEach((row) => row.show(null));
    fill(summary);
    outdated.hidden = true;
    node.setAttribute("aria-busy", true);
    const isComplete = await perform("check", {}, (step) => {
      if (step.summary) return conclude(step.summary);
      // One open failure is enough to work on. A failure of the whole file is shown once, above the list.
      const isFirstFailure = step.result.state !== "passed" && !step.result.never_ran && !hasOpened;
      hasOpened ||= isFirstFailure;
      rows[step.index].show(step.result, isFirstFailure);
    });
    if (thisRun !== latestRun) return;
    node.setAttribute("aria-busy", false);
    if (!isComplete) fill(summary, notice("info", _("The tests were stopped before the end.")));
  }

  function conclude({ passed, notes, refusal }) {
    const total = rows.length;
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
      refusal && explanation(refusal),
      notes.map((note) => notice("advice", note)),
    );
    onFinished(isSolved);
  }

  return { title: _("Tests"), node, run, markOutdated: () => (outdated.hidden = latestRun === 0) };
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
  const node = element("details.case", head, body);

  function show(result, shouldOpen = false) {
    node.dataset.state = result?.state ?? "not-run";
    node.dataset.verdict = result?.verdict ?? "";
    const words = {
      passed: _("passed"),
      failed: _("failed: {reason}", { reason: result?.label }),
      unjudged: _("not judged"),
    };
    fill(state, words[result?.state] ?? _("not run"));
    const data = panels([...given, ...(result?.expected ?? answers), ...(result?.actual ?? [])]);
    fill(body, explanation(result ?? {}, data));
    if (result) node.open = shouldOpen;
  }

  show(null);
  return { node, show };
}

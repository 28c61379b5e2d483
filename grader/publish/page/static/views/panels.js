// Draws what in_browser/views.py describes: texts, boards and the explanation of a run.
import { element, notice } from "../dom.js";
import { _ } from "../text.js";

export function panels(list) {
  return (
    list.length > 0 &&
    element(
      "div.panels",
      list.map((panel) => (panel.svg ? sketch : panel.rows ? board : panel.cells ? frame : text)(panel)),
    )
  );
}

export function explanation({ message, error, advice = [] }, ...data) {
  return [
    message && element("p.message", message),
    error && element("pre.error", { tabindex: 0 }, error),
    data,
    advice.map((sentence) => notice("advice", sentence)),
  ];
}

/** The first difference in a wide or long panel may lie outside it. */
export function scrollToMarks(node) {
  for (const box of node.querySelectorAll(".panel > :last-child")) {
    const mark = box.querySelector("mark, .wrong")?.getBoundingClientRect();
    const { left, right, top, bottom } = box.getBoundingClientRect();
    if (mark?.right > right) box.scrollLeft += mark.left - (left + right) / 2;
    if (mark?.bottom > bottom) box.scrollTop += mark.top - (top + bottom) / 2;
  }
}

function text({ label, remark, lines }) {
  const line = ([before, wrong, after]) => [
    before,
    wrong !== undefined && element("mark", wrong || " "),
    after,
    "\n",
  ];
  return element(
    "figure.panel",
    element("figcaption", label, remark && element("span.muted", ` · ${remark}`)),
    lines.length ? element("pre", lines.map(line)) : element("pre.muted.nothing", _("nothing")),
  );
}

function frame({ label, remark, cells, mark }) {
  const row = (texts, number) =>
    element(
      "tr",
      texts.map((text, column) =>
        element(
          number && column ? "td" : "th",
          mark?.[0] === number && mark[1] === column ? element("mark", text) : text,
        ),
      ),
    );
  return element(
    "figure.panel",
    element("figcaption", label, element("span.muted", ` · ${remark}`)),
    element("div.frame", { tabindex: 0 }, element("table", cells.map(row).slice(cells[0].join("") ? 0 : 1))),
  );
}

function sketch({ label, remark, svg }) {
  const drawn = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const caption = element("figcaption", label, remark && element("span.muted", ` · ${remark}`));
  return element("figure.panel", caption, drawn);
}

function board({ label, rows, blank }) {
  const cell = ([sign, isWrong]) =>
    element(`span${sign === blank ? "" : ".filled"}${isWrong ? ".wrong" : ""}`, sign);
  return element(
    "figure.panel",
    element("figcaption", label),
    element(
      "div.picture",
      rows.map((row) => element("div", row.map(cell))),
    ),
  );
}

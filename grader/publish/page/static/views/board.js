// A board to draw on, by mouse, finger or keyboard. Its rows are arrays of characters.
import { element, fill } from "../dom.js";
import { _ } from "../text.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Board {
  node = element("div.board", { role: "group", "aria-label": _("Board") });
  #signs;
  #onDraw;
  #rows = [];
  #cells = [];
  #brush = null;
  #isPressed = false;

  /** `signs` are the kinds of cell, the empty one first. A click gives a cell the next kind. */
  constructor(signs, onDraw) {
    this.#signs = signs;
    this.#onDraw = onDraw;
    this.node.addEventListener("pointerleave", () => (this.#brush = null));
  }

  get rows() {
    return this.#rows;
  }

  endStroke() {
    this.#brush = null;
  }

  show(rows) {
    if (rows.map((row) => row.length).join() !== this.#rows.map((row) => row.length).join())
      this.#build(rows);
    this.#rows = rows;
    rows.forEach((row, y) => row.forEach((sign, x) => this.#dress(this.#cells[y][x], sign)));
  }

  #build(rows) {
    this.#cells = rows.map((row, y) => row.map((sign, x) => this.#cell(y, x)));
    this.node.style.setProperty("--columns", Math.max(...rows.map((row) => row.length)));
    this.node.style.setProperty("--rows", rows.length);
    fill(
      this.node,
      this.#cells.map((row) => element("div", row)),
    );
  }

  #cell(y, x) {
    const next = () => this.#signs[(this.#signs.indexOf(this.#rows[y][x]) + 1) % this.#signs.length];
    return element("button", {
      type: "button",
      tabindex: y || x ? -1 : 0,
      "aria-label": _("Row {row}, column {column}", { row: y + 1, column: x + 1 }),
      // A mouse draws as it is dragged. A finger scrolls, so it draws only by tapping.
      onpointerdown: (event) => {
        this.#brush = event.pointerType === "mouse" && event.button === 0 ? next() : null;
        this.#isPressed = this.#brush !== null;
        if (this.#brush) this.#paint(y, x, this.#brush);
      },
      onpointerenter: (event) => event.buttons === 1 && this.#brush && this.#paint(y, x, this.#brush, true),
      onclick: (event) => (event.detail === 0 || !this.#isPressed) && this.#paint(y, x, next()),
      onkeydown: (event) => this.#move(event, y, x),
    });
  }

  #dress(cell, sign) {
    const kind = this.#signs.indexOf(sign);
    cell.dataset.sign = sign;
    cell.setAttribute("aria-pressed", kind > 0);
    cell.style.setProperty("--turn", Math.max(kind - 1, 0));
    cell.textContent = this.#signs.length > 2 && kind > 0 ? sign : "";
  }

  #paint(y, x, sign, continuesStroke = false) {
    const rows = this.#rows.map((row) => [...row]);
    rows[y][x] = sign;
    this.#onDraw(rows, continuesStroke);
  }

  #move(event, y, x) {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    const [down, right] = MOVES[event.key];
    const target = this.#cells[y + down]?.[x + right];
    if (!target) return;
    for (const cell of this.#cells.flat()) cell.tabIndex = cell === target ? 0 : -1;
    target.focus();
  }
}

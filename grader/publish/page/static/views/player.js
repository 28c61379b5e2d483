// Plays a drawn board as an animation. Every frame is the output of the student's own program.
import { button, element, fill, reveal } from "../dom.js";
import { _ } from "../text.js";
import { Board } from "./board.js";
import { explanation, panels } from "./panels.js";

export class Player {
  title = _("Animation");
  #exercise;
  #store;
  #perform;
  #signs;
  #board;
  #drawing;
  #earlierDrawings = [];
  #frames = new Map();
  /** -1 while the drawing itself is shown. */
  #step = -1;
  /** Changes whenever what is being played or fetched is no longer wanted. */
  #turn = 0;
  #isPlaying = false;

  #play = button("", () => (this.#isPlaying ? this.#pause() : this.#start()), "primary");
  #next = button(_("Step"), () => this.#stepOnce());
  #undo = button(_("Undo"), () => this.#setDrawing(this.#earlierDrawings.pop()), "quiet");
  #speed = element("input", { type: "range", min: 1, max: 12, value: 4 });
  #counter = element("span.counter");
  #problem = element("div.outcome", { role: "status" });
  #sizes;

  constructor(exercise, store, perform, signal) {
    this.#exercise = exercise;
    this.#store = store;
    this.#perform = perform;
    this.#signs = [...exercise.grid.cells];
    this.#board = new Board(this.#signs, (rows, continuesStroke) => this.#paint(rows, continuesStroke));
    const size = () =>
      element("input", {
        type: "number",
        min: 1,
        max: exercise.grid.max_size,
        onchange: () => this.#resize(),
      });
    this.#sizes = [size(), size()];
    this.node = this.#layout();
    this.#drawing = this.#parsed(store.read(exercise, "board")) ?? exercise.grid.start.map((row) => [...row]);
    this.#rewind();
    signal.addEventListener("abort", () => this.#pause());
  }

  onLeave() {
    this.#pause();
  }

  forgetFrames() {
    this.#frames = new Map();
    if (this.#step >= 0 || this.#isPlaying) this.#rewind();
    else this.#pause();
  }

  #layout() {
    const blank = () => this.#drawing.map((row) => row.map(() => this.#signs[0]));
    return element(
      "div.player",
      element("p.muted", _("Click the cells to draw a board. Your program works out each step.")),
      element(
        "div.controls",
        this.#play,
        this.#next,
        button(_("Rewind"), () => this.#rewind()),
        element("label", _("Speed"), this.#speed),
        this.#counter,
      ),
      this.#problem,
      element("div.stage", this.#board.node),
      element(
        "div.controls",
        element("label", _("Rows"), this.#sizes[0]),
        element("label", _("Columns"), this.#sizes[1]),
        this.#undo,
        button(_("Clear"), () => this.#draw(blank()), "quiet"),
        button(_("Example"), () => this.#draw(this.#exercise.grid.start.map((row) => [...row])), "quiet"),
      ),
    );
  }

  /** A saved drawing, unless the exercise has changed so that it no longer fits. */
  #parsed(text) {
    const rows = text?.split("\n").map((row) => [...row]) ?? [];
    const fits = (items) => items.length > 0 && items.length <= this.#exercise.grid.max_size;
    return fits(rows) && rows.every((row) => fits(row) && row.every((sign) => this.#signs.includes(sign)))
      ? rows
      : null;
  }

  /** A frame is the program's work, so a click on one only brings the drawing back. */
  #paint(rows, continuesStroke) {
    if (this.#step >= 0) {
      this.#board.endStroke();
      this.#rewind();
    } else if (continuesStroke) this.#setDrawing(rows);
    else this.#draw(rows);
  }

  #draw(rows) {
    if (JSON.stringify(rows) !== JSON.stringify(this.#drawing)) this.#earlierDrawings.push(this.#drawing);
    this.#setDrawing(rows);
  }

  #setDrawing(rows) {
    this.#drawing = rows;
    this.#frames = new Map();
    this.#store.write(this.#exercise, "board", rows.map((row) => row.join("")).join("\n"));
    this.#rewind();
  }

  #resize() {
    if (!this.#sizes.every((input) => input.valueAsNumber >= 1)) return this.#rewind();
    const within = (input) => Math.min(Math.trunc(input.valueAsNumber), this.#exercise.grid.max_size);
    const [height, width] = this.#sizes.map(within);
    const row = (unused, y) =>
      Array.from({ length: width }, (unused, x) => this.#drawing[y]?.[x] ?? this.#signs[0]);
    this.#draw(Array.from({ length: height }, row));
  }

  #rewind() {
    this.#step = -1;
    this.#board.show(this.#drawing);
    this.#undo.disabled = this.#earlierDrawings.length === 0;
    this.#sizes[0].value = this.#drawing.length;
    this.#sizes[1].value = this.#drawing[0].length;
    fill(this.#problem);
    this.#pause();
  }

  #pause() {
    this.#turn += 1;
    this.#isPlaying = false;
    this.#showState();
  }

  #showState() {
    const values = { step: this.#step, last: this.#exercise.grid.max_step };
    fill(this.#play, this.#isPlaying ? _("Pause") : _("Play"));
    fill(this.#counter, this.#step < 0 ? _("Your drawing") : _("Step {step} of {last}", values));
    this.#next.disabled = this.#step >= values.last;
  }

  async #start() {
    if (this.#step >= this.#exercise.grid.max_step) this.#rewind();
    const turn = ++this.#turn;
    this.#isPlaying = true;
    this.#showState();
    while (turn === this.#turn) {
      const delay = new Promise((resolve) => setTimeout(resolve, 1000 / this.#speed.valueAsNumber));
      const hasMoved = await this.#advance(turn);
      if (hasMoved && this.#step < this.#exercise.grid.max_step) await delay;
      else if (turn === this.#turn) this.#pause();
    }
  }

  #stepOnce() {
    this.#pause();
    this.#advance(this.#turn);
  }

  async #advance(turn) {
    const step = this.#step + 1;
    const frames = this.#frames;
    fill(this.#problem);
    if (!frames.has(step)) {
      const request = { step, board: this.#drawing.map((row) => row.join("")) };
      const keep = (shown) => {
        if (shown.frame)
          frames.set(
            step,
            shown.frame.map((row) => [...row]),
          );
        else if (turn === this.#turn) reveal(fill(this.#problem, explanation(shown, panels(shown.panels))));
      };
      await this.#perform("frame", request, keep, { isQuiet: true });
    }
    if (turn !== this.#turn || !frames.has(step)) return false;
    this.#step = step;
    this.#board.show(frames.get(step));
    this.#showState();
    return true;
  }
}

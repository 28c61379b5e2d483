// Holds a running program to its limits. Needs no shared memory, and so no special headers from the host.

const SIGXCPU = 24;
const POLLS_PER_CLOCK_READING = 128;

export class Guard {
  /** The limit that the program went past, named as in the model's `Stop`. */
  stop = null;
  #deadline = Infinity;
  #largestHeap = Infinity;
  #room = { output: Infinity, disk: Infinity };

  constructor(pyodide) {
    // Python polls this "buffer" for signals as it runs. The signal's handler exits; nothing can catch that.
    let polls = 0;
    const poll = () => (++polls % POLLS_PER_CLOCK_READING === 0 && this.#isLate() ? SIGXCPU : 0);
    pyodide.setInterruptBuffer(Object.defineProperty({}, 0, { get: poll, set() {} }));

    // A refusal to grow reaches the program as a MemoryError, as on the command line.
    const guard = this;
    const grow = WebAssembly.Memory.prototype.grow;
    WebAssembly.Memory.prototype.grow = function (pages) {
      if (this.buffer.byteLength + pages * 65536 > guard.#largestHeap) throw new RangeError("memory limit");
      return grow.call(this, pages);
    };
  }

  during(job, heapAtStart, action) {
    this.stop = null;
    this.#room = { output: job.output_bytes, disk: job.disk_bytes };
    this.#largestHeap = heapAtStart + job.memory_bytes;
    this.#deadline = performance.now() + job.seconds * 1000;
    try {
      return action();
    } finally {
      this.#room = { output: Infinity, disk: Infinity };
      this.#deadline = this.#largestHeap = Infinity;
    }
  }

  /** Throws right through the program, which cannot catch it, once it has written too much. */
  charge(kind, bytes) {
    this.#room[kind] -= bytes;
    if (this.#room[kind] >= 0) return;
    this.stop = kind;
    throw new Error(`${kind} limit`);
  }

  #isLate() {
    if (performance.now() > this.#deadline) this.stop = "cpu_time";
    return this.stop !== null;
  }
}

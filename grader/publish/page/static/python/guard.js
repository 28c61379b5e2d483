// Holds a running program to its limits. Needs no shared memory, and so no special headers from the host.

const SIGXCPU = 24;
const SIGPROF = 27;
const POLLS_PER_CLOCK_READING = 128;

export class Guard {
  /** The limit that the program went past, named as in the model's `Stop`. */
  stop = null;
  #deadline = Infinity;
  #timer = Infinity;
  #largestHeap = Infinity;
  #lacksMemory = false;
  #room = { output: Infinity, disk: Infinity };

  constructor(pyodide) {
    // Python polls this "buffer" for signals as it runs. SIGXCPU's handler exits; nothing can catch that.
    let polls = 0;
    const poll = () => (++polls % POLLS_PER_CLOCK_READING === 0 ? this.#dueSignal() : 0);
    pyodide.setInterruptBuffer(Object.defineProperty({}, 0, { get: poll, set() {} }));

    // After a refusal Python asks for less, so only its last request tells.
    const guard = this;
    const grow = WebAssembly.Memory.prototype.grow;
    WebAssembly.Memory.prototype.grow = function (pages) {
      guard.#lacksMemory = this.buffer.byteLength + pages * 65536 > guard.#largestHeap;
      if (guard.#lacksMemory) throw new RangeError("memory limit");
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
      // Without memory, a program may end in any way: not even its MemoryError can be reported.
      if (this.#lacksMemory) this.stop = "memory";
      this.#lacksMemory = false;
      this.#room = { output: Infinity, disk: Infinity };
      this.#deadline = this.#timer = this.#largestHeap = Infinity;
    }
  }

  /** For one test of a suite. 0 cancels it. */
  setTimer(seconds) {
    this.#timer = seconds ? performance.now() + seconds * 1000 : Infinity;
  }

  charge(kind, bytes) {
    this.#room[kind] -= bytes;
    if (this.#room[kind] < 0) this.end(kind);
  }

  /** Throws right through the program, which cannot catch it. */
  end(stop) {
    this.stop = stop;
    this.#deadline = 0;
    throw new Error(`${stop} limit`);
  }

  #dueSignal() {
    const now = performance.now();
    if (now < Math.min(this.#deadline, this.#timer) && !this.#lacksMemory) return 0;
    this.stop ??= "cpu_time";
    const signal = now >= this.#timer ? SIGPROF : SIGXCPU;
    this.#timer = Infinity;
    return signal;
  }
}

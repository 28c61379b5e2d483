// Python for the page: one worker runs the student's program, and another holds the answers and judges.
import { fetchJson } from "../files.js";
import { joined } from "./disk.js";
import { downloadPyodide } from "./download.js";
import { Remote } from "./remote.js";

// The runner stops a program by itself, unless that is stuck inside one long operation.
const GRACE_SECONDS = 1;
// A run that is no longer wanted may still end in this time, which saves starting a new runner.
const STOP_SECONDS = 0.3;

export class Python {
  #pins;
  #files = null;
  #judge = null;
  #runner = null;
  /** What the runner holds in its saved memory. */
  #preloaded = { packages: [], imports: [] };
  #task = null;
  #lastRun = Promise.resolve();
  #isLoaded = false;

  constructor(pins) {
    this.#pins = pins;
  }

  get isLoaded() {
    return this.#isLoaded;
  }

  /**
   * Does one task of in_browser/tasks.py, in place of any that is under way, and hands `show` what it
   * has to show. Resolves to false if it was stopped.
   */
  async perform(name, request, show) {
    this.stop();
    const task = (this.#task = new AbortController());
    const unlessStopped = (promise) => raceWithAbort(promise, task.signal);
    try {
      const [judge] = await unlessStopped(Promise.all([this.#startJudge(), this.#startRunner()]));
      this.#isLoaded = true;
      show({ started: true });
      let step = await unlessStopped(judge.call("begin", name, request));
      while (step) {
        let run;
        if (step.job) run = await unlessStopped(this.#run(step.job, task.signal));
        else show(step);
        step = await unlessStopped(judge.call("resume", run));
      }
      return true;
    } catch (error) {
      if (task.signal.aborted) return false;
      this.#forgetWorkers();
      throw error;
    }
  }

  stop() {
    this.#task?.abort();
  }

  /** One run at a time: a stopped task's last run may still be ending. */
  #run(job, signal) {
    const run = this.#lastRun.then(() => this.#runNow(job, signal));
    this.#lastRun = run.catch(() => {});
    return run;
  }

  async #runNow(job, signal) {
    await this.#preloadFor(job);
    const runner = await this.#startRunner();
    signal.throwIfAborted();
    const output = [];
    runner.onNews = (bytes) => output.push(bytes);
    const patience = new AbortController();
    const giveUpIn = (seconds) => setTimeout(() => patience.abort(), seconds * 1000);
    const timer = giveUpIn(job.seconds + GRACE_SECONDS);
    signal.addEventListener("abort", () => giveUpIn(STOP_SECONDS), { signal: patience.signal });
    try {
      return await raceWithAbort(runner.call("run", job), patience.signal);
    } catch (error) {
      runner.end();
      this.#runner = null;
      if (patience.signal.aborted) return { stop: "cpu_time", stdout: joined(output) };
      throw error;
    } finally {
      clearTimeout(timer);
      patience.abort();
    }
  }

  /** A job that needs more gets a new runner, so that no import is charged to a program. */
  async #preloadFor({ packages, imports }) {
    const held = this.#preloaded;
    const isHeld = (names, among) => names.every((name) => among.includes(name));
    const isSame = isHeld(packages, held.packages) && isHeld(held.packages, packages);
    if (!packages.length || (isSame && isHeld(imports, held.imports))) return;
    (await this.#runner)?.end();
    this.#runner = null;
    this.#preloaded = { packages, imports: [...new Set([...(isSame ? held.imports : []), ...imports])] };
  }

  #startJudge() {
    return (this.#judge ??= this.#start("judge"));
  }

  #startRunner() {
    return (this.#runner ??= this.#start("runner"));
  }

  async #start(role) {
    this.#files ??= Promise.all([downloadPyodide(this.#pins), fetchJson("data/python.json")]);
    const [pyodide, python] = await this.#files;
    const worker = new Remote(new URL(`${role}-worker.js`, import.meta.url));
    try {
      await worker.call("start", pyodide, python[role], this.#preloaded);
    } catch (error) {
      worker.end();
      throw error;
    }
    return worker;
  }

  /** After a failure, the next task starts from nothing. */
  #forgetWorkers() {
    for (const starting of [this.#judge, this.#runner])
      starting?.then(
        (worker) => worker.end(),
        () => {},
      );
    this.#files = this.#judge = this.#runner = null;
    this.#preloaded = { packages: [], imports: [] };
    this.#isLoaded = false;
  }
}

function raceWithAbort(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

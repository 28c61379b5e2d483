// A program's files and standard streams. They live outside Python's memory, so they are reset here.
import { writeFile } from "./interpreter.js";

const WORK = "/work";
const REQUEST = "/request.json";
const ERROR_BYTES = 64 * 1024;
const WRITES_TOLD = 500;

export class Disk {
  #FS;
  #known = new Set();
  #lastDescriptor = 2;
  #output = [];
  #errors = [];
  #errorBytes = 0;

  /** `onOutput` hears the first writes as they come, in case the run never returns. */
  constructor(FS, guard, onOutput) {
    this.#FS = FS;
    FS.mkdir(WORK);
    FS.chdir(WORK);
    FS.unlink("/dev/stdin");
    FS.writeFile("/dev/stdin", "");
    this.#addSink("/dev/stdout", (bytes) => {
      this.#output.push(bytes.slice());
      if (this.#output.length <= WRITES_TOLD && bytes.length <= ERROR_BYTES) onOutput(this.#output.at(-1));
      guard.charge("output", bytes.length);
    });
    // For in_browser/clocks.py.
    const text = (bytes) => new TextDecoder().decode(bytes.slice());
    this.#addSink("/dev/timer", (bytes) => guard.setTimer(Number(text(bytes))));
    this.#addSink("/dev/overslept", () => guard.end("wall_time"));
    this.#addSink("/dev/stderr", (bytes) => this.#keepError(bytes));
    this.#reopenStreams();

    const write = FS.write;
    FS.write = (stream, buffer, offset, length, ...rest) => {
      if (FS.isFile(stream.node.mode)) guard.charge("disk", length);
      return write.call(FS, stream, buffer, offset, length, ...rest);
    };
  }

  /** What exists now stays, read-only; whatever is made later goes at the next reset. */
  remember() {
    const FS = this.#FS;
    this.#lastDescriptor = FS.streams.findLastIndex(Boolean);
    this.#known = new Set(this.#pathsIn(""));
    for (const path of this.#known) if (FS.isFile(FS.lstat(path).mode)) FS.chmod(path, 0o444);
    for (const path of this.#known)
      if (path.startsWith("/lib") && this.#isFolder(path)) FS.chmod(path, 0o555);
  }

  reset(job) {
    const FS = this.#FS;
    FS.ignorePermissions = true;
    FS.chdir("/");
    for (const path of this.#pathsIn("").filter((path) => !this.#known.has(path))) {
      if (this.#isFolder(path)) FS.rmdir(path);
      else FS.unlink(path);
    }
    for (const folder of [WORK, "/tmp"]) {
      FS.mkdirTree(folder);
      FS.chmod(folder, 0o777);
    }
    FS.chdir(WORK);
    FS.writeFile("/dev/stdin", job.stdin);
    FS.writeFile(REQUEST, job.request);
    for (const [name, content] of job.files) writeFile(FS, `${WORK}/${name}`, content);
    this.#reopenStreams();
    FS.ignorePermissions = false;
  }

  collect(job) {
    const files = job.collect.flatMap((name) => {
      try {
        return [[name, this.#FS.readFile(`${WORK}/${name}`)]];
      } catch {
        return []; // The judge says that the program did not write it.
      }
    });
    return { stdout: joined(this.#output), stderr: joined(this.#errors), files };
  }

  errorText() {
    return new TextDecoder().decode(joined(this.#errors));
  }

  #addSink(path, accept) {
    const FS = this.#FS;
    const device = FS.makedev(FS.createDevice.major++, 0);
    FS.registerDevice(device, {
      open(stream) {
        stream.seekable = false;
      },
      write(stream, buffer, offset, length) {
        accept(new Uint8Array(buffer.buffer, buffer.byteOffset + offset, length));
        return length;
      },
    });
    if (FS.analyzePath(path, true).exists) FS.unlink(path);
    FS.mkdev(path, 0o666, device);
  }

  /** Keeps the end, where the cause of a failure stands. */
  #keepError(bytes) {
    this.#errors.push(bytes.slice(-ERROR_BYTES));
    this.#errorBytes += this.#errors.at(-1).length;
    if (this.#errorBytes < 2 * ERROR_BYTES) return;
    this.#errors = [joined(this.#errors).slice(-ERROR_BYTES)];
    this.#errorBytes = ERROR_BYTES;
  }

  #reopenStreams() {
    const FS = this.#FS;
    for (const stream of FS.streams) if (stream) FS.close(stream);
    FS.open("/dev/stdin", "r");
    FS.open("/dev/stdout", "w");
    FS.open("/dev/stderr", "w");
    // pytest's log holds one, and closes it at exit. A program's own file must not have that number.
    for (let number = 3; number <= this.#lastDescriptor; number++) FS.open("/dev/null", "r+");
    this.#output = [];
    this.#errors = [];
    this.#errorBytes = 0;
  }

  /** A folder comes after what it holds. */
  #pathsIn(folder) {
    const names = this.#FS.readdir(folder || "/").filter((name) => name !== "." && name !== "..");
    const paths = names.map((name) => `${folder}/${name}`).filter((path) => path !== "/proc");
    return paths.flatMap((path) => (this.#isFolder(path) ? [...this.#pathsIn(path), path] : [path]));
  }

  #isFolder(path) {
    return this.#FS.isDir(this.#FS.lstat(path).mode);
  }
}

export function joined(chunks) {
  const whole = new Uint8Array(chunks.reduce((total, chunk) => total + chunk.length, 0));
  chunks.reduce((offset, chunk) => (whole.set(chunk, offset), offset + chunk.length), 0);
  return whole;
}

"""The shim for JavaScript: it replaces `process.stdin` and the reads of `fs`, and starts the program."""

ENTRY = "grader-console.cjs"

# `watching` fills in MAIN_FILE.
SOURCE = r"""
const fs = require("fs");
const real = { ...fs };
const given = fs.readFileSync(0);
let position = given.indexOf(10) + 1, lines = 0, hasEnded = false;
const stops = given[0] === 83;
let seed = Number(given.toString("latin1", 1, position));

function typeLine(most = Infinity) {
  const isWatching = stops || lines < 10000;
  if (hasEnded) return Buffer.alloc(0);
  hasEnded = position === given.length;
  if (isWatching && (hasEnded || given[position - 1] === 10)) {
    lines++;
    real.writeSync(1, stops && hasEnded ? "\x1e\x1fS" : "\x1e\x1fW");
    if (stops && hasEnded) {
      process.removeAllListeners("exit");
      process.exit(0);
    }
  }
  const end = (isWatching && given.indexOf(10, position) + 1) || given.length;
  return given.subarray(position, (position = Math.min(end, position + most)));
}

const isKeyboard = (file) => file === 0 || file === "/dev/stdin";
fs.openSync = (file, ...rest) => (isKeyboard(file) ? 0 : real.openSync(file, ...rest));
fs.closeSync = (file) => (isKeyboard(file) ? undefined : real.closeSync(file));
fs.readSync = (file, buffer, ...rest) => {
  if (!isKeyboard(file)) return real.readSync(file, buffer, ...rest);
  const place = typeof rest[0] === "object" ? (rest[0] ?? {}) : { offset: rest[0], length: rest[1] };
  const { offset = 0, length = buffer.byteLength - offset } = place;
  return typeLine(length).copy(buffer, offset);
};
fs.readFileSync = (file, options) => {
  if (!isKeyboard(file)) return real.readFileSync(file, options);
  const parts = [];
  while (!hasEnded) parts.push(typeLine());
  const encoding = options?.encoding ?? options;
  return typeof encoding === "string" ? Buffer.concat(parts).toString(encoding) : Buffer.concat(parts);
};

const stdin = Object.assign(new (require("stream").Readable)({ read() {} }), { fd: 0 });
Object.defineProperty(process, "stdin", { value: stdin, configurable: true, enumerable: true });
require("module").syncBuiltinESMExports();
// A program waits exactly when it listens, and Node has nothing else left to do.
process.on("beforeExit", () => {
  const listens = stdin.readableFlowing || stdin.listenerCount("readable");
  if (!listens || stdin.destroyed || hasEnded) return;
  setImmediate(() => {
    const line = typeLine();
    stdin.push(hasEnded ? null : line);
  });
});

if (seed) Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
real.writeSync(1, "\x1e\x1fR");
process.argv[1] = require("path").resolve(MAIN_FILE);
require("module").runMain();
"""

// Runs students' programs. It never holds an answer, unless the program is the teacher's checker.
//
// Before each run, the interpreter's whole memory is put back as it was just after it started. Like a
// fork on the command line, that undoes whatever the last program did, and takes a few milliseconds.
import { SITE } from "../files.js";
import { Disk } from "./disk.js";
import { startInterpreter } from "./interpreter.js";
import { Guard } from "./guard.js";
import { offer, tell } from "./remote.js";

const PROGRAM = "grader.publish.page.in_browser.program";
let core, guard, disk, pristine, stackTop;

// Through the C API: Pyodide's own wrappers keep state outside the memory, and give up after an exit.
function execute(code) {
  return core._PyRun_SimpleString(core.stringToNewUTF8(code));
}

function runToExit(code) {
  try {
    execute(code);
  } catch (error) {
    if (error.name === "ExitStatus") return { exit_status: error.status & 0xff };
  }
  // The browser's own stack ran out, or the interpreter met something that it cannot do here.
  return { broke_down: true };
}

/** A program that was stopped has left what it printed last in Python's buffer. */
function stopped(stop) {
  const memory = core._sbrk(0) - pristine.length;
  if (stop === "cpu_time" || stop === "memory") runToExit("import sys; sys.__stdout__.flush()");
  return { stop, memory };
}

/** Those that Pyodide has. It checks each against the hash in its lock file, and only logs a failure. */
async function loadPackages(pyodide, names) {
  const known = names.filter((name) => Object.hasOwn(pyodide.lockfile.packages, name));
  if (!known.length) return;
  const errors = [];
  await pyodide.loadPackage(known, { messageCallback() {}, errorCallback: (text) => errors.push(text) });
  if (errors.length) throw new Error(errors.join("\n"));
}

offer({
  async start(files, { sources, packagesAt }, { packages, imports }) {
    const pyodide = await startInterpreter(files, sources, new URL(packagesAt, SITE).href);
    await loadPackages(pyodide, packages);
    core = pyodide._module;
    guard = new Guard(pyodide);
    disk = new Disk(pyodide.FS, guard, tell);
    if (execute(`from ${PROGRAM} import prepare; start = prepare(${JSON.stringify(imports)})`)) throw new Error(disk.errorText());
    disk.remember();
    pristine = core.HEAPU8.slice();
    stackTop = core.stackSave();
  },

  run(job) {
    core.HEAPU8.set(pristine);
    core.stackRestore(stackTop);
    disk.reset(job);
    const ending = guard.during(job, pristine.length, () => runToExit("start()"));
    return { ...(guard.stop ? stopped(guard.stop) : ending), ...disk.collect(job) };
  },
});

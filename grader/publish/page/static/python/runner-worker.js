// Runs students' programs. It never holds an answer, unless the program is the teacher's checker.
//
// Before each run, the interpreter's whole memory is put back as it was just after it started. Like a
// fork on the command line, that undoes whatever the last program did, and takes a few milliseconds.
import { Disk } from "./disk.js";
import { startInterpreter } from "./interpreter.js";
import { Guard } from "./guard.js";
import { offer } from "./remote.js";

const PROGRAM = "grader.publish.page.in_browser.program";
let core, guard, disk, pristine, stackTop;

// Through the C API: Pyodide's own wrappers keep state outside the memory, and give up after an exit.
function execute(code) {
  return core._PyRun_SimpleString(core.stringToNewUTF8(code));
}

function runProgram() {
  try {
    execute("start()");
    return { failure: "Python could not start the program." };
  } catch (error) {
    if (guard.stop) return { stop: guard.stop };
    if (error.name === "ExitStatus") return { exit_status: error.status & 0xff };
    // The browser's own stack ran out, or the interpreter met something that it cannot do here.
    return { broke_down: true };
  }
}

offer({
  async start(files, { sources }) {
    const pyodide = await startInterpreter(files, sources);
    core = pyodide._module;
    guard = new Guard(pyodide);
    disk = new Disk(pyodide.FS, guard);
    if (execute(`from ${PROGRAM} import prepare; start = prepare()`)) throw new Error(disk.errorText());
    disk.remember();
    pristine = core.HEAPU8.slice();
    stackTop = core.stackSave();
  },

  run(job) {
    core.HEAPU8.set(pristine);
    core.stackRestore(stackTop);
    disk.reset(job);
    const ending = guard.during(job, pristine.length, runProgram);
    return { ...ending, ...disk.collect(job) };
  },
});

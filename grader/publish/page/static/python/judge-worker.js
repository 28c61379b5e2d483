// Holds the answers and judges, with the command line's own code. It never runs a student's program.
import { startInterpreter } from "./interpreter.js";
import { offer } from "./remote.js";

let session;

function toPage(step) {
  const plain = step?.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
  step?.destroy();
  return plain;
}

offer({
  async start(files, { sources, catalogue }) {
    const pyodide = await startInterpreter(files, sources);
    session = pyodide.pyimport("grader.publish.page.in_browser.session").Session(catalogue);
  },
  begin: (name, request) => toPage(session.begin(name, request)),
  resume: (run) => toPage(session.resume(run)),
});

// Starts Pyodide inside a worker, from files that are already downloaded.

const PACKAGE_FOLDER = "/lib/page";

/** `sources` holds the grader's own Python files, by path. */
export async function startInterpreter(files, sources, packageBaseUrl) {
  const url = (name) => URL.createObjectURL(files[name]);
  const [{ loadPyodide }, core] = await Promise.all([
    import(url("pyodide.mjs")),
    import(url("pyodide.asm.mjs")),
  ]);
  return loadPyodide({
    createPyodideModule: core.default,
    // Pyodide appends the name of its .wasm file to this. After "#", that changes nothing.
    indexURL: `${url("pyodide.asm.wasm")}#/`,
    stdLibURL: url("python_stdlib.zip"),
    lockFileContents: await files["pyodide-lock.json"].text(),
    packageBaseUrl,
    jsglobals: Object.create(null),
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONINSPECT: "", PYTHONPATH: PACKAGE_FOLDER },
    fsInit(FS) {
      for (const [path, source] of Object.entries(sources))
        writeFile(FS, `${PACKAGE_FOLDER}/${path}`, source);
    },
  });
}

export function writeFile(FS, path, content) {
  FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  FS.writeFile(path, content);
}

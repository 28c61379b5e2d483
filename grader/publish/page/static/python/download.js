// Fetches Pyodide once for all workers, and only if it matches its pinned hashes.
import { SITE } from "../files.js";

// Set here, because many hosts know neither .mjs nor .wasm.
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };

/** Each file as a Blob, by name. */
export async function downloadPyodide(pins) {
  const downloads = Object.entries(pins).map(async ([name, { url, integrity }]) => {
    const response = await fetch(new URL(url, SITE), { integrity });
    if (!response.ok) throw new Error(`${url}: ${response.status}`);
    return [name, new Blob([await response.blob()], { type: TYPES[name.split(".").pop()] })];
  });
  const files = Object.fromEntries(await Promise.all(downloads));
  // In a browser that is too old for it, this fails with a reason, where Pyodide would wait for ever.
  await WebAssembly.compile(await files["pyodide.asm.wasm"].arrayBuffer());
  return files;
}

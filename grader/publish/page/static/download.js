// Saves the student's work in the form that can be handed in: the one file, or a zip of them all.
import { element } from "./dom.js";

/** `files` is a list of [name, bytes]. */
export function download(files, archiveName) {
  const [[path, bytes]] = files;
  const [name, parts] = files.length > 1 ? [archiveName, zipped(files)] : [path.split("/").at(-1), [bytes]];
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Without compression, and without Python, which may be the very thing that has failed. */
function zipped(files) {
  const [entries, directory] = [[], []];
  const size = (parts) => parts.reduce((total, part) => total + part.length, 0);
  const now = new Date();
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  for (const [path, bytes] of files) {
    const name = new TextEncoder().encode(path);
    const sizes = [...long(bytes.length), ...long(bytes.length), name.length, 0];
    // Version 2.0, names in UTF-8, stored.
    const header = [20, 0x800, 0, time, date, ...long(crc32(bytes)), ...sizes];
    directory.push(words(...long(0x02014b50), 20, ...header, 0, 0, 0, 0, 0, ...long(size(entries))), name);
    entries.push(words(...long(0x04034b50), ...header), name, bytes);
  }
  const places = [...long(size(directory)), ...long(size(entries))];
  return [...entries, ...directory, words(...long(0x06054b50), 0, 0, files.length, files.length, ...places, 0)];
}

const long = (number) => [number & 0xffff, number >>> 16];
const words = (...numbers) => Uint8Array.from(numbers.flatMap((number) => [number & 0xff, number >> 8]));

function crc32(bytes) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

// Reads the site's own files.

export const SITE = new URL("../", import.meta.url);

export async function fetchJson(path) {
  // Always revalidated, so that a corrected exercise reaches students at once.
  const response = await fetch(new URL(path, SITE), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

// The page's own words, in the course's language.

let catalogue = new Map();

export function useCatalogue(translations) {
  catalogue = new Map(Object.entries(translations));
}

/** `template` must be a literal in double quotes: page.po lists them all. */
export function _(template, values = {}) {
  return (catalogue.get(template) ?? template).replace(/\{(\w+)\}/g, (match, name) => values[name]);
}

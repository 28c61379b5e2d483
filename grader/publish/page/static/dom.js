// Builds elements. Strings always become text, never markup.

/** element("button.primary", { onclick }, "Run"). Children may be arrays; empty ones are skipped. */
export function element(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...parts);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function button(label, onclick, look = "plain") {
  return element(`button.${look}`, { type: "button", onclick }, label);
}

/** Scrolls as little as brings it into sight: on a phone, results lie below the editor. */
export function reveal(node) {
  node.scrollIntoView({ block: node.offsetHeight > innerHeight ? "start" : "nearest" });
}

/** `look` is "info", "advice", "good" or "bad". */
export function notice(look, text) {
  return element(`p.notice.${look}`, text);
}

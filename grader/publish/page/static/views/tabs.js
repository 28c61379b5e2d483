// Tabs that work by keyboard too.
import { element } from "../dom.js";

/** Each page has a `title`, a `node` and perhaps `onLeave`. */
export function tabs(pages) {
  let current = 0;
  const heads = pages.map((page, index) =>
    element(
      "button",
      { type: "button", role: "tab", id: `tab-${index}`, onclick: () => select(index) },
      page.title,
    ),
  );
  const bodies = pages.map((page, index) =>
    element("div.tab-body", { role: "tabpanel", "aria-labelledby": `tab-${index}` }, page.node),
  );

  function select(chosen) {
    if (chosen !== current) pages[current].onLeave?.();
    current = chosen;
    heads.forEach((head, index) => {
      head.setAttribute("aria-selected", index === chosen);
      head.tabIndex = index === chosen ? 0 : -1;
      bodies[index].hidden = index !== chosen;
    });
  }

  function onkeydown({ key }) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!move) return;
    select((current + move + pages.length) % pages.length);
    heads[current].focus();
  }

  select(0);
  return {
    node: element("section.card.results", element("div", { role: "tablist", onkeydown }, heads), bodies),
    select,
  };
}

// The list of exercises, by chapter.
import { element, fill } from "../dom.js";
import { _ } from "../text.js";

const FEWEST_WORTH_SEARCHING = 9;

export function courseView({ course, store }) {
  const isSolved = (entry) => Boolean(store.read(entry, "solved"));
  const progress = { solved: course.exercises.filter(isSolved).length, total: course.exercises.length };
  const list = element("div");
  const search = (query) => fill(list, chapters(course.exercises.filter(matching(query)), store));
  search("");
  return element(
    "div.narrow",
    element(
      "header.hero",
      element("h1", course.title),
      element(
        "p.muted",
        _("Pick an exercise, write your program and test it here. Your code stays in this browser."),
      ),
      element(
        "label.progress",
        element("progress", { value: progress.solved, max: progress.total }),
        _("Solved: {solved} of {total}", progress),
      ),
    ),
    course.exercises.length >= FEWEST_WORTH_SEARCHING &&
      element("input.search", {
        type: "search",
        placeholder: _("Search by title, chapter or tag"),
        "aria-label": _("Search by title, chapter or tag"),
        oninput: (event) => search(event.target.value),
      }),
    list,
  );
}

export function addressOf(entry) {
  return `#/${encodeURIComponent(entry.id)}`;
}

export function labels(entry) {
  const levels = new Map([
    ["easy", _("easy")],
    ["medium", _("medium")],
    ["hard", _("hard")],
  ]);
  const level = levels.get(entry.difficulty);
  return element(
    "span.labels",
    entry.difficulty &&
      element(`span.label.${level ? entry.difficulty : "level"}`, level ?? entry.difficulty),
    entry.tags.map((tag) => element("span.label", tag)),
  );
}

function matching(query) {
  const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ł", "l");
  const words = fold(query).split(/\s+/);
  return (entry) => {
    const text = fold([entry.id, entry.title, entry.chapter, entry.difficulty, ...entry.tags].join(" "));
    return words.every((word) => text.includes(word));
  };
}

function chapters(entries, store) {
  if (!entries.length) return element("p.muted", _("No exercise matches."));
  return [...new Set(entries.map((entry) => entry.chapter))].map((chapter) =>
    element(
      "section.chapter",
      element("h2", chapter || _("Exercises")),
      element(
        "ul.card",
        entries.filter((entry) => entry.chapter === chapter).map((entry) => row(entry, store)),
      ),
    ),
  );
}

function row(entry, store) {
  const [state, words] = store.read(entry, "solved")
    ? ["passed", _("solved")]
    : (store.read(entry, "code") ?? store.read(entry, "solved")) !== null
      ? ["started", _("started")]
      : ["not-run", entry.obstacle && _("not in the browser")];
  return element(
    "li",
    element(
      "a.entry",
      { href: addressOf(entry), "data-state": state },
      element("span.sign", { "aria-hidden": "true" }),
      element("span.about", element("strong", entry.title), labels(entry)),
      element("span.state", words),
    ),
  );
}

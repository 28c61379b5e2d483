// One exercise: its statement beside the place to work on it.
import { element } from "../dom.js";
import { fetchJson } from "../files.js";
import { _ } from "../text.js";
import { addressOf, labels } from "./course.js";
import { panels } from "./panels.js";
import { workspace } from "./workspace.js";

export function exerciseIn(course, address) {
  return course.exercises.find((entry) => addressOf(entry) === address);
}

export async function exerciseView(app, entry, signal) {
  const exercise = { ...entry, ...(await fetchJson(entry.file)) };
  return element(
    "div.exercise",
    element(
      "header.heading",
      element(
        "div",
        element(
          "p.crumbs",
          element("a", { href: "#/" }, _("All exercises")),
          entry.chapter && element("span", entry.chapter),
        ),
        element("h1", entry.title),
        labels(entry),
      ),
      neighbours(app.course.exercises, entry),
    ),
    statement(exercise),
    await workspace(app, exercise, signal),
  );
}

function neighbours(entries, entry) {
  const place = entries.indexOf(entry);
  const link = (other, words) =>
    other && element("a.button", { href: addressOf(other), title: other.title }, words);
  return element(
    "nav",
    link(entries[place - 1], `← ${_("Previous")}`),
    link(entries[place + 1], `${_("Next")} →`),
  );
}

function statement({ statement, constraints, notes, anchor, rules, cases: [example] }) {
  const section = (name, heading, content) =>
    content && element("section", { id: anchor + name }, heading && element("h2", heading), content);
  const parts = [
    section("", "", prose(statement)),
    section("constraints", _("Constraints"), prose(constraints)),
    section("example", _("Example"), example && panels([...example.given, ...example.answers])),
    section(
      "rules",
      _("Rules"),
      rules.length &&
        element(
          "ul",
          rules.map((rule) => element("li", rule)),
        ),
    ),
    section("notes", _("Notes"), prose(notes)),
  ];
  return element("article.statement.card", { hidden: !parts.some(Boolean), onclick: followWithin }, parts);
}

/** The address names the exercise, so a link within the statement must leave it alone. */
function followWithin(event) {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!target?.startsWith("#") || target.startsWith("#/")) return;
  event.preventDefault();
  document.getElementById(decodeURIComponent(target.slice(1)))?.scrollIntoView();
}

/** The only markup that the page takes as such: Markdown, rendered with raw HTML off when the site was made. */
function prose(html) {
  return html && Object.assign(element("div.prose"), { innerHTML: html });
}

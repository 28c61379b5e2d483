// The list of students. It is put in order when a filter changes, and holds still while they are marked.

import { $, memory } from "./session.js";

const STATES = {
  review: "Needs review",
  changed: "Changed since marking",
  unmarked: "Unmarked",
  done: "Done",
  missing: "Missing",
};
const isOpen = (row) => !["done", "missing"].includes(row.state);
const FILTERS = {
  all: ["Everyone", () => true],
  open: ["Still to do", isOpen],
  ...Object.fromEntries(Object.entries(STATES).map(([state, name]) => [state, [name, (row) => row.state === state]])),
  fails: ["Fails a case", (row) => row.fails],
  passes: ["Fails none", (row) => !row.fails && row.state !== "missing"],
  commented: ["With comments", (row) => row.comments > 0],
};

const rows = new Map();
const links = new Map();
const keyOf = ({ student, exercise }) => `${student} ${exercise}`;
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("ł", "l");
let listed = [];
let listedExercise = null;
let everyone = "";
let group = 0;

$("#filter").append(...Object.entries(FILTERS).map(([value, [name]]) => new Option(name, value)));
const groupOption = new Option("One group", "group");
$("#part").value = memory.part;

function isMine(row) {
  const [part, parts] = memory.part.split("/").map(Number);
  // By the handle, so that nobody changes parts when late work comes in.
  return !parts || parseInt(row.student.slice(-6), 16) % parts === part;
}

const ofExercise = (exercise) => [...rows.values()].filter((row) => row.exercise === exercise);

function matching(exercise) {
  const filter = FILTERS[$("#filter").value]?.[1] ?? ((row) => row.group === group);
  const search = plain($("#search").value.trim());
  const rank = (row) => Object.keys(STATES).indexOf(row.state);
  return ofExercise(exercise)
    .filter((row) => filter(row) && isMine(row) && (!search || plain(`${row.name} ${row.id}`).includes(search)))
    .sort((a, b) => rank(a) - rank(b) || (memory.place.hidden ? a.number - b.number : 0));
}

function draw(link, row) {
  link.className = row.state;
  link.title = `${row.name}: ${STATES[row.state]}`;
  link.firstChild.textContent = row.name;
  link.lastChild.textContent = { done: row.score, changed: "changed", unmarked: "" }[row.state] ?? row.state;
}

export function relist(exercise = memory.place.exercise) {
  memory.part = $("#part").value;
  listedExercise = exercise;
  links.clear();
  listed = matching(exercise).map(keyOf);
  for (const key of listed) {
    const link = document.createElement("a");
    link.append(document.createElement("span"), document.createElement("small"));
    Object.assign(link.dataset, { do: "go", student: rows.get(key).student });
    draw(link, rows.get(key));
    links.set(key, link);
  }
  $("#rows").replaceChildren(...links.values());
  $("#nobody").hidden = listed.length > 0;
  showPlace();
}

function showPlace() {
  $("#rows [aria-current]")?.removeAttribute("aria-current");
  const link = links.get(keyOf(memory.place));
  link?.setAttribute("aria-current", "true");
  link?.scrollIntoView({ block: "nearest" });
  const came = ofExercise(listedExercise).filter((row) => isMine(row) && row.state !== "missing");
  const done = came.filter((row) => !isOpen(row)).length;
  $("#progress").value = came.length ? done / came.length : 1;
  $("#done").textContent = `${done} of ${came.length} done`;
}

export function update(screen) {
  if (screen.isWhole) rows.clear();
  for (const row of screen.rows) {
    rows.set(keyOf(row), row);
    if (links.has(keyOf(row))) draw(links.get(keyOf(row)), row);
  }
  const before = everyone;
  if (screen.isWhole) everyone = screen.rows.map((row) => row.student + row.name).join();
  if (listedExercise === memory.place.exercise && everyone === before) showPlace();
  else relist();
}

export function showGroup(number, exercise) {
  group = number;
  $("#filter").append(groupOption);
  $("#filter").value = "group";
  $("#search").value = "";
  relist(exercise);
}

export const isInShownGroup = (place) => $("#filter").value === "group" && rows.get(keyOf(place))?.group === group;

export function clearSearch() {
  if (!$("#search").value) return;
  $("#search").value = "";
  relist();
}

export const firstExercise = () => ([...rows.values()].find(isOpen) ?? [...rows.values()][0]).exercise;
export const first = (exercise) => matching(exercise)[0] ?? ofExercise(exercise)[0];

export function neighbour(by) {
  const at = listed.indexOf(keyOf(memory.place));
  return rows.get(listed[at < 0 ? 0 : at + by]);
}

/** Round the list, then through the other exercises. Once a filter has nothing left, it is lifted. */
export function nextOpen() {
  const at = listed.indexOf(keyOf(memory.place));
  const around = [...listed.slice(at + 1), ...listed.slice(0, Math.max(at, 0))].map((key) => rows.get(key));
  const others = [...$("#exercise").options].filter((option) => option.value !== listedExercise);
  const found = around.find(isOpen) ?? others.flatMap((option) => matching(option.value)).find(isOpen);
  if (found || ($("#filter").value === "all" && !$("#search").value)) return found;
  $("#filter").value = "all";
  $("#search").value = "";
  relist();
  return nextOpen();
}

export const isCurrentOpen = () => rows.has(keyOf(memory.place)) && isOpen(rows.get(keyOf(memory.place)));

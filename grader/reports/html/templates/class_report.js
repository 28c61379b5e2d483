"use strict";

const dialog = document.getElementById("student");
const work = document.getElementById("work");
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const PRINTED_WIDTH = 680; // CSS pixels between the margins of A4 and of Letter
let openers = [];
let position = 0;

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const column = heading.cellIndex;
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const rows = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[column]) }));
  rows.sort((a, b) => direction * (column ? a.key - b.key : byName(a.key, b.key)));
  body.replaceChildren();
  for (const { row } of rows) body.append(row);
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

function sortKey(cell) {
  if (cell?.cellIndex === 0) return cell.textContent;
  if (cell?.dataset.value) return Number(cell.dataset.value);
  if (!cell || cell.matches(".status")) return -1;
  // Equal failures end up together, and passes after them all.
  return cell.matches(".green") ? Number.MAX_SAFE_INTEGER : (cell.textContent.codePointAt(0) ?? 0);
}

async function stored(id) {
  const text = document.getElementById(id).textContent.trim();
  if (text.startsWith("<")) return text;
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

async function showStudent(index) {
  position = index;
  const opener = openers[index];
  const page = document.createElement("template");
  page.innerHTML = await stored("student-" + opener.dataset.student);
  for (const part of page.content.querySelectorAll("[data-part]")) {
    part.innerHTML = await stored("part-" + part.dataset.part);
  }
  if (location.hash !== addressOf(opener)) return;
  work.replaceChildren(page.content);
  for (const button of dialog.querySelectorAll("[data-step]")) {
    button.setAttribute("aria-disabled", !openers[index + Number(button.dataset.step)]);
  }
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

// An open student is one entry of the history, however many are stepped through, so Back returns to the class.
function addressOf(opener) {
  return "#work-" + opener.dataset.student;
}

function openFrom(opener) {
  const buttons = opener.closest("tbody, .people").querySelectorAll("[data-student]");
  openers = [...buttons].filter((button) => button === opener || !button.closest("[hidden]"));
  if (location.hash !== addressOf(opener)) history.pushState("opened", "", addressOf(opener));
  showStudent(openers.indexOf(opener));
}

function step(by) {
  if (!openers[position + by]) return;
  history.replaceState(history.state, "", addressOf(openers[position + by]));
  showStudent(position + by);
}

function followAddress() {
  const number = location.hash.match(/^#work-(\d+)$/)?.[1];
  const opener = document.querySelector(`.map [data-student="${number}"]`);
  if (opener) openFrom(opener);
  else dialog.close();
}

function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ł", "l");
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".map thead th");
  const opener = target.closest("[data-student]") ?? target.closest("tbody tr")?.querySelector("[data-student]");
  if (heading) sortBy(heading);
  else if (opener) openFrom(opener);
  else if (target.dataset.step) step(Number(target.dataset.step));
  else if (target === dialog || target.id === "close") dialog.close();
});

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  if (history.state === "opened") history.back();
  else history.replaceState(null, "", location.href.split("#")[0]);
  openers[position].focus();
});
addEventListener("popstate", followAddress);
followAddress();

for (const map of document.querySelectorAll(".map")) {
  map.addEventListener("scroll", () => {
    map.classList.toggle("sideways", map.scrollLeft > 0);
    if (map.scrollTop > 0) map.classList.remove("unscrolled");
  });
}

function showAllRows() {
  for (const map of document.querySelectorAll(".unscrolled")) map.classList.remove("unscrolled");
}

// The browser's own search, Ctrl+F, finds only rows that are laid out.
addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.key === "f" && showAllRows());

document.getElementById("filter").addEventListener("input", ({ target }) => {
  showAllRows();
  const words = folded(target.value).split(/[\s,]+/);
  for (const row of document.querySelectorAll(".map tbody tr")) {
    const who = folded(`${row.cells[0].textContent} ${row.cells[0].title}`);
    row.hidden = !words.every((word) => who.includes(word));
  }
  document.getElementById("nobody").hidden = Boolean(document.querySelector(".map tbody tr:not([hidden])"));
});

// Paper has no scroll bars and nothing to click: unfold everything, and shrink wide tables to fit.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  for (const details of closed) details.open = true;
  document.body.classList.add("printing");
  for (const table of document.querySelectorAll(".map table")) {
    table.style.setProperty("--print-zoom", Math.min(1, PRINTED_WIDTH / table.offsetWidth));
  }
  const restore = () => {
    for (const details of closed) details.open = false;
    document.body.classList.remove("printing");
  };
  addEventListener("afterprint", restore, { once: true });
});

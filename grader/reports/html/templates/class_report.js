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

function stored(id) {
  return document.getElementById(id).textContent;
}

function showStudent(index) {
  if (!openers[index]) return;
  position = index;
  work.innerHTML = stored("student-" + openers[index].dataset.student);
  for (const part of work.querySelectorAll("[data-part]")) part.innerHTML = stored("part-" + part.dataset.part);
  for (const button of dialog.querySelectorAll("[data-step]")) {
    button.setAttribute("aria-disabled", !openers[index + Number(button.dataset.step)]);
  }
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function openFrom(opener) {
  const buttons = opener.closest("tbody, .people").querySelectorAll("[data-student]");
  openers = [...buttons].filter((button) => !button.closest("[hidden]"));
  showStudent(openers.indexOf(opener));
}

function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ł", "l");
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".map thead th");
  const opener = target.closest("[data-student]") ?? target.closest("tbody tr")?.querySelector("[data-student]");
  if (heading) sortBy(heading);
  else if (opener) openFrom(opener);
  else if (target.dataset.step) showStudent(position + Number(target.dataset.step));
  else if (target === dialog || target.id === "close") dialog.close();
});

dialog.addEventListener("close", () => openers[position].focus());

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
  const wanted = folded(target.value.trim());
  for (const row of document.querySelectorAll(".map tbody tr")) {
    row.hidden = !folded(row.cells[0].textContent).includes(wanted);
  }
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

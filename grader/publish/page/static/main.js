// Starts the page, and shows the view that the address names.
import { element, notice } from "./dom.js";
import { fetchJson } from "./files.js";
import { Python } from "./python/python.js";
import { Store } from "./store.js";
import { _, useCatalogue } from "./text.js";
import { courseView } from "./views/course.js";
import { exerciseIn, exerciseView } from "./views/exercise.js";

const main = document.querySelector("main");
const course = await fetchJson("data/course.json");
useCatalogue(course.catalogue);
const app = { course, store: new Store(), python: new Python(course.pyodide) };
let visit = new AbortController();

async function show(event) {
  visit.abort();
  app.python.stop();
  const { signal } = (visit = new AbortController());
  const entry = exerciseIn(course, location.hash);
  let view;
  try {
    view = entry ? await exerciseView(app, entry, signal) : courseView(app);
  } catch (error) {
    console.error(error);
    view = element(
      "div.narrow",
      notice("bad", _("This exercise could not be loaded. Check your connection and reload the page.")),
    );
  }
  if (signal.aborted) return;
  document.title = entry ? `${entry.title} · ${course.title}` : course.title;
  main.replaceChildren(view);
  if (event) {
    scrollTo(0, 0);
    // Back in a long list, carry on from the exercise that was open.
    const left = new URL(event.oldURL).hash;
    const link = [...main.querySelectorAll("a.entry")].find((other) => other.hash === left);
    (link ?? main).focus({ preventScroll: !link });
  }
}

addEventListener("hashchange", show);
await show();

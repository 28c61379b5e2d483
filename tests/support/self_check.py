"""The self-check page in a browser, used as a student uses it."""

import contextlib
import functools
import hashlib
import shutil
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import grader

from support.browser import downloaded
from support.course_folder import REPOSITORY, CourseFolder
from support.tools import require_tool

PATIENCE_MS = 150_000
# Playwright's `insert_text` adds a line in Firefox, where a made-up `ClipboardEvent` loses its data too.
PASTE = """(editor, code) => {
    const clipboardData = { getData: (type) => (type === "text/plain" ? code : "") };
    editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
}"""
PACKAGE = Path(grader.__file__).parent


def pinned_assets():
    """The `assets` of an offline page, fetched once into a folder that git ignores."""
    [pins] = PACKAGE.rglob("pins.json")
    folder = REPOSITORY / "node_modules" / f".assets-{hashlib.sha256(pins.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        require_tool("npm")
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
            course = CourseFolder(Path(draft))
            course.add_doubling()
            finished = course.grader("page", "-o", "site", "--offline", timeout=600)
            assert finished.returncode == 0, finished.stderr
            with contextlib.suppress(OSError):  # Another test process was first.
                (course.root / "site/assets").rename(folder)
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *details):
        """Keeps the test's output clean."""


class Host(ThreadingHTTPServer):
    request_queue_size = 64


@contextlib.contextmanager
def plain_host(site):
    """The address of `site` on a host that sends no special headers, and not at its root."""
    with Host(("127.0.0.1", 0), functools.partial(QuietHandler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


class Student:
    def __init__(self, browser, url, **settings):
        self.browser, self.url = browser, url
        self.context = browser.new_context(**settings)
        self.context.set_default_timeout(PATIENCE_MS)
        # Nothing may leave this computer. Routes that a test adds later come first.
        self.outside_requests = []
        self.context.route(lambda address: not address.startswith((url, "blob:")), self._refuse)
        self.page = self.context.new_page()
        self.script_errors = []
        self.page.on("pageerror", lambda error: self.script_errors.append(error))

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def open(self, exercise_id):
        """Within one visit, so that Python stays loaded."""
        self.page.goto(f"{self.url}#/")
        self.page.click(f'a.entry[href="#/{quote(exercise_id)}"]')
        self.page.wait_for_selector(".exercise")

    def write(self, code):
        self.page.focus(".cm-content")
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.eval_on_selector(".cm-content", PASTE, code)

    def code(self):
        return "\n".join(self.page.locator(".cm-line").all_text_contents())

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def download(self, label):
        return downloaded(self.browser, self.page, lambda: self.press(label))

    def choose(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def run(self, code=None, is_patient=True):
        """A patient student also runs the tests that are put off after an endless loop."""
        if code is not None:
            self.write(code)
        self.page.click(".editor .primary")
        self.page.wait_for_selector('.tests[aria-busy="false"]')
        if is_patient and self.page.locator(".rest").count():
            self.page.click(".rest button")
            self.page.wait_for_selector('.tests[aria-busy="false"]')
        return self.of_cases("verdict")

    def of_cases(self, what):
        return self.page.eval_on_selector_all(".case", f"cases => cases.map(c => c.dataset.{what})")

    def text(self, selector):
        return self.page.text_content(selector)

    def wait_for(self, selector, text):
        self.page.locator(selector, has_text=text).wait_for()

    def sees(self, selector):
        """Without scrolling."""
        box = self.page.locator(selector).bounding_box()
        return -1 <= box["y"] <= self.page.viewport_size["height"] - box["height"] + 1

    @contextlib.contextmanager
    def on_a_phone(self):
        usual = self.page.viewport_size
        self.page.set_viewport_size({"width": 390, "height": 700})
        try:
            yield
        finally:
            self.page.set_viewport_size(usual)

    def board(self):
        read = "rows => rows.map(row => [...row.children].map(cell => cell.dataset.sign).join(''))"
        return self.page.eval_on_selector_all(".board > div", read)

    def retype(self, label, text):
        """By keys: after Playwright's `fill`, Firefox tells of no change."""
        self.page.get_by_label(label, exact=True).focus()
        for key in ("ControlOrMeta+a", "Backspace", *text, "Tab"):
            self.page.keyboard.press(key)

    def cell(self, row, column):
        return self.page.get_by_label(f"Row {row}, column {column}", exact=True)


@contextlib.contextmanager
def published(course, site, *options):
    """Runs `grader page` with copied assets, and gives the site's address."""
    finished = course.grader("page", "-o", site, "--assets-from", pinned_assets(), *options)
    assert finished.returncode == 0, finished.stderr
    with plain_host(site) as url:
        yield url


def copy_shipped_course(course):
    for folder in ("testcases", "reference", "starter", "submissions"):
        shutil.copytree(REPOSITORY / folder, course.root / folder)
    shutil.copy(REPOSITORY / "grader.yaml", course.root)
    return course

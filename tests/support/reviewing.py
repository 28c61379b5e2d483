"""A running `grader review`, and a tab on it: a real browser's, or one that only sends the same requests."""

import contextlib
import html
import http.client
import json
import os
import re
import signal
import subprocess
from urllib.parse import urlsplit

LAPTOP = {"width": 1366, "height": 768}


@contextlib.contextmanager
def reviewing(course, *arguments, browser=None):
    """Gives the process, with its printed `address`. `browser` is a command, with %s for the address."""
    process = subprocess.Popen(
        course.command("review", *(() if browser else ["--no-browser"]), *arguments),
        cwd=course.root,
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "BROWSER": browser or ""},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        # A shell makes its background jobs ignore Ctrl+C.
        preexec_fn=(lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) if os.name == "posix" else None,
    )
    with process:
        try:
            [process.address] = re.findall(r"http://\S+", process.stdout.readline())
            yield process
        finally:
            process.kill()


def send(address, path, body=None, **headers):
    """The response, with its `text`. A header that is `None` is left out."""
    url = urlsplit(address)
    usual = {"Origin": f"http://{url.netloc}", "Content-Type": "application/json"} if body else {}
    headers = {name: value for name, value in (usual | headers).items() if value is not None}
    with contextlib.closing(http.client.HTTPConnection(url.netloc, timeout=120)) as connection:
        path = path if path.startswith("/") else url.path + path
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
    return response


class Tab:
    """Like the page, it acts on what it last saw."""

    def __init__(self, address, exercise="task"):
        self.address, self.place = address, {"exercise": exercise}
        self.handles = {row["id"]: row["student"] for row in self.ask("look")["rows"]}

    def ask(self, route, **body):
        self.screen = json.loads(send(self.address, route, {"place": self.place, **body}).text)
        if work := self.screen.get("work"):
            self.work, self.place["file"] = work, work["file"]
        return self.screen

    def open(self, student):
        self.place |= {"student": self.handles[student], "file": ""}
        self.ask("look")
        return self

    def seen(self, subject):
        found = re.search(
            f'data-subject="{subject}" data-seen="([^"]*)"', "".join(self.work["parts"].values())
        )
        return found[1].split() if found else []

    def decide(self, section, values, seen=(), scope=""):
        fingerprint = self.work["fingerprint"]
        return self.ask("decide", section=section, values=values, seen=seen, scope=scope, work=fingerprint)

    def mark(self, score, item="style", scope=""):
        return self.decide("marks", {"item": item, "score": str(score)}, self.seen(f"mark {item}"), scope)

    @property
    def text(self):
        return html.unescape(re.sub("<[^>]*>", "", " ".join(self.work["parts"].values())))

    def rows(self, key):
        return {row["id"]: row[key] for row in self.ask("look")["rows"]}


def open_page(browser, address, **options):
    """Whatever the browser complains of, a broken security policy included, joins `page.complaints`."""
    page = browser.new_page(viewport=LAPTOP, **options)
    page.complaints = []
    page.on("pageerror", lambda error: page.complaints.append(str(error)))
    page.on("console", lambda said: "Failed to load" in said.text or page.complaints.append(said.text))
    page.goto(address)
    page.wait_for_selector("#heading h1")
    return page


def press(page, *keys, ahead=False):
    """As fast as they can be pressed, and then waits for the screen. A longer text is given in a list.

    With `ahead`, the first request gets no answer until all are pressed.
    """
    held = []
    if ahead:
        page.route("**/*", lambda route: held.append(route), times=1)
    for key in keys:
        if isinstance(key, list):
            page.keyboard.type(*key)
        else:
            page.keyboard.press(key)
    if ahead:
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()
    page.wait_for_selector("body[aria-busy=false]")

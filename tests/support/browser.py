"""A headless browser, for the tests of HTML pages: Chromium, or Firefox with GRADER_TESTS_BROWSER=firefox."""

import contextlib
import os
import tempfile
from pathlib import Path

from support.tools import require_tool

BROWSER = os.environ.get("GRADER_TESTS_BROWSER", "chromium")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Pages come from files or from 127.0.0.1, so Firefox needs no names, and cannot call home.
# Its panel of downloads would take the keyboard.
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "browser.download.alwaysOpenPanel": False,
}


def chosen_browser():
    return {"chromium": chromium, "firefox": firefox}[BROWSER]()


def chromium():
    path = require_tool("chromium", "chromium-browser", "google-chrome")
    return _launched("chromium", executable_path=path, args=QUIET)


def firefox():
    """The system's own, which Playwright drives over WebDriver BiDi."""
    path = require_tool("firefox-esr", "firefox")
    return _launched("firefox", executable_path=path, channel="moz-firefox", firefox_user_prefs=QUIET_FIREFOX)


@contextlib.contextmanager
def _launched(name, **options):
    from playwright.sync_api import sync_playwright

    with (
        tempfile.TemporaryDirectory() as downloads,
        sync_playwright() as playwright,
        contextlib.closing(playwright[name].launch(downloads_path=downloads, **options)) as browser,
    ):
        browser.downloads = Path(downloads)
        yield browser


def downloaded(browser, page, action):
    """The name and the content of the file that `action` saves."""
    if BROWSER == "chromium":
        with page.expect_download() as download:
            action()
        return download.value.suggested_filename, download.value.path().read_bytes()
    # Firefox 153 saves it, but its event lacks the id that Playwright wants.
    known = set(browser.downloads.iterdir())
    action()
    for _ in range(600):
        page.wait_for_timeout(100)
        new = set(browser.downloads.iterdir()) - known
        if len(new) == 1 and (path := new.pop()).suffix != ".part" and (content := path.read_bytes()):
            path.unlink()
            return path.name, content
    raise TimeoutError("nothing was downloaded")

"""A headless browser, for the tests of HTML pages: Chromium, or Firefox with GRADER_TESTS_BROWSER=firefox."""

import contextlib
import os

from support.tools import require_tool

BROWSER = os.environ.get("GRADER_TESTS_BROWSER", "chromium")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Pages come from files or from 127.0.0.1, so Firefox needs no names, and cannot call home.
QUIET_FIREFOX = {"network.dns.disabled": True, "network.proxy.type": 0}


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

    with sync_playwright() as playwright, contextlib.closing(playwright[name].launch(**options)) as browser:
        yield browser

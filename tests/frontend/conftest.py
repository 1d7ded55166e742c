"""Chromium for tests: `desktop` and `phone` pages that fail on console errors, and `axe`."""

import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

AXE = files("axe_playwright_python") / "axe.min.js"
# The headless shell is Chromium without its windows, and opens a page with a quarter of the CPU time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 660}, "is_mobile": True, "has_touch": True}
TIMEOUT_MS = 20_000


# Not session-wide: while Playwright's event loop runs, Django takes every query for an asynchronous one.
@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        if path is None and not Path(playwright.chromium.executable_path).exists():
            pytest.skip("Chromium is missing: put it on PATH, or run `playwright install chromium`.")
        expect.set_options(timeout=TIMEOUT_MS)
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tolerated():
    """Console errors that contain one of these strings are expected. A test appends to the list."""
    return []


@pytest.fixture
def new_page(browser, tolerated):
    """Opens a page in a fresh profile, given context options. For more tabs: `page.context.new_page()`."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error":
            errors.append(f"{message.text} ({message.location['url']})")

    def open_page(**options):
        context = browser.new_context(**{**DESKTOP, "reduced_motion": "reduce", **options})
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", note)
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert [error for error in errors if not any(words in error for words in tolerated)] == []


@pytest.fixture
def desktop(new_page):
    return new_page()


@pytest.fixture
def phone(new_page):
    return new_page(**PHONE)


@pytest.fixture
def axe():
    """`axe(page)` fails if the page has an accessibility violation, light or dark, or scrolls sideways."""

    def check(page):
        if page.evaluate("typeof axe") == "undefined":
            page.evaluate(AXE.read_text(encoding="utf-8"))
        for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            page.emulate_media(color_scheme=scheme)
            # Left to itself, axe fetches the style sheets again, and would stumble over that when offline.
            violations = page.evaluate(
                "options => axe.run({...options, preload: false, rules: {'target-size': {enabled: true}}})"
                ".then(result => result.violations)",
                options,
            )
            faults = [
                f"{rule['id']} at {node['target']}: {node['failureSummary']}"
                for rule in violations
                for node in rule["nodes"]
            ]
            assert faults == [], scheme
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    return check


@pytest.fixture
def launch(live):
    """Opens a round on the real server. Items are rows, or bare texts that get the ids 1, 2, 3."""

    def open_round(kind, items, **round):
        rows = [item if isinstance(item, dict) else {"text": item} for item in items]
        return live.launch(kind, rows, **round)

    return open_round

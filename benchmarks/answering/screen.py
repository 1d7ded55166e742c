"""What an annotator feels in Chromium when every request takes 300 ms longer."""

import shutil
import statistics

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.answering.load import made_items, with_range
from benchmarks.answering.scenarios import standpoint

SLOW_LINK = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
SETTINGS = {
    "stance": {},
    "spans": {"targets": ["safety", "parking"]},
    "rating": {"questions": [{"key": "offensive", "type": "scale", "max": 6}]},
    "agreement": {},
    "bws": {},
    "elicit": {"prompts": ["Bike lanes", "Tolls"]},
}
PRESSES = 40
READING_MS = 500
# The timer in the frame's callback fires once that frame has been painted.
FIRST_ITEM = """window.firstItem = new Promise((resolve) => {
    const look = () => requestAnimationFrame(() => document.querySelector(".unit")
        ? setTimeout(() => resolve(performance.now()))
        : look());
    look();
})"""
STOPWATCH = """() => {
    window.delays = [];
    const shown = () => document.getElementById("text")?.textContent;
    addEventListener("keydown", (event) => {
        const before = shown();
        const look = () => requestAnimationFrame(() => shown() && shown() !== before
            ? setTimeout(() => delays.push(performance.now() - event.timeStamp))
            : look());
        look();
    }, true);
}"""
LOADED = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""


def on_a_slow_link(loads: int) -> None:
    with standpoint() as ours, sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-headless-shell")
        browser = playwright.chromium.launch(executable_path=program)
        print(f"Seconds until the first item is painted: the median of {loads} loads, with their range")
        for kind, settings in SETTINGS.items():
            # Each load is another person, who needs a place.
            url = ours.api.launch(
                kind, made_items(200), settings=settings, judgments_per_unit=max(loads, 3)
            ).url
            first, again, sizes = zip(*(_two_visits(browser, url) for _ in range(loads)), strict=True)
            print(
                f"{kind:10} empty cache {with_range(first, '.2f')}, {max(sizes):.1f} kB with headers; "
                f"coming back {with_range(again, '.2f')}"
            )
        delays = _key_delays(_slow_page(browser), ours.open(200).url)
        print(
            f"Key press to painted next item: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
        )


def _slow_page(browser: Browser) -> Page:
    """In a profile of its own, so with an empty cache and no open connection."""
    page = browser.new_page()
    page.add_init_script(FIRST_ITEM)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", SLOW_LINK)
    return page


def _seconds_to_first_item(page: Page, url: str) -> float:
    page.goto(url)
    page.locator(".unit").wait_for()
    return page.evaluate("firstItem") / 1000


def _two_visits(browser: Browser, url: str) -> tuple[float, float, float]:
    with _slow_page(browser) as page:
        first = _seconds_to_first_item(page, url)
        page.wait_for_timeout(READING_MS)
        kilobytes = page.evaluate(LOADED) / 1000
        # Going to the address that is already open would count as a reload.
        page.goto("about:blank")
        return first, _seconds_to_first_item(page, url), kilobytes


def _key_delays(page: Page, url: str) -> list[float]:
    _seconds_to_first_item(page, url)
    page.evaluate(STOPWATCH)
    for _ in range(PRESSES):
        page.wait_for_timeout(READING_MS)
        page.locator("html:not([data-settling])").wait_for()
        page.keyboard.press("f")
    page.wait_for_timeout(READING_MS)
    delays = page.evaluate("delays")
    assert len(delays) == PRESSES
    return delays

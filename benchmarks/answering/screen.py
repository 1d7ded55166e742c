"""What an annotator feels in Chromium when every request takes 300 ms longer."""

import shutil
import statistics

from playwright.sync_api import sync_playwright

from benchmarks.answering.scenarios import standpoint

SLOW_LINK = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
PRESSES = 40
READING_MS = 500
# The timer in the frame's callback fires once that frame has been painted.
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


def on_a_slow_link() -> None:
    with standpoint() as ours, sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-headless-shell")
        page = playwright.chromium.launch(executable_path=program).new_page()
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", SLOW_LINK)
        page.goto(ours.open(200).url)
        page.locator("#text").wait_for()
        seconds = page.evaluate("performance.now()") / 1000
        print(
            f"First load: {page.evaluate(LOADED) / 1000:.1f} kB with headers, first item after {seconds:.1f} s"
        )
        page.evaluate(STOPWATCH)
        for _ in range(PRESSES):
            page.wait_for_timeout(READING_MS)
            page.locator("html:not([data-settling])").wait_for()
            page.keyboard.press("f")
        page.wait_for_timeout(READING_MS)
        delays = page.evaluate("delays")
        assert len(delays) == PRESSES
        print(
            f"Key press to painted next item: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
        )

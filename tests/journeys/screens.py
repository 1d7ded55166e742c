"""A simulated participant at the keyboard."""

from playwright.sync_api import expect

from tests.frontend.annotator import press

READING_MS = 500
SHOWN = """async () => {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await new Promise((go) => setTimeout(go, 10))) {
        const unit = document.querySelector(".unit:not([data-read])");
        unit?.setAttribute("data-read", "");
        if (unit) return [...unit.querySelectorAll(".text")].map((one) => one.textContent);
        document.querySelector("html:not([data-settling]) .welcome .start button")?.click();
        if (document.querySelector("[role=timer], .farewell")) return [];
    }
    throw new Error(`No unit came: ${document.body.innerText}`);
}"""


def sit_down(page, url):
    """Open the link with a clock that can be put forward, so that reading hundreds of texts takes no time."""
    page.clock.install()
    page.goto(url)


def next_texts(page):
    """The texts of the next unit, once it is there and has been read. At a break or at the end there are none."""
    texts = page.evaluate(SHOWN)
    page.clock.fast_forward(READING_MS)
    return texts


def vote(page, agree):
    press(page, "ArrowRight" if agree else "ArrowLeft")


def rank(page, best, worst):
    """Pick these rows, counted from 0."""
    press(page, "1234"[best], "qwer"[worst], "Enter")


def expect_code(page, code):
    expect(page.locator("#code")).to_have_value(code)

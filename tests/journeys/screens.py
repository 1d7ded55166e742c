"""A simulated participant at the keyboard."""

from playwright.sync_api import expect

from tests.browser.annotator import press

SHOWN = """async () => {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await new Promise((go) => setTimeout(go, 10))) {
        const unit = document.querySelector(".unit:not([data-read])");
        unit?.setAttribute("data-read", "");
        if (unit) return [...unit.querySelectorAll(".text")].map((one) => one.textContent);
        document.querySelector(".welcome .start button")?.click();
        if (document.querySelector("[role=timer], .farewell")) return [];
    }
    throw new Error(`No unit came: ${document.body.innerText}`);
}"""


def next_texts(page):
    """The texts of the next unit, once it is there. At a break or at the end there are none."""
    return page.evaluate(SHOWN)


def vote(page, agree):
    press(page, "ArrowRight" if agree else "ArrowLeft")


def rank(page, best, worst):
    """Pick these rows, counted from 0."""
    press(page, "1234"[best], "qwer"[worst], "Enter")


def expect_code(page, code):
    expect(page.locator("#code")).to_have_value(code)

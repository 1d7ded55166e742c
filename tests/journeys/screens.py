"""A simulated participant at the keyboard."""

from playwright.sync_api import expect

from tests.browser.annotator import press

SHOWN = """() => {
    const texts = [...document.querySelectorAll(".unit:not([data-answered]) .text")].map((one) => one.textContent);
    return texts.length ? texts : document.querySelector("[role=timer], .farewell") && [];
}"""


def next_texts(page):
    """The texts of the next unit, once it is there. At a break or at the end there are none."""
    texts = page.wait_for_function(SHOWN).json_value()
    if texts:
        page.evaluate("document.querySelector('.unit').dataset.answered = ''")
    return texts


def vote(page, agree):
    press(page, "ArrowRight" if agree else "ArrowLeft")


def rank(page, best, worst):
    """Pick these rows, counted from 0."""
    press(page, "1234"[best], "qwer"[worst], "Enter")


def expect_code(page, code):
    expect(page.locator("#code")).to_have_value(code)

"""What a person does on the annotator's screens, and what they see."""

from playwright.sync_api import expect

TEXTS = [f"Comment number {number} on the bike lanes" for number in range(1, 13)]
ANSWER_REQUESTS = "**/work/assignments/*/"
SETTLED = """() => new Promise((resolve) => {
    const look = () => document.documentElement.dataset.settling || resolve();
    new MutationObserver(look).observe(document.documentElement, { attributes: true });
    look();
})"""


def visit(page, url):
    page.goto(url)
    expect(page.locator(".unit")).to_be_visible()
    return page


def expect_three_round_trips(page, url):
    """The page, then the files that it names over the browser's six connections, then joining."""
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, url)
    named = set(
        page.evaluate("[...document.querySelectorAll('link, script[src]')].map(one => one.href ?? one.src)")
    )
    assert len(named) <= 6
    assert [one for one in asked if one not in named] == [
        url,
        url.replace("/join/", "/api/v1/join/") + "work/",
    ]
    sizes = page.evaluate("performance.getEntries().map(entry => entry.transferSize ?? 0)")
    assert 10_000 < sum(sizes) < 75_000


def settle(page):
    """Wait until the screen takes presses again. A locator's `click` and `tap` do that by themselves."""
    page.evaluate(SETTLED)
    return page


def press(page, *keys):
    for key in keys:
        settle(page)
        page.keyboard.press(key)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def shown_text(page):
    """The text on screen at this very moment, with no waiting."""
    return page.evaluate("document.getElementById('text')?.textContent")


def expect_text(page, text):
    expect(page.locator("#text")).to_have_text(text)


def expect_status(page, words):
    expect(page.locator(".status")).to_have_text(words)


def expect_heading(page, words):
    expect(page.get_by_role("heading", level=1)).to_have_text(words)


def expect_finished(page):
    expect_heading(page, "All done, thank you")


def box_of(page, words):
    """Where these words of the text are on screen."""
    return page.evaluate(
        """words => {
            const text = document.getElementById("text");
            const point = (offset) => {
                const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
                while (nodes.nextNode() && offset > nodes.currentNode.length) offset -= nodes.currentNode.length;
                return [nodes.currentNode, offset];
            };
            const start = text.textContent.indexOf(words);
            const range = new Range();
            range.setStart(...point(start));
            range.setEnd(...point(start + words.length));
            return [...range.getClientRects()].filter((box) => box.width).at(-1).toJSON();
        }""",
        words,
    )


def middle_of(page, words):
    box = box_of(settle(page), words)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, first, last):
    """Drag the mouse from just before some characters to just after others."""
    settle(page)
    start, end = box_of(page, first), box_of(page, last)
    page.mouse.move(start["left"] + 1, start["y"] + start["height"] / 2)
    page.mouse.down()
    page.mouse.move(end["right"] - 1, end["y"] + end["height"] / 2, steps=3)
    page.mouse.up()


def stored(round):
    """The server's answers, by item."""
    return {answer["items"][0]: answer["value"] for answer in round.answers()}

"""What a researcher does in the builder, and how somebody answers a screen by reading it."""

import re

from playwright.sync_api import expect

from tests.frontend.annotator import button
from tests.support.clients import ok

ASKED = re.compile("choose (?:this row as )?“(.+)”", re.IGNORECASE)


def open_builder(page, server, study, place=""):
    page.goto(server.sign_in_link("ada"))
    page.goto(f"{server.url}/studies/{study}/document/{place}")


def previewed(page):
    return page.frame_locator(".device iframe:not(.loading)").locator("body")


def save(page):
    button(page, "Save").click()
    expect(page.locator("#state")).to_have_text("Saved")


def saved(page, live, study):
    """The document, once it is saved with nothing that keeps the round from opening."""
    with page.expect_response("**/document/"):
        save(page)
    with page.expect_response("**/check/"):
        page.locator("#parts [aria-current]").click()
    expect(page.locator("#state")).to_have_text("Saved")
    return ok(live.get(f"studies/{study}/"))


def go_to(page, part, *folds):
    """`part` is "Study" or a round's number."""
    chip = page.locator("#parts").get_by_role("button", name=re.compile(rf"^{part}\b"))
    chip.click()
    expect(chip).to_have_attribute("aria-current", "true")
    for title in folds:
        fold = page.locator("details.card", has=page.get_by_text(title, exact=True))
        if fold.get_attribute("open") is None:
            fold.locator("summary").first.click()


def group(scope, name):
    return scope.get_by_role("group", name=name, exact=True)


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def retype(box, words):
    """Key by key over what is there, so that every name on the way is a name for a moment."""
    box.select_text()
    box.press("Backspace")
    box.press_sequentially(words)


def add_question(page, text, *options):
    go_to(page, "Study", "Questionnaire and screening")
    button(page, "Add question").click()
    page.keyboard.insert_text(text)
    question = group(page, "Questionnaire").get_by_role("group", name=re.compile(r"^Question \d")).last
    for number, name in enumerate(options):
        field(question, "Shown as").nth(number).fill(name)
    return question


def answer_unit(unit, wanted=None):
    """Do what the screen asks for. Where it asks for nothing, choose `wanted`, or else whatever comes first."""
    texts = unit.locator(".text").all_text_contents()
    asked = [found and found[1].strip("…") for found in map(ASKED.search, texts)]
    if (rows := unit.locator(".rows > li")).count():
        for place, end in enumerate(unit.locator(".ends bdi").all_text_contents()):
            row = asked.index(end) if any(asked) else place
            rows.nth(row).get_by_role("button", name=end, exact=True).click()
    wanted = next(filter(None, asked), wanted)
    groups = unit.locator(".choices:visible:has(button:enabled)").all()
    offering = next((choices for choices in groups if wanted and button(choices, wanted).count()), None)
    assert offering or not wanted or rows.count(), f"No button reads “{wanted}”."
    for choices in groups:
        (button(choices, wanted) if choices is offering else choices.get_by_role("button").first).click()
        if not unit.count():
            return
    for number, box in enumerate(unit.locator("textarea").all()):
        box.fill(f"Offices should stay open on {number + 2} days a week.")
    if unit.locator(".confirm").count():
        button(unit, "Next").click()


def answer_example(page, example, text, wanted=None, action="Answer it on the screen"):
    """Give an example's expected answer in the preview, once that shows this text."""
    button(example, action).click()
    expect(page.locator("#preview .notice")).to_contain_text(re.compile("Answer as|further answer"))
    expect(page.locator(".device iframe")).to_have_count(1)
    expect(previewed(page)).to_contain_text(text)
    with page.expect_response(lambda reply: 'name="value"' in (reply.request.post_data or "")):
        answer_unit(marked(previewed(page)), wanted)


def marked(scope):
    """The unit that is on screen now, and no later one."""
    mark = scope.locator(".unit").evaluate(
        "unit => unit.dataset.mark = crypto.getRandomValues(new Uint32Array(1))[0]"
    )
    return scope.locator(f'.unit[data-mark="{mark}"]')

"""A double tap, or a key that bounces, answers once. The page's clock stands still, and is put forward by hand."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.crowd.admission.test_way_in import FAVOR, TRAINING
from tests.frontend.annotator import TEXTS, button, expect_finished, press, settle, shown_text, stored, visit
from tests.frontend.kinds.test_rating import HATE
from tests.frontend.kinds.test_spans import RIGHT, SETTINGS, TEXT, span
from tests.frontend.work.test_steps import expect_label

READING_MS = 500


@contextmanager
def frozen(page):
    settle(page).clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    yield
    page.clock.run_for(READING_MS)
    page.clock.resume()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_twice(page, first, second=None):
    """The second tap comes 300 ms after `second` has appeared, and lands on it, wherever a layout may put it."""
    expect(first).to_be_enabled()
    with frozen(page):
        first.scroll_into_view_if_needed()
        page.touchscreen.tap(*(point := centre(first)))
        if second:
            second.scroll_into_view_if_needed()
        page.clock.run_for(300)
        page.touchscreen.tap(*(centre(second) if second else point))


def bounce(page, key, second=None):
    with frozen(page):
        page.keyboard.press(key)
        page.clock.run_for(60)
        page.keyboard.press(second or key)


def test_a_double_tap_answers_one_text_and_says_so(launch, phone, axe):
    phone.clock.install()
    visit(phone, (round := launch("stance", TEXTS[:4], order="listed")).url)
    tap_twice(phone, button(phone, "Favor"))
    assert shown_text(phone) == TEXTS[1]
    expect(phone.get_by_text("That press came too soon")).to_be_visible()
    axe(phone)

    tap_twice(phone, button(phone, "Skip"), button(phone, "I would rather not read it"))
    tap_twice(phone, button(phone, "I don't understand it"), button(phone, "Against"))
    assert shown_text(phone) == TEXTS[2]
    phone.get_by_role("button", name="Menu").tap()
    tap_twice(phone, phone.get_by_role("button", name="Withdraw from"), button(phone, "Erase my data"))
    button(phone, "Cancel").tap()

    with frozen(phone):
        for _ in range(2):
            phone.touchscreen.tap(*centre(button(phone, "None")))
            phone.clock.run_for(READING_MS)
    expect_finished(phone)
    assert [answer["value"]["stance"] for answer in round.answers()] == ["favor", "none", "none"]
    assert [skip["skip"] for skip in round.answers("skips")] == ["I don't understand it"]


def test_two_keys_in_a_blink_answer_one_text(launch, desktop):
    desktop.clock.install()
    visit(desktop, (round := launch("stance", TEXTS[:4], order="listed")).url)
    bounce(desktop, "f")
    bounce(desktop, "a", "n")
    assert shown_text(desktop) == TEXTS[2]
    with frozen(desktop):
        for key in "nn":
            desktop.keyboard.press(key)
            desktop.clock.run_for(320)
    expect_finished(desktop)
    assert [answer["value"]["stance"] for answer in round.answers()] == ["favor", "against", "none", "none"]


def test_no_step_is_passed_by_a_second_tap(live, phone):
    quiz = {"units": [{"texts": text, "expected": FAVOR} for text in ("Lanes are great.", "I love them.")]}
    first = {"training": TRAINING, "quiz": quiz, "blocks": {"size": 1, "break_seconds": 1}, "then": "b"}
    study = live.create(
        {"slug": "a", "kind": "stance", "instructions": "Read well.", **first},
        {"slug": "b", "kind": "agreement"},
        items=2,
        warning="Some texts are rude.",
        consent={"text": "I agree to take part."},
    )
    phone.clock.install()
    phone.goto((round := live.open(study, "a")).url)

    tap_twice(phone, button(phone, "Continue"), phone.get_by_role("checkbox"))
    expect(phone.get_by_role("checkbox")).not_to_be_checked()
    tap_twice(phone, button(phone, "I do not agree"), button(phone, "Leave the study"))
    button(phone, "Go back").tap()
    phone.get_by_role("checkbox").tap()
    tap_twice(phone, button(phone, "Continue"), button(phone, "Start"))
    tap_twice(phone, button(phone, "Start"), button(phone, "Against"))
    tap_twice(phone, button(phone, "Favor"), button(phone, "Continue"))
    expect(phone.locator(".verdict")).to_contain_text("That's right.")
    tap_twice(phone, button(phone, "Continue"), button(phone, "Start the quiz"))
    tap_twice(phone, button(phone, "Start the quiz"), button(phone, "Against"))
    tap_twice(phone, button(phone, "Favor"))
    expect_label(phone, "Quiz: 2 of 2")
    button(phone, "Favor").tap()

    expect(phone.locator(".count")).to_have_text("0 of 2 done")
    expect(phone.locator(".exercise")).to_have_count(0)
    button(phone, "Favor").tap()
    tap_twice(phone, button(phone, "Continue"), button(phone, "Against"))
    tap_twice(phone, button(phone, "Favor"), button(phone, "Start"))
    expect(phone.get_by_text("That part is done.")).to_be_visible()
    tap_twice(phone, button(phone, "Start"), button(phone, "Agree"))
    expect(phone.locator(".count")).to_have_text("0 of 2 done")
    assert [answer["value"] for answer in round.answers()] == [FAVOR, FAVOR]


def test_a_bouncing_key_answers_one_question_of_a_form(launch, desktop):
    desktop.clock.install()
    questions = [*HATE[:2], {**HATE[2], "required": False}]
    visit(
        desktop, (round := launch("rating", TEXTS[:1], settings={"questions": questions, "target": "us"})).url
    )
    bounce(desktop, "y")
    expect(desktop.get_by_role("button", pressed=True)).to_have_count(1)
    bounce(desktop, "n", "4")
    press(desktop, "Enter")
    expect_finished(desktop)
    assert stored(round) == {"1": {"hateful": "yes", "remove": "no", "offensive": 4}}


def test_a_double_press_marks_one_span_and_nothing_else(launch, phone):
    phone.clock.install()
    visit(phone, (round := launch("spans", [TEXT], settings=SETTINGS)).url)
    tap_twice(phone, phone.locator("#text").get_by_text("Safer"))
    button(phone, "Parking").tap()
    tap_twice(phone, button(phone, "Against"), button(phone, "None"))
    press(phone, RIGHT, "1")
    bounce(phone, "f")
    expect(phone.locator(".overall").get_by_role("button", pressed=True)).to_have_count(0)

    tap_twice(phone, button(phone, "Remove “Safer”"), button(phone, "Remove “streets”"))
    tap_twice(phone, button(phone, "Irony"))
    press(phone, "n", "Enter")
    expect_finished(phone)
    assert stored(round)["1"] == {"stance": "none", "spans": [span(6, "streets")], "flags": ["irony"]}

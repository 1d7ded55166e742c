"""Working through stance, agreement and best–worst, by keyboard and by touch."""

from playwright.sync_api import expect

from tests.frontend.annotator import (
    TEXTS,
    button,
    expect_finished,
    expect_heading,
    expect_text,
    press,
    settle,
    shown_text,
    stored,
    visit,
)

QUESTIONS = [
    {"key": "strength", "type": "scale", "min": 1, "max": 6, "min_label": "Mild", "allow_decline": True},
    {"key": "comment", "type": "text", "required": False},
    {"key": "people", "type": "number", "min": 0, "max": 10},
    {"key": "tone", "type": "choice", "options": ["calm", "heated"]},
]


def test_stance_takes_one_key_per_answer(launch, desktop, axe):
    items = [
        {"id": "1234567890123456789", "text": "NA"},
        {"id": "007", "text": "<b>Fewer</b> cars & <img src=x>", "target": "Cars"},
        {"id": "c", "text": "Is it raining?"},
    ]
    round = launch("stance", items, settings={"target": "Bike lanes"})
    visit(desktop, round.url)
    expect_heading(desktop, "What is the author's stance towards Bike lanes?")
    expect(button(desktop, "Favor").locator("kbd")).to_have_text("F")
    assert shown_text(desktop) == "NA"
    axe(desktop)

    press(desktop, "f")
    expect_heading(desktop, "What is the author's stance towards Cars?")
    assert shown_text(desktop) == items[1]["text"]
    expect(desktop.locator(".count")).to_have_text("1 of 3 done")
    press(desktop, "A", "n")
    expect_finished(desktop)
    axe(desktop)

    assert stored(round) == {
        "1234567890123456789": {"stance": "favor"},
        "007": {"stance": "against"},
        "c": {"stance": "none"},
    }
    assert round.answers()[0]["milliseconds"] > 0


def test_stance_on_a_phone_keeps_its_choices_still_and_near_the_thumb(launch, phone, axe):
    items = [
        {"id": "a", "text": "Should the road be closed to cars? " * 40},
        {"id": "b", "text": "Yes.", "parent": "a"},
        {"id": "c", "text": "אני נגד מס", "target": "A target with a name so long that it takes two lines"},
    ]
    visit(phone, (round := launch("stance", items)).url)
    place = button(phone, "Against").bounding_box()
    assert 440 < place["y"] < 660 - place["height"]
    assert min(place["width"], place["height"]) >= 44
    expect(phone.locator("kbd:visible")).to_have_count(0)

    button(phone, "Favor").tap()
    expect(phone.locator(".thread li")).to_have_text(items[0]["text"])
    expect(phone.locator("#text")).to_be_in_viewport(ratio=1)
    assert button(phone, "Against").bounding_box() == place
    axe(phone)

    button(phone, "Against").tap()
    expect(phone.locator("#text")).to_have_css("direction", "rtl")
    assert button(phone, "Against").bounding_box() == place
    button(phone, "None").tap()
    expect_finished(phone)
    assert [answer["value"]["stance"] for answer in round.answers()] == ["favor", "against", "none"]


def test_own_labels_answer_an_own_question(launch, desktop):
    labels = ["yes", "no", "None", {"key": "not_answering", "shortcut": "x"}]
    settings = {"question": "Does it say yes to {target}?", "target": "<i>tolls</i>", "labels": labels}
    visit(desktop, (round := launch("stance", TEXTS[:2], settings=settings)).url)
    expect_heading(desktop, "Does it say yes to <i>tolls</i>?")
    press(desktop, "x")
    button(desktop, "None").click()
    expect_finished(desktop)
    assert stored(round) == {"1": {"stance": "not_answering"}, "2": {"stance": "None"}}


def test_further_questions_by_keyboard_alone(launch, desktop, axe):
    visit(desktop, (round := launch("stance", TEXTS[:2], settings={"questions": QUESTIONS})).url)
    press(desktop, "a", "Enter")
    expect(desktop.get_by_text("Please answer this question.")).to_have_count(3)
    axe(desktop)

    # Held down, the key that leads into the comment field does not type into it.
    settle(desktop)
    for _ in range(3):
        desktop.keyboard.down("5")
    desktop.keyboard.up("5")
    desktop.keyboard.type("far - fetched?!")
    press(desktop, "Backspace", "Enter", "1", "1", "Enter", "h", "Enter")
    expect(desktop.get_by_role("spinbutton")).to_be_focused()
    press(desktop, "Backspace", "Enter", "Enter")
    expect_text(desktop, TEXTS[1])

    press(desktop, "f", "x", "Enter", "0", "Enter", "c", "Enter")
    expect_finished(desktop)
    assert stored(round) == {
        "1": {"stance": "against", "strength": 5, "comment": "far - fetched?", "people": 1, "tone": "heated"},
        "2": {"stance": "favor", "strength": None, "people": 0, "tone": "calm"},
    }
    press(desktop, "Backspace")
    expect(desktop.get_by_role("button", pressed=True)).to_contain_text(
        ["Favor", "Prefer not to say", "Calm"]
    )


def test_further_questions_on_a_phone(launch, phone, axe):
    visit(phone, (round := launch("stance", TEXTS[:1], settings={"questions": QUESTIONS})).url)
    axe(phone)
    for name in ("Favor", "6", "Calm"):
        button(phone, name).tap()
    phone.get_by_role("spinbutton").fill("2.5")
    button(phone, "Next").tap()
    expect_finished(phone)
    assert stored(round) == {"1": {"stance": "favor", "strength": 6, "people": 2.5, "tone": "calm"}}


def test_a_decimal_comma_on_a_german_screen_in_an_english_browser(launch, phone):
    questions = [{"key": "hours", "type": "number"}]
    visit(phone, (round := launch("rating", TEXTS[:1], language="de", settings={"questions": questions})).url)
    phone.get_by_role("spinbutton").press_sequentially("2,5")
    button(phone, "Weiter").tap()
    expect(phone.get_by_text("Alle Ihre Antworten sind gespeichert")).to_be_visible()
    assert stored(round) == {"1": {"hours": 2.5}}


def test_a_comma_on_an_english_screen_is_asked_about(launch, phone):
    questions = [{"key": "hours", "type": "number"}]
    visit(phone, (round := launch("rating", TEXTS[:1], settings={"questions": questions})).url)
    phone.get_by_role("spinbutton").press_sequentially("2,5")
    button(phone, "Next").tap()
    expect(phone.get_by_text("type the number without commas")).to_be_visible()
    phone.get_by_role("spinbutton").clear()
    phone.get_by_role("spinbutton").press_sequentially("2.5")
    button(phone, "Next").tap()
    expect_finished(phone)
    assert stored(round) == {"1": {"hours": 2.5}}


def test_agreement_by_arrow_keys(launch, desktop, axe):
    visit(desktop, (round := launch("agreement", TEXTS[:2], order="listed")).url)
    axe(desktop)
    press(desktop, "ArrowLeft", "ArrowRight")
    expect_finished(desktop)
    assert stored(round) == {"1": {"agree": False}, "2": {"agree": True}}


def test_agreement_by_touch_in_german(launch, phone, axe):
    visit(phone, (round := launch("agreement", TEXTS[:2], order="listed", language="de")).url)
    expect_heading(phone, "Stimmen Sie dieser Aussage zu?")
    button(phone, "Stimme zu").tap()
    button(phone, "Zurück").tap()
    axe(phone)
    button(phone, "Vor").tap()
    button(phone, "Stimme nicht zu").tap()
    expect_heading(phone, "Fertig, vielen Dank")
    assert stored(round) == {"1": {"agree": True}, "2": {"agree": False}}


def launch_bws(launch, **settings):
    """Each item's text is its id, and ids look like numbers."""
    items = [{"id": f"00{number}", "text": f"00{number}"} for number in range(6)]
    return launch("bws", items, max_per_participant=1, settings=settings)


def test_best_and_worst_by_keyboard(launch, desktop, axe):
    visit(desktop, (round := launch_bws(launch)).url)
    ids = desktop.locator(".rows .text").all_text_contents()
    press(desktop, "2", "w", "Enter")
    expect(desktop.get_by_text("Pick one row as “Best” and another as “Worst”.")).to_be_visible()
    expect(desktop.get_by_role("button", pressed=True)).to_have_count(1)
    press(desktop, "4")
    axe(desktop)
    press(desktop, "Enter")
    expect_finished(desktop)
    assert round.answers()[0]["value"] == {"best": ids[3], "worst": ids[1]}


def test_best_and_worst_are_tapped_on_their_rows(launch, phone, axe):
    visit(phone, (round := launch_bws(launch, best_label="Most hateful", worst_label="Least hateful")).url)
    ids = phone.locator(".rows .text").all_text_contents()
    rows = phone.get_by_role("listitem")
    button(rows.filter(has_text=ids[2]), "Most hateful").tap()
    button(rows.filter(has_text=ids[0]), "Least hateful").tap()
    axe(phone)
    button(phone, "Next").tap()
    expect_finished(phone)
    assert round.answers()[0]["value"] == {"best": ids[2], "worst": ids[0]}


def test_enter_confirms_after_a_click(launch, desktop):
    visit(desktop, launch_bws(launch).url)
    button(desktop, "Best").first.click()
    button(desktop, "Worst").last.click()
    press(desktop, "Enter")
    expect_finished(desktop)

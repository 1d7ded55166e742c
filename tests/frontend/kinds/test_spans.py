"""Marking spans by mouse, keyboard and touch, with offsets that the server's slices agree with."""

from playwright.sync_api import expect

from tests.frontend.annotator import (
    box_of,
    button,
    drag,
    expect_finished,
    middle_of,
    press,
    shown_text,
    stored,
    visit,
)

SETTINGS = {
    "target": "Bike lanes",
    "allow_neutral": True,
    "targets": [
        {"key": "safety", "description": "Accidents and fear of them", "set": "People"},
        {"key": "parking", "set": "Economy"},
        {"key": "fares", "set": "Economy", "shortcut": "f"},
    ],
}
TEXT = "Safer streets but no parking left"
RIGHT, EXTEND = "ArrowRight", "Shift+ArrowRight"


def span(start, quote, target="safety", stance="favor"):
    return {"start": start, "end": start + len(quote), "quote": quote, "target": target, "stance": stance}


def test_dragging_gives_code_point_offsets_of_whole_words(launch, desktop):
    cases = [
        ("🙂 ban cars", "ar", "ar", span(6, "cars")),
        ("No\r\nnew  👩‍👩‍👧  tax  now", "  t", "x ", span(16, "tax")),
        ("我反对核电", "核", "电", span(3, "核电")),
        ("我反对核电站", "核", "电", span(3, "核电")),
        ("<span>tax</span> & more", "<", "&", span(0, "<span>tax</span> &")),
        ("cafe\u0301 prices don't fall", "af", "do", span(0, "cafe\u0301 prices don't")),
    ]
    visit(desktop, (round := launch("spans", [case[0] for case in cases], settings=SETTINGS)).url)
    for text, first, last, _ in cases:
        desktop.wait_for_selector("#text")
        assert shown_text(desktop) == text
        drag(desktop, first, last)
        press(desktop, "1", "f", "n", "Enter")
    expect_finished(desktop)
    assert [answer["value"]["spans"] for answer in round.answers()] == [[case[3]] for case in cases]


def test_right_to_left_words_keep_their_places(launch, desktop):
    words = ["אני", "נגד", "מס"]
    visit(desktop, (round := launch("spans", [" ".join(words)], settings=SETTINGS)).url)
    before = [box_of(desktop, word)["x"] for word in words]
    assert before == sorted(before, reverse=True)
    press(desktop, "ArrowLeft", "ArrowLeft", "1", "a")
    assert [box_of(desktop, word)["x"] for word in words] == before
    press(desktop, "a", "Enter")
    expect_finished(desktop)
    assert stored(round)["1"]["spans"] == [span(4, "נגד", stance="against")]


def test_keyboard_alone_marks_changes_and_removes(launch, desktop, axe):
    visit(desktop, (round := launch("spans", [TEXT], settings=SETTINGS)).url)
    expect(desktop.get_by_role("group", name="People")).to_contain_text("Accidents and fear of them")
    press(desktop, "Enter")
    expect(desktop.get_by_text("Choose the stance of the whole text.")).to_be_visible()

    press(desktop, RIGHT, EXTEND, "1", "f")
    # The same letter is first a target and then a stance.
    press(desktop, RIGHT, "f", "f")
    press(desktop, RIGHT, EXTEND, EXTEND, "2", "n")
    press(desktop, "ArrowUp", "a")
    press(desktop, "ArrowDown", "ArrowDown")
    axe(desktop)
    press(desktop, "Backspace", "a", "i", RIGHT, "Enter")
    expect(desktop.get_by_text("Finish or cancel the selection.")).to_be_visible()
    press(desktop, "Escape", "Enter")

    expect_finished(desktop)
    assert stored(round)["1"] == {
        "stance": "against",
        "spans": [span(0, "Safer streets"), span(18, "no parking left", "parking", "against")],
        "flags": ["irony"],
    }


def test_overlapping_spans_are_both_readable_and_editable(launch, desktop, axe):
    visit(desktop, (round := launch("spans", [TEXT], settings=SETTINGS)).url)
    for keys in (("1", "f"), ("2", "a"), ("1", "f")):
        drag(desktop, "no", "parking")
        press(desktop, *keys)
    marks = desktop.get_by_role("list", name="Marked passages").get_by_role("listitem")
    expect(marks).to_contain_text(["Parking", "Safety"])
    lines = (
        desktop.locator("#text")
        .get_by_text("parking")
        .evaluate("word => getComputedStyle(word).backgroundImage")
    )
    assert lines.startswith("repeating-linear-gradient") and lines.count("linear-gradient") == 3
    axe(desktop)

    marks.filter(has_text="Safety").get_by_role("button").first.click()
    button(desktop, "Fares").click()
    press(desktop, "Enter", "n", "Enter")
    expect_finished(desktop)
    kept = span(18, "no parking", "fares")
    assert stored(round)["1"]["spans"] == [span(18, "no parking", "parking", "against"), kept]

    press(desktop, "Backspace")
    button(desktop, "Remove “no parking”").first.click()
    press(desktop, "Enter")
    expect_finished(desktop)
    assert stored(round)["1"] == {"stance": "none", "spans": [kept]}


def test_marking_by_touch(launch, phone, axe):
    visit(phone, (round := launch("spans", [TEXT], settings=SETTINGS)).url)
    place = phone.locator("#text").bounding_box()
    axe(phone)
    phone.touchscreen.tap(*middle_of(phone, "left"))
    phone.touchscreen.tap(*middle_of(phone, "no"))
    assert phone.locator("#text").bounding_box() == place
    axe(phone)
    for name in ("Parking", "Against", "Favor", "Incomprehensible", "Next"):
        button(phone, name).tap()
    expect_finished(phone)
    assert stored(round)["1"] == {
        "stance": "favor",
        "spans": [span(18, "no parking left", "parking", "against")],
        "flags": ["incomprehensible"],
    }


def test_half_an_answer_survives_a_look_back(launch, desktop):
    visit(desktop, (round := launch("spans", ["First", TEXT], settings=SETTINGS)).url)
    press(desktop, "n", "Enter", RIGHT, "1", "f", "Backspace")
    assert shown_text(desktop) == "First"
    press(desktop, ".")
    drag(desktop, "left", "left")
    press(desktop, "1", "f", "f", "Enter")
    expect_finished(desktop)
    assert stored(round)["2"]["spans"] == [span(0, "Safer"), span(29, "left")]


def marked(round):
    return stored(round)["1"]["spans"]


def test_keys_and_mouse_extend_and_shrink_a_span_without_making_a_second(launch, desktop):
    visit(desktop, (round := launch("spans", [TEXT], settings=SETTINGS)).url)
    quotes = desktop.locator(".marks .quote")
    press(desktop, RIGHT, "1", "f", "ArrowUp", EXTEND, EXTEND, "Enter")
    expect(quotes).to_have_text(["Safer streets but"])
    press(desktop, "ArrowUp", "Shift+ArrowLeft", "Escape")
    expect(quotes).to_have_text(["Safer streets but"])
    # Moving on to other words keeps the change.
    press(desktop, "ArrowUp", "Shift+ArrowLeft", RIGHT, "Escape")
    expect(quotes).to_have_text(["Safer streets"])

    for first, last, whole in (
        ("Safer", "no", "Safer streets but no"),
        ("streets", "but", "streets but"),
        ("but", "parking", "streets but no parking"),
    ):
        drag(desktop, first, last)
        press(desktop, "1", "f")
        expect(quotes).to_have_text([whole])
    drag(desktop, "no", "left")
    press(desktop, "2", "a", "n", "Enter")
    expect_finished(desktop)
    assert marked(round) == [
        span(6, "streets but no parking"),
        span(18, "no parking left", "parking", "against"),
    ]


def test_a_tap_moves_the_nearer_end_of_a_chosen_span(launch, phone):
    visit(phone, (round := launch("spans", [TEXT], settings=SETTINGS)).url)
    for word in ("streets", "but"):
        phone.touchscreen.tap(*middle_of(phone, word))
    for name in ("Parking", "Against"):
        button(phone, name).tap()
    phone.locator(".marks .change").tap()
    for word in ("Safer", "left", "parking"):
        phone.touchscreen.tap(*middle_of(phone, word))
    for name in ("Against", "None", "Next"):
        button(phone, name).tap()
    expect_finished(phone)
    assert marked(round) == [span(0, "Safer streets but no parking", "parking", "against")]

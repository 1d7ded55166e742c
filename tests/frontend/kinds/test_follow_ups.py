"""A codebook with ticks and follow-ups, from the builder to the annotator's screens."""

from playwright.sync_api import expect

from tests.frontend.annotator import TEXTS, button, drag, expect_finished, expect_text, press, stored, visit
from tests.frontend.building import field, go_to, group, open_builder, previewed, retype, saved

FRAMES = {
    "key": "frames",
    "text": "Which arguments does it use?",
    "type": "multiple",
    "options": ["cost", "safety", "health", {"key": "other", "name": "None of these", "exclusive": True}],
    "max": 2,
    "show_if": {"stance": ["favor", "against"]},
}
RISK = {"key": "risk", "text": "How great is the risk?", "type": "scale", "show_if": {"frames": ["safety"]}}


def box(page, name):
    return page.get_by_role("checkbox", name=name, exact=True)


def test_follow_ups_come_and_go_with_the_answers(launch, desktop, phone, axe):
    visit(desktop, (round := launch("stance", TEXTS[:3], settings={"questions": [FRAMES, RISK]})).url)
    press(desktop, "n")
    expect_text(desktop, TEXTS[1])
    press(desktop, "f", "Enter", "s", "c", "h")
    expect(desktop.get_by_role("alert").filter(has_text="Tick at most 2.")).to_be_visible()
    expect(desktop.get_by_role("status").filter(has_text="Further question: How great")).to_be_attached()
    press(desktop, "Enter", "4")
    desktop.reload()
    expect(box(desktop, "Safety")).to_be_checked()
    expect(button(desktop, "4")).to_have_attribute("aria-pressed", "true")
    axe(desktop)
    box(desktop, "None of these").click()
    expect(box(desktop, "Safety")).not_to_be_checked()
    expect(desktop.get_by_text(RISK["text"], exact=True)).to_be_hidden()
    press(desktop, "Enter")
    expect_text(desktop, TEXTS[2])
    press(desktop, "a", "c", "ArrowUp", "n")
    expect_finished(desktop)
    assert stored(round) == {
        "1": {"stance": "none"},
        "2": {"stance": "favor", "frames": ["other"]},
        "3": {"stance": "none"},
    }

    carried = {"text": "Is it said outright?", "options": ["explicit", "implicit"]}
    settings = {"targets": ["cost", "safety"], "span_question": carried, "questions": [FRAMES]}
    visit(desktop, (round := launch("spans", TEXTS[:1], settings=settings)).url)
    drag(desktop, "bike", "lanes")
    press(desktop, "2", "f")
    expect(desktop.get_by_role("heading", name=carried["text"])).to_be_visible()
    press(desktop, "i", "a", "Enter", "h")
    axe(desktop)
    press(desktop, "Enter")
    expect_finished(desktop)
    [answer] = stored(round).values()
    assert (answer["stance"], answer["frames"]) == ("against", ["health"])
    assert [(one["quote"], one["stance"], one["answer"]) for one in answer["spans"]] == [
        ("bike lanes", "favor", "implicit")
    ]


def test_conditions_are_picked_in_the_builder_and_follow_new_names(server, live, desktop, axe):
    page, plain = desktop, {"key": "frames", "type": "choice", "options": ["cost", "safety"]}
    training = [{"texts": "A text to practise on", "expected": {"stance": "favor"}}]
    settings = {"questions": [plain, RISK | {"show_if": {}}]}
    study = live.create(
        {"slug": "main", "kind": "stance", "settings": settings, "training": training}, items=3
    )
    open_builder(page, server, study)
    first, second = group(page, "Question 1"), group(page, "Question 2")
    field(first, "Type of answer").select_option(label="Tick all that apply")
    for question, earlier, answer in ((first, "Stance", "Favor"), (second, "Frames", "Safety")):
        select = question.get_by_role("combobox", name="When it is asked")
        select.select_option(label=f"Only after certain answers to “{earlier}”")
        expect(question).to_contain_text("Choose at least one answer")
        box(question, answer).check()

    go_to(page, 1, "Practice and quiz")
    button(page, "Answer it again").click()
    expect(previewed(page)).to_contain_text("A text to practise on")
    expect(page.locator(".device iframe")).to_have_count(1)
    button(previewed(page), "Favor").click()
    for name in ("Cost", "Safety"):
        box(previewed(page), name).click()
    button(previewed(page), "3").click()
    button(previewed(page), "Next").click()
    box(page, "Frames: “Cost + Safety”").check()

    retype(field(group(page, "Label 1"), "Shown as"), "Pro")
    retype(field(first, "Question"), "Themes")
    retype(field(first, "Shown as").nth(1), "Danger")
    axe(page)
    [round] = saved(page, live, study)["rounds"]
    assert [one["show_if"] for one in round["settings"]["questions"]] == [
        {"stance": ["pro"]},
        {"themes": ["danger"]},
    ]
    assert round["training"][0]["expected"] == {"stance": "pro", "themes": ["cost", "danger"]}

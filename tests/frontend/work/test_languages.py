"""Screens in other languages and scripts, and choosing and rewording them in the builder."""

from playwright.sync_api import expect

from tests.frontend.annotator import button, expect_heading, middle_of, press, settle, stored, visit
from tests.frontend.building import field, go_to, group, open_builder, previewed, saved

POST = "RT @city_news: مسارات الدراجات تجعل المدينة أكثر أمانًا!"
NUMBERS = [
    {"key": "hours", "type": "number", "min": 0},
    {"key": "year", "type": "scale", "min": 1950, "max": 2020},
]


def strike(page, key, code):
    """A key of another layout than the browser's."""
    settle(page).evaluate(
        "init => document.body.dispatchEvent(new KeyboardEvent('keydown', init))",
        {"key": key, "code": code, "bubbles": True},
    )


def test_a_chain_of_rounds_in_five_languages(live, phone, axe):
    rounds = [
        {"slug": "ar", "kind": "agreement", "language": "ar"},
        {
            "slug": "he",
            "kind": "stance",
            "language": "he",
            "strings": {"stanceQuestionBare": "<b>מה העמדה?</b>"},
        },
        {"slug": "de", "kind": "rating", "language": "de", "settings": {"questions": NUMBERS}},
        {"slug": "hi", "kind": "spans", "language": "hi", "settings": {"targets": ["lanes"]}},
        {"slug": "ja", "kind": "spans", "language": "ja", "settings": {"targets": ["lanes"]}},
    ]
    texts = {"hi": "साइकिल लेन से सड़कें सुरक्षित होती हैं।", "ja": "自転車道は街を安全にする。"}
    items = [{"id": one["slug"], "text": texts.get(one["slug"], POST)} for one in rounds]
    for round, later in zip(rounds, [*rounds[1:], {}], strict=True):
        round |= {"items": {"id": [round["slug"]]}, "then": later.get("slug")}
    study = live.create(*rounds, items=items)
    opened = {one["slug"]: live.open(study, one["slug"]) for one in reversed(rounds)}

    visit(phone, opened["ar"].url)
    fetched = phone.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [name.rpartition("/")[2] for name in fetched if "/locale/" in name] == ["ar.js"]
    expect(phone.locator("html")).to_have_attribute("dir", "rtl")
    expect(phone.locator("#text")).to_have_css("direction", "rtl")
    assert button(phone, "أوافق").bounding_box()["x"] < button(phone, "لا أوافق").bounding_box()["x"]
    axe(phone)
    press(phone, "ArrowLeft")

    button(phone, "Start").tap()
    expect_heading(phone, "<b>מה העמדה?</b>")
    expect(phone.locator("html")).to_have_attribute("dir", "rtl")
    strike(phone, "כ", "KeyF")

    button(phone, "Starten").tap()
    expect(phone.locator("html")).to_have_attribute("dir", "ltr")
    hours, year = phone.get_by_role("spinbutton").all()
    hours.fill("45.000")
    year.fill("٢٠٢١")
    button(phone, "Weiter").tap()
    expect(phone.get_by_text("etwa 2,5 oder 45000, ohne Tausendertrennzeichen")).to_be_visible()
    expect(phone.get_by_text("Die Zahl darf höchstens 2020 sein.")).to_be_visible()
    hours.fill("２,５")
    year.fill("१९८३")
    year.press("ArrowUp")
    button(phone, "Weiter").tap()

    for start, first, last, favor in (("शुरू करें", "सड़कें", "सुरक्षित", "पक्ष में"), ("開始", "安", "全", "賛成")):
        button(phone, start).tap()
        for words in (first, last):
            phone.touchscreen.tap(*middle_of(phone, words))
        button(phone.locator(".palette"), favor).tap()
        settle(phone)
        # On the Hindi layout the key for Favor types a vowel sign.
        strike(phone, "ि", "KeyF")
        press(phone, "Enter")
    expect_heading(phone, "完了です。ありがとうございました")

    answers = {slug: stored(round)[slug] for slug, round in opened.items()}
    assert [answers[slug] for slug in ("ar", "he", "de")] == [
        {"agree": True},
        {"stance": "favor"},
        {"hours": 2.5, "year": 1984},
    ]
    assert [answers[slug]["spans"][0]["quote"] for slug in ("hi", "ja")] == ["सड़कें सुरक्षित", "安全"]


def test_choosing_a_language_and_rewording_in_the_builder(live, server, desktop, axe):
    study = live.create({"slug": "main", "kind": "stance"}, items=2)
    open_builder(desktop, server, study)
    go_to(desktop, 1, "Language and wording")
    field(desktop, "Language").select_option(label="Another language or region…")
    field(desktop, "Language tag").fill("Czech")
    expect(desktop.get_by_text("Did you mean “cs”?").first).to_be_visible()
    field(desktop, "Language tag").fill("zh-Hant")
    field(desktop, "Language tag").blur()
    expect(desktop.get_by_text("no words in Chinese (Traditional)")).to_be_visible()
    field(desktop, "Language").select_option(label="Polish")
    expect(desktop.get_by_text("Polish buttons and messages are model-translated")).to_be_visible()

    search, found = field(desktop, "Find a string to reword"), desktop.locator(".strings button")
    search.fill("option against")
    found.click()
    desktop.keyboard.insert_text("Jestem przeciw")
    expect(button(previewed(desktop), "Jestem przeciw")).to_be_visible()
    search.fill("unsent")
    found.click()
    few = field(group(desktop, "unsent"), "For 2, 3, 4 … (few)")
    few.fill("{ile} oceny")
    expect(desktop.get_by_text("has no placeholder {ile}").first).to_be_visible()
    axe(desktop)
    few.fill("{count} oceny")
    [round] = saved(desktop, live, study)["rounds"]
    assert (round["language"], round["strings"]["option.against"]) == ("pl", "Jestem przeciw")
    assert round["strings"]["unsent"]["few"] == "{count} oceny"

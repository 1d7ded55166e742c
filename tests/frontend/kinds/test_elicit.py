"""Writing assertions, and reviewing them."""

from playwright.sync_api import expect

from tests.frontend.annotator import button, expect_finished, expect_heading, press, visit
from tests.support.clients import ok

HEBREW = "שבילי אופניים מצילים חיים."
HINTS = {
    "en": {
        "And parking gets scarce.": ["self_contained", "And"],
        "Bike lanes are probably safer.": ["hedge", "probably"],
        "In my view tolls are fair.": ["first_person", "my"],
        "They block the road.": ["pronoun", "They"],
        "We should ban it.": ["pronoun", "it"],
        "It is wrong to drive drunk.": None,
        "World War I changed our cities.": None,
        "After World War I, I would ban cars.": ["first_person", "I"],
        "No child should cycle alone.": None,
        "Android phones distract mighty drivers.": None,
    },
    "de": {
        "Außerdem fehlen Parkplätze.": ["self_contained", "Außerdem"],
        "Radwege sind vielleicht sicherer.": ["hedge", "vielleicht"],
        "Meiner Meinung nach ist die Maut fair.": ["first_person", "Meiner"],
        "Das ist zu teuer.": ["pronoun", "Das"],
        "Man sollte es verbieten.": ["pronoun", "es"],
        "Das Auto gehört nicht in die Stadt.": None,
        "Ersatzbusse fahren regelmäßig.": None,
    },
    "fr-CA": {"J’aime les pistes.": ["first_person", "J"], "Elles coûtent cher.": ["pronoun", "Elles"]},
    "it": {"I ciclisti pagano poco.": None},
    "hi": {"शायद सड़क सुरक्षित है।": ["hedge", "शायद"], "यहाँ सड़क चौड़ी है।": None},
    "zh": {"我认为车道太窄。": ["first_person", "我认为"], "我国的车道太窄。": None},
    "ja": {"自転車は危ないかもしれない。": ["hedge", "かもしれない"]},
    "sw": {"Maybe I am.": None},
}


def test_writing_with_hints_a_paste_and_a_reload(launch, new_page, axe):
    round = launch("elicit", [], settings={"prompts": ["Bike lanes"], "count": 3})
    page = visit(new_page(permissions=["clipboard-read", "clipboard-write"]), round.url)
    expect_heading(page, "What do people claim about Bike lanes?")
    page.keyboard.type("Maybe cars - all? - go.\n")
    expect(page.get_by_text("“Maybe” makes it hard to agree or disagree.")).to_be_visible()
    page.evaluate("text => navigator.clipboard.writeText(text)", HEBREW)
    press(page, "Control+v")
    expect(page.get_by_label("Statement 2")).to_have_css("direction", "rtl")

    page.reload()
    expect(page.get_by_label("Statement 2")).to_have_value(HEBREW)
    button(page, "Next").click()
    expect(page.get_by_text("Write at least 10 characters.")).to_be_visible()
    axe(page)
    page.keyboard.type("maybe cars - all? - go.\n")
    expect(page.get_by_text("This repeats statement 1.")).to_be_visible()
    page.get_by_label("Statement 3").fill(" Shops need parking. ")
    press(page, "Enter")
    expect_finished(page)
    assert round.answers()[0]["value"]["assertions"] == [
        {"text": "Maybe cars - all? - go.", "pasted": False},
        {"text": HEBREW, "pasted": True},
        {"text": "Shops need parking.", "pasted": False},
    ]
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('draft'))") == []

    for language, cases in HINTS.items():
        found = page.evaluate(
            """async ([texts, language]) => {
                const { hintFor } = await import("/static/standpoint/kinds/elicit/hints.js");
                const hints = ["self_contained", "hedge", "first_person", "pronoun"];
                return texts.map((text) => hintFor(text, hints, language)).map((one) => one && [one.hint, one.quote]);
            }""",
            [list(cases), language],
        )
        assert dict(zip(cases, found, strict=True)) == cases


def test_writing_on_a_phone_in_german(launch, phone, axe):
    prompts = [{"topic": "Maut", "text": "Was spricht gegen die {topic}?"}]
    visit(
        phone, (round := launch("elicit", [], language="de", settings={"prompts": prompts, "count": 2})).url
    )
    expect_heading(phone, "Was spricht gegen die Maut?")
    phone.get_by_label("Aussage 1").fill("Ich finde die Maut zu teuer für alle, die auf dem Land wohnen.")
    phone.get_by_label("Aussage 2").fill(HEBREW)
    expect(phone.get_by_text("„Ich“ bezieht sich auf Sie.")).to_be_visible()
    axe(phone)
    button(phone, "Weiter").tap()
    expect_heading(phone, "Fertig, vielen Dank")
    assert len(round.answers()) == 1


def test_reviewing_by_keyboard_and_by_touch(server, live, launch, desktop, phone, axe):
    round = launch("elicit", [], settings={"prompts": ["Bike lanes"], "count": 3})
    for texts in (
        ["Bike lanes make streets safe.", "Asdf asdf asdf", "Shops lose there customers."],
        ["Bike lanes make streets safer.", "Parking gets scarce.", HEBREW],
    ):
        round.join().work({"assertions": [{"text": text, "pasted": text == HEBREW} for text in texts]})
    url = f"{server.url}/{round.path}review/"
    desktop.on("dialog", lambda dialog: dialog.accept())
    desktop.goto(server.sign_in_link())
    desktop.goto(url)
    expect(desktop.get_by_text("6 of 6 assertions still to review")).to_be_visible()
    axe(desktop)

    # Typed ahead of the server's replies.
    press(desktop, "j", "j", "m", "r", "e")
    expect(desktop.get_by_role("textbox")).to_be_focused()
    desktop.get_by_role("textbox").fill("Shops lose their customers.")
    press(desktop, "Enter")
    expect(desktop.get_by_text("Written as")).to_be_visible()
    press(desktop, "x", "j", "x", "m")
    expect(desktop.get_by_text("1 of 6 assertions still to review")).to_be_visible()

    phone.context.add_cookies(desktop.context.cookies())
    phone.goto(url)
    axe(phone)
    button(phone.get_by_role("listitem").filter(has_text=HEBREW), "Accept").tap()
    expect(phone.get_by_text("Nothing is left to review")).to_be_visible()

    desktop.reload()
    button(desktop, "Make 3 items").click()
    expect(desktop.get_by_text("3 have become items.")).to_be_visible()
    rows = ok(live.get(f"{round.path}review/"))["results"]
    assert [(row["text"], row["state"], row["item"]) for row in rows] == [
        ("Bike lanes make streets safe.", "merged", "main-1"),
        ("Bike lanes make streets safer.", "accepted", "main-1"),
        ("Asdf asdf asdf", "rejected", ""),
        ("Shops lose their customers.", "merged", "main-2"),
        ("Parking gets scarce.", "accepted", "main-2"),
        (HEBREW, "accepted", "main-3"),
    ]

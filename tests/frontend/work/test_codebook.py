"""An owner changes the codebook and has items recoded, while a coder's screen is open."""

from playwright.sync_api import expect

from tests.frontend.annotator import TEXTS, button, expect_finished, expect_text, visit
from tests.frontend.building import field, group, open_builder, save
from tests.support.codebooks import LABELS


def test_a_coder_follows_the_codebook_and_recodes(server, launch, desktop, phone, axe, tolerated):
    round = launch("stance", TEXTS[:4], settings={"labels": LABELS})
    visit(phone, round.url)
    button(phone, "Mixed").tap()
    expect_text(phone, TEXTS[1])
    expect(phone.locator(".status")).to_have_text("Saved")
    tolerated.append("ERR_INTERNET_DISCONNECTED")
    phone.context.set_offline(True)
    button(phone, "Mixed").tap()
    expect_text(phone, TEXTS[2])

    open_builder(desktop, server, round.study)
    button(desktop, "Add label").click()
    desktop.keyboard.insert_text("Ironic")
    expect(field(group(desktop, "Label 5"), "Stored as")).to_have_value("ironic")
    expect(field(group(desktop, "Label 4"), "Stored as")).to_be_disabled()
    button(desktop, "Add question").click()
    desktop.keyboard.insert_text("Is it rude?")
    for number, name in enumerate(["Yes", "No"]):
        field(group(desktop, "Question 1"), "Shown as").nth(number).fill(name)
    save(desktop)

    desktop.goto(f"{server.url}/{round.path}codebook/")
    stance = desktop.get_by_role("form", name="Stance")
    field(stance, "Mixed").check()
    field(stance, "Merge the ticked labels into").select_option("none")
    axe(desktop)
    button(stance, "Preview the merge").click()
    axe(desktop)
    button(desktop, "Merge the labels").click()
    expect(desktop.get_by_text("The codebook is now at version 3.")).to_be_visible()

    phone.context.set_offline(False)
    news = ["New question: Is it rude?", "New to choose from: Ironic", "Merged into “None”: Mixed"]
    expect(phone.locator(".notice li")).to_have_text(news)
    axe(phone)
    button(phone, "Continue").tap()
    for text in TEXTS[2:4]:
        expect_text(phone, text)
        button(phone, "Favor").tap()
        button(phone, "Next").tap()
    expect_finished(phone)

    desktop.get_by_role("link", name="Recode items").click()
    field(desktop, "Answered before").select_option("2")
    button(desktop, "Preview").click()
    expect(desktop.get_by_role("heading", name="2 items would go back")).to_be_visible()
    axe(desktop)
    button(desktop, "Send back for recoding").click()
    expect(desktop.get_by_role("heading", name="2 answers wait")).to_be_visible()

    phone.reload()
    for left, text in zip((2, 1), TEXTS, strict=False):
        expect_text(phone, text)
        expect(phone.get_by_text(f"Please code this again ({left} left)")).to_be_visible()
        expect(button(phone, "None")).to_have_attribute("aria-pressed", "true")
        button(phone, "Ironic").tap()
        button(phone, "Next").tap()
    expect_finished(phone)
    said = [(one["value"]["stance"], one["codebook_version"]) for one in round.answers()]
    assert said == [("ironic", 3), ("ironic", 3), ("favor", 3), ("favor", 3)]

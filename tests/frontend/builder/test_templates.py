"""Every template is adapted in the builder and opened, and an honest worker completes it by reading the screen."""

import pytest
from playwright.sync_api import expect

from tests.frontend.annotator import button
from tests.frontend.building import (
    add_question,
    answer_example,
    answer_unit,
    field,
    go_to,
    group,
    marked,
    open_builder,
    previewed,
    saved,
)
from tests.journeys.screens import expect_code, sit_down
from tests.support.clients import ok
from tests.support.templates import FOR_CROWDS

NAMES = ["Contra", "Neutral", "Pro", "Дорого", "安全", "طبيعة", "Bequem", "Ja, sehr", "Eher nicht", "Offen"]
HOME = "Где вы живёте?"
SCREENS = "4"
READING_MS = 2000
NEXT = ".unit:not([data-mark]), .welcome .start button, .veil:not([hidden]) button, .farewell"


def adapt_round(page, number, kind):
    go_to(page, number, "Who sees which items", "Checks and exclusion")
    field(page, "Quotas by group").set_checked(True)
    field(page, "Goes by").select_option(label=HOME)
    field(page, "Город").fill("2")
    field(page, "Most screens per person").fill(SCREENS)
    if kind == "elicit":
        return
    button(page, "Add check").click()
    check = group(page, "Check 3")
    field(check, "This is an attention check").check()
    # In best–worst, the rows that it writes are the expected ones.
    action = "Answer it again" if kind == "bws" else "Answer it on the screen"
    answer_example(page, check, "attention check", action=action)
    expect(button(check, "Answer it again")).to_be_visible()

    settings = page.locator(f'[data-path="rounds[{number - 1}].settings"]')
    for box, name in zip(field(settings, "Shown as").filter(visible=True).all(), NAMES, strict=False):
        box.fill(name)
    if kind == "bws":
        field(page, "Word for “best”").fill("Am ärgsten")
        field(page, "Word for “worst”").fill("最も穏やか")


def work_honestly(page, url):
    """Returns how many screens asked for a certain answer."""
    sit_down(page, url)
    asked = 0
    while True:
        page.clock.fast_forward(READING_MS)
        shown = page.locator(f"{NEXT}, .step").first
        expect(shown).to_be_visible()
        if page.locator(".farewell").count():
            return asked
        if page.locator(".step").count():
            pass_step(page)
        elif (opener := page.locator(".welcome .start button, .veil:not([hidden]) button")).count():
            press_away(page, opener)
        else:
            unit = marked(page)
            page.clock.fast_forward(READING_MS)
            asked += "choose" in unit.text_content().lower() and "“" in "".join(
                unit.locator(".text").all_text_contents()
            )
            answer_unit(unit)
            expect(unit).to_have_count(0)


def pass_step(page):
    page.clock.fast_forward(READING_MS)
    for box in page.get_by_role("checkbox").all():
        box.check()
    for choices in page.locator(".step .choices").all():
        choices.get_by_role("button").first.click()
    press_away(page, page.locator(".step .button.primary"))


def press_away(page, control):
    pressed = control.element_handle()
    page.clock.fast_forward(READING_MS)
    control.click()
    pressed.wait_for_element_state("hidden")


@pytest.mark.parametrize("template", FOR_CROWDS, ids=lambda template: template.name)
def test_an_honest_worker_completes_what_the_builder_made(server, live, desktop, new_page, template):
    page, document = desktop, template.document.model_dump(mode="json")
    rounds, document["slug"] = document.pop("rounds"), f"built-{template.name}"
    study = live.create(*rounds, items=template.samples_csv.encode(), **document)
    open_builder(page, server, study)
    add_question(page, HOME, "Город", "Деревня")
    go_to(page, "Study", "Recruitment and pay")
    field(page, "Completed").fill("WELL-DONE")
    for number, round in enumerate(rounds, 1):
        adapt_round(page, number, round["kind"])
    go_to(page, "Study", "Questionnaire and screening")
    field(page, "Shown as").nth(-2).fill("Столица")
    expect(previewed(page)).to_contain_text("Столица")
    for round in saved(page, live, study)["rounds"]:
        assert (round["quota"]["attribute"], round["quota"]["counts"]["столица"]) == ("где_вы_живёте", 2)

    led_to = {round["then"] for round in rounds}
    entries = [live.open(study, round["slug"]) for round in rounds if round["slug"] not in led_to]
    asked = 0
    for round in entries:
        worker = new_page()
        asked += work_honestly(worker, round.url)
        expect_code(worker, "WELL-DONE")
    assert asked >= 2 * sum(round["kind"] != "elicit" for round in rounds)
    for round in rounds:
        progress = ok(live.get(f"studies/{study}/rounds/{round['slug']}/"))["progress"]
        assert progress["answered"] == (1 if round["kind"] == "elicit" else int(SCREENS))
    people = ok(live.get(f"studies/{study}/participants/"))["results"]
    assert len(people) == len(entries) and not any(one["exclusion"] for one in people)

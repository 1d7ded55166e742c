"""The release form, whose list of personal material follows the choices."""

from playwright.sync_api import expect

from tests.gold.planted import NAMES, import_judgments, named_rows
from tests.support.clients import ok


def test_the_form_says_what_it_would_publish_as_the_choices_change(server, live, phone, axe):
    study = import_judgments(live, live.create(), "main", named_rows(NAMES[:6])).study
    phone.goto(server.sign_in_link())
    phone.goto(f"{server.url}/studies/{study}/releases/")
    personal = phone.locator("#personal")
    expect(personal).to_contain_text("No annotator’s name")
    phone.get_by_label("Publish the attribute “gender”").check()
    expect(personal).to_contain_text("“gender” is left empty for everyone")
    phone.get_by_label("Smallest group").fill("3")
    expect(personal).to_contain_text("“gender” of 6 of 6 people")
    phone.get_by_label("curators’ names").check()
    expect(personal).to_contain_text("annotators were imported (6)")
    phone.get_by_label("Licence", exact=True).select_option(label="CC BY 4.0")
    axe(phone)

    phone.get_by_role("button", name="Make the release").click()
    expect(phone.get_by_role("heading", name="Release 1")).to_be_visible()
    options = ok(live.get(f"studies/{study}/releases/1/"))["options"]
    chosen = [options[key] for key in ("names", "free_text", "min_group", "license")]
    assert chosen == [True, False, 3, "cc-by-4.0"]

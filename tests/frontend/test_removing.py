"""Taking items back in a browser, while somebody is at work on them."""

from playwright.sync_api import expect

from tests.frontend.annotator import TEXTS, expect_finished, expect_text, press, stored, visit


def test_an_owner_removes_items_and_then_undoes_their_upload(server, launch, desktop, phone, axe):
    round = launch("stance", TEXTS[:5], order="listed", judgments_per_unit=1)
    press(visit(phone, round.url), "f")
    expect_text(phone, TEXTS[1])
    press(phone, "f")
    expect_text(phone, TEXTS[2])

    desktop.goto(server.sign_in_link())
    desktop.goto(f"{round.researcher.url}/studies/{round.study}/items/")
    for key in ("2", "3", "4"):
        desktop.get_by_role("checkbox", name=key, exact=True).check()
    axe(desktop)
    desktop.get_by_role("button", name="Remove ticked items").click()
    expect(desktop.get_by_text("1 judgment is erased too")).to_be_visible()
    axe(desktop)
    desktop.get_by_role("button", name="Remove 3 items").click()
    expect(desktop.get_by_text("3 items removed.")).to_be_visible()

    with phone.expect_response("**/work/history/*"):
        press(phone, "f")
    expect_text(phone, TEXTS[4])
    phone.get_by_role("button", name="Back").click()
    expect_text(phone, TEXTS[0])
    press(phone, "a")
    expect_text(phone, TEXTS[4])
    press(phone, "f")
    expect_finished(phone)
    assert stored(round).keys() == {"1", "5"}

    desktop.get_by_role("link", name="Undo items.csv").click()
    expect(desktop.get_by_text("2 items and 2 judgments are erased.")).to_be_visible()
    axe(desktop)
    desktop.get_by_role("button", name="Undo the upload").click()
    expect(desktop.get_by_role("link", name="Upload a corrected file")).to_be_visible()

"""From a spreadsheet to a release through the builder, in Chromium."""

from io import BytesIO
from zipfile import ZipFile

from openpyxl import Workbook
from playwright.sync_api import expect

from tests.frontend.annotator import button
from tests.frontend.building import open_builder, previewed, save
from tests.frontend.test_researcher import choose_password, invited, link
from tests.studies.web.scene import picture
from tests.support.clients import ok

TEXTS = ["Night trains are a joy.", "I never slept worse.", "The timetable changes in May."]


def workbook():
    book, file = Workbook(), BytesIO()
    for text in ["Text", *TEXTS]:
        book.active.append([text])
    book.save(file)
    return {"name": "trains.xlsx", "mimeType": "application/octet-stream", "buffer": file.getvalue()}


def test_ten_clicks_lead_from_a_spreadsheet_to_an_open_round_and_then_to_a_release(server, desktop, axe):
    page, clicks = desktop, []
    page.expose_function("clicked", lambda: clicks.append(1))
    # A label passes its click on to its field, with no count of presses.
    page.add_init_script("addEventListener('click', event => event.detail && clicked(), true)")
    page.goto(server.sign_in_link("lena"))
    link(page, "New study").click()
    link(page, "Stance in tweets").click()
    page.get_by_label("Title of your study").fill("Night trains")
    with page.expect_file_chooser() as chooser:
        page.get_by_label("Drop a file here").click()
    chooser.value.set_files(workbook())
    button(page, "Import").click()
    link(page, "Next: adapt the questions").click()
    page.get_by_label("Target", exact=True).click()
    page.keyboard.type("Sleeper trains")
    expect(previewed(page)).to_contain_text("Sleeper trains")
    expect(previewed(page)).to_contain_text(TEXTS[0])
    expect(page.get_by_label("Target", exact=True)).to_be_focused()
    save(page)
    link(page, "Go to round").click()
    expect(page.get_by_role("heading", name="What to expect")).to_be_visible()
    axe(page)
    button(page, "Open round").click()
    address = page.get_by_label("Link for participants").input_value()
    assert 0 < len(clicks) <= 10

    round = server.researcher("lena").open("night-trains", "label")
    assert round.url == address
    for annotator in (round.join() for _ in range(3)):
        consent = {"agree": True, "version": annotator.next()["step"]["version"]}
        assert annotator.put("work/steps/consent/", json=consent).is_success
        annotator.work({"stance": "against"})
    link(page, "Night trains").click()
    link(page, "Releases").click()
    button(page, "Make the release").click()
    with page.expect_download() as download:
        link(page, "Download").click()
    with ZipFile(download.value.path()) as release:
        gold = release.read(next(name for name in release.namelist() if name.endswith("label.csv"))).decode()
    assert all(text in gold for text in TEXTS) and "Sleeper trains,against" in gold


def test_the_builder_marks_faults_keeps_every_key_and_merges_two_saves(live, desktop, tolerated, axe):
    page, tolerated[:] = desktop, ["status of 412"]
    template = ok(live.get("templates/hate-speech/"))
    study = live.create(*template.pop("rounds"), items=6, **{**template, "slug": "built"})
    before = ok(live.get(f"studies/{study}/"))
    page.goto(invited(live, study, "ruth"))
    choose_password(page)
    page.get_by_role("link", name="Builder", exact=True).click()
    page.get_by_label("Title", exact=True).fill("Mine")
    image = {"name": "a b.png", "mimeType": "image/png", "buffer": picture()}
    page.get_by_label("Insert an image").first.set_input_files(image)
    expect(previewed(page).get_by_role("img", name="Description")).to_be_visible()

    button(page, "Add round").click()
    button(page, "Stance").click()
    button(page, "Add label").click()
    page.keyboard.type("Not sure")
    page.get_by_label("People per screen", exact=True).fill("many")
    expect(page.get_by_label("People per screen", exact=True)).to_have_accessible_description(
        "How many people answer each screen. Once the round is open, it can only be raised. Give a whole number."
    )
    axe(page)
    page.get_by_label("People per screen", exact=True).fill("2")
    button(page, "Move this round earlier").press("Enter")
    with page.expect_event("dialog") as leaving:
        page.once("dialog", lambda dialog: dialog.dismiss())
        link(page, "Members").click(no_wait_after=True)
    assert leaving.value.type == "beforeunload"

    ok(live.put(f"studies/{study}/", json={**before, "description": "Theirs"}))
    button(page, "Save").click()
    button(page, "Combine, then review").click()
    button(page, "YAML").click()
    editor = page.get_by_label("Study document")
    editor.fill(editor.input_value().replace("description: Theirs", "description: Ours"))
    save(page)
    after = ok(live.get(f"studies/{study}/"))
    added, kept = after.pop("rounds")
    assert kept == before.pop("rounds")[0] | {"title": "Mine", "instructions": kept["instructions"]}
    assert after == before | {"description": "Ours"}
    assert (added["judgments_per_unit"], added["settings"]["labels"][3]["key"]) == (2, "not_sure")


def test_emptying_a_stored_key_keeps_the_name_that_people_read(server, live, desktop):
    open_builder(desktop, server, live.create({"slug": "label", "kind": "stance"}), "#rounds[0]")
    desktop.get_by_label("Stored as").first.fill("")
    desktop.get_by_label("Stored as").first.blur()
    expect(desktop.get_by_label("Shown as").first).to_have_value("Favor")
    expect(desktop.get_by_label("Stored as").first).to_have_value("favor")


def test_an_opened_round_can_be_reworded_on_a_phone(live, phone, axe):
    round = live.launch()
    phone.goto(invited(live, round.study, "ines"))
    choose_password(phone)
    link(phone, "Recruitment").click()
    phone.get_by_role("link", name="Prolific", exact=True).click()
    link(phone, "Set it up").click()
    expect(phone.get_by_label("Where people come from")).to_be_focused()
    phone.locator("#parts").get_by_role("button", name="1.").tap()
    expect(phone.get_by_label("Stored as").first).to_be_disabled()
    expect(button(phone, "Remove this round")).to_have_count(0)
    phone.get_by_label("Shown as").first.fill("All for it")
    axe(phone)
    button(phone, "Preview").tap()
    expect(previewed(phone)).to_contain_text("All for it")
    save(phone)
    phone.goto(f"{live.url}/new-study/relatedness/")
    expect(previewed(phone)).to_contain_text("The shop closes at six.")
    axe(phone)

"""The researcher's pages in Chromium."""

from playwright.sync_api import expect

from tests.frontend.annotator import button
from tests.studies.web.scene import items, owners_pages_of, pages_of, picture, staged
from tests.support.clients import as_csv, ok

PASSWORD = "correct horse staple"


def link(page, name):
    return page.get_by_role("link", name=name).first


def upload(field, name, content):
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def invited(live, study, name):
    return ok(live.post(f"studies/{study}/members/", json={"name": name, "role": "owner"}))["invitation_url"]


def choose_password(page):
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.keyboard.press("Enter")


def test_from_signing_in_to_a_closed_round(server, new_page, phone, tolerated, axe):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(server.sign_in_link("noor"))
    link(page, "Set a password").click()
    choose_password(page)
    expect(page.get_by_role("status")).to_contain_text("Your password is set")
    button(page, "Sign out").click()
    page.get_by_label("Name").fill("noor")
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()

    link(page, "New study").click()
    editor = page.get_by_label("Study document")
    page.get_by_text("Have a study document").click()
    document = "slug: my-study\nrounds: [{slug: label, kind: stance, instructions: Read each text.}]"
    tolerated.append("status of 400")
    editor.fill(document.replace("kind: stance", "kind: stanse"))
    button(page, "Create study").click()
    expect(page.get_by_role("alert")).to_contain_text("Did you mean “stance”?")
    editor.fill(document)
    button(page, "Create study").click()
    upload(page.get_by_label("Drop a file here"), "texts.csv", as_csv(items(4)))
    button(page, "Import").click()
    link(page, "Go to “").click()
    with page.expect_popup() as preview:
        link(page, "Preview").click()
    button(preview.value, "Start").click()
    expect(preview.value.locator("#text")).to_contain_text("<b>Cars</b>")
    preview.value.close()

    button(page, "Open round").click()
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    phone.goto(page.evaluate("navigator.clipboard.readText()"))
    button(phone, "Start").click()
    phone.get_by_text("Favor", exact=True).last.tap()
    expect(page.get_by_text("1 of 12 judgments, from 1 participant")).to_be_visible()
    axe(page)
    for action, state in (("Pause", "Paused"), ("Resume", "Open"), ("Close round", "Closed")):
        button(page, action).click()
        expect(page.locator(".masthead .badge")).to_have_text(state)
    with page.expect_download() as download:
        link(page, "Answers (JSONL)").click()
    assert '"favor"' in download.value.path().read_text()


def test_every_page_passes_axe_on_a_phone(live, phone, axe, tolerated):
    study = staged(live).study
    for url in (f"{live.url}/sign-in/", invited(live, study, "mina")):
        phone.goto(url)
        axe(phone)
    choose_password(phone)
    expect(phone.get_by_text("Needs attention")).to_be_visible()
    phone.goto(f"{live.url}/account/")
    phone.get_by_label("Name of your first token").fill("Notebook")
    button(phone, "Create token").click()
    expect(phone.get_by_label("New token", exact=True)).to_be_visible()
    axe(phone)
    tolerated.append("/nowhere/")
    for path in (
        "/",
        "/new-study/",
        "/nowhere/",
        *pages_of(study).values(),
        *owners_pages_of(study).values(),
    ):
        phone.goto(live.url + path)
        axe(phone)


def test_a_failed_image_upload_says_why_and_keeps_unsaved_edits(live, desktop, tolerated):
    study = live.create({"slug": "label", "kind": "stance"})
    desktop.goto(invited(live, study, "omar"))
    choose_password(desktop)
    desktop.get_by_role("link", name="Builder", exact=True).click()
    desktop.get_by_label("Target", exact=True).fill("Not saved yet")
    tolerated += ["status of 400", "ERR_INTERNET_DISCONNECTED"]

    def send(content):
        upload(desktop.get_by_label("Insert an image"), "street.png", content)

    send(b"No picture")
    expect(desktop.get_by_role("alert")).to_contain_text("street.png is not a whole")
    desktop.context.set_offline(True)
    send(picture())
    expect(desktop.get_by_text("The server could not be reached")).to_be_visible()
    desktop.context.set_offline(False)
    send(picture())
    expect(
        desktop.frame_locator("iframe:not(.loading)").get_by_role("img", name="Description")
    ).to_be_visible()
    expect(desktop.get_by_role("alert")).to_have_count(0)
    expect(desktop.get_by_label("Target", exact=True)).to_have_value("Not saved yet")


def test_the_api_reference_loads_from_this_server_alone(live, desktop):
    requested = []
    desktop.on("request", lambda request: requested.append(request.url))
    response = desktop.goto(f"{live.url}/api/v1/docs/")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    desktop.get_by_role("link", name="studies", exact=True).click()
    creating = desktop.locator("#operations-studies-studies_create")
    creating.get_by_role("button").first.click()
    expect(creating).to_contain_text("Request body")
    assert [url for url in requested if not url.startswith((live.url, "data:"))] == []

"""From a file to the study in a browser."""

from playwright.sync_api import expect

from tests.paths import JUDGMENT_FILES
from tests.support.clients import as_csv, ok

POSTS = [
    {
        "nr": n,
        "message": f"@ann Bike lanes make street {n} {word} 🙂 https://example.org/{n} #SemST",
        "label": label,
    }
    for n, (word, label) in enumerate([("safer", "favor"), ("slower", "against")] * 4)
]
VOTES = "item,annotator,label\n1,ann,agree\n1,bo,agree\n2,ann,disagree\n2,bo,agree\n"


def file_of(name, content):
    return {"name": name, "mimeType": "text/csv", "buffer": content}


def test_choosing_a_file_previews_it_and_one_click_imports(server, live, desktop, axe):
    study = live.create()
    items = f"{live.url}/studies/{study}/items/"
    desktop.goto(server.sign_in_link())
    desktop.goto(items)
    axe(desktop)
    desktop.get_by_label("Drop a file here").set_input_files(file_of("posts.csv", as_csv(POSTS)))
    expect(desktop.get_by_role("heading", name="8 items")).to_be_visible()
    desktop.get_by_text("Prepare the texts").click()
    desktop.get_by_label("Replace links").check()
    desktop.get_by_label("Drop texts with").fill("street 7")
    desktop.keyboard.press("Tab")
    expect(desktop.get_by_role("heading", name="7 items of 8")).to_be_visible()
    expect(desktop.locator("#effects")).to_contain_text("7 changed")
    axe(desktop)
    desktop.get_by_role("button", name="Import").click()
    expect(desktop.get_by_role("heading", name="7 items imported")).to_be_visible()
    axe(desktop)
    desktop.goto(items + "targets/")
    expect(desktop.get_by_role("heading", name="Goes with “favor”")).to_be_visible()
    axe(desktop)

    desktop.set_viewport_size({"width": 360, "height": 660})
    desktop.goto(items)
    dropped = desktop.evaluate_handle(
        "text => { const files = new DataTransfer(); files.items.add(new File([text], 'votes.csv')); return files }",
        VOTES,
    )
    desktop.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(desktop.get_by_role("heading", name="4 judgments of 2 items by 2 annotators")).to_be_visible()
    people = file_of("people.csv", b"annotator,gender\nann,female\nbo,male\n")
    desktop.get_by_label("Attributes of the annotators").set_input_files(people)
    expect(desktop.get_by_role("button", name="Remove people.csv")).to_be_visible()
    axe(desktop)
    desktop.get_by_role("button", name="Import as a round").click()
    expect(desktop.get_by_role("link", name="Read its report")).to_be_visible()
    assert ok(live.get(f"studies/{study}/rounds/votes/"))["state"] == "closed"


def test_a_new_study_asks_about_its_file_and_counts_as_roles_change(server, desktop, axe):
    desktop.goto(server.sign_in_link())
    desktop.goto(f"{server.url}/new-study/")
    desktop.locator("form[data-upload] input[type=file]").set_input_files(JUDGMENT_FILES / "totals_row.csv")
    expect(desktop.get_by_role("heading", name="How should this file be read?")).to_be_visible()
    axe(desktop)
    expect(desktop.get_by_label("Role of Ann")).to_have_value("annotators")
    desktop.get_by_label("Role of Cy").select_option("ignored")
    expect(desktop.locator("select[data-role=ignored]")).to_have_count(1)
    desktop.get_by_role("button", name="Row 22 holds no judgments").click()
    expect(desktop.get_by_role("heading", name="40 judgments of 20 items by 2 annotators")).to_be_visible()
    desktop.set_viewport_size({"width": 360, "height": 660})
    axe(desktop)
    desktop.get_by_role("button", name="Import as a round").click()
    expect(desktop.get_by_role("link", name="Read its report")).to_be_visible()

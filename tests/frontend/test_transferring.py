"""A study is exported, downloaded and imported as a copy."""

from playwright.sync_api import expect

from tests.support.clients import ok


def test_a_study_is_exported_and_imported_as_a_copy(server, live, phone, axe, tolerated, tmp_path):
    round = live.launch(items=3)
    round.join().work({"stance": "favor"})
    checksum = live.result(live.post(f"studies/{round.study}/releases/"))["checksum"]

    phone.goto(server.sign_in_link())
    phone.goto(f"{server.url}/studies/{round.study}/settings/")
    phone.get_by_role("link", name="Export…").click()
    phone.get_by_role("button", name="Export study").click()
    expect(phone.get_by_text("without the recruitment table")).to_be_visible()
    axe(phone)
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)

    phone.get_by_role("link", name="Import a study…").click()
    tolerated.append("409")
    phone.get_by_label("Exported study").set_input_files(file)
    phone.get_by_label("Slug").fill(round.study)
    phone.get_by_role("button", name="Import study").click()
    expect(phone.get_by_role("alert").first).to_contain_text("is taken")
    axe(phone)
    phone.get_by_label("Exported study").set_input_files(file)
    phone.get_by_label("Slug").fill("")
    phone.get_by_role("button", name="Import study").click()
    expect(phone.get_by_text("Rounds that were open are paused")).to_be_visible()
    phone.get_by_role("link", name="Open the study").click()

    expect(phone).to_have_url(f"{server.url}/studies/{round.study}-2/")
    assert ok(live.get(f"studies/{round.study}-2/releases/1/"))["checksum"] == checksum

from playwright.sync_api import expect

from standpoint.client import Client
from tests.classifiers.lab import items_of
from tests.classifiers.made import stance_rows

PATIENCE_MS = 90_000


def test_from_a_labelled_sample_to_models_with_corrected_shares(server, live, desktop, axe):
    rows, page = stance_rows(60), desktop
    truth = {row["item"]: row["label"] for row in rows}
    round = live.launch(items=items_of(rows), judgments_per_unit=1, sample={"size": 30})
    round.join().work(lambda screen: {"stance": truth[screen["items"][0]["id"]]})
    page.set_default_timeout(PATIENCE_MS)
    page.goto(server.sign_in_link())
    page.goto(f"{server.url}/{round.path}estimates/")
    page.get_by_role("button", name="Train a model on these labels").click()
    expect(page.get_by_role("columnheader", name="Corrected")).to_be_visible(timeout=PATIENCE_MS)

    said = "item,label\n" + "".join(
        f"{item},{label.replace('none', 'neutral')}\n" for item, label in truth.items()
    )
    file = {"name": "gpt-5.csv", "mimeType": "text/csv", "buffer": said.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Upload the predictions").click()
    expect(page.get_by_role("alert")).to_contain_text("'neutral', in 20 of 60 rows", timeout=PATIENCE_MS)
    page.reload()
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_label("Its words for the round’s labels").fill("neutral = none")
    page.get_by_role("button", name="Upload the predictions").click()
    expect(page.get_by_role("heading", name="gpt-5")).to_be_visible(timeout=PATIENCE_MS)
    axe(page)

    with Client(server.url, live.headers["Authorization"].split()[1]) as client:
        labels = client.model_labels(round.study, client.labellers(round.study)[0]["id"])
        assert dict(zip(labels["item"], labels["label"], strict=True)) == truth
        [copy] = client.upload_predictions(round.study, "main", labels.assign(model="copy"))["labellers"]
        assert (copy["count"], client.label_corpus(round.study, "main")["count"]) == (60, 60)

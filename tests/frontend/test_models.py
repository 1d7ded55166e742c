from playwright.sync_api import expect

from tests.classifiers.lab import Lab
from tests.classifiers.made import stance_rows

# Each web process loads scikit-learn or matplotlib when it is first asked for a form, an answer or a chart.
PATIENCE_MS = 90_000


def test_a_researcher_trains_a_model_reads_its_evaluation_and_tries_it(server, live, desktop, axe):
    rows = stance_rows(21, ("Bike lanes", "Tolls"))
    rows[0]["label"] = "none"
    lab, page = Lab.labelled(live, rows), desktop
    page.set_default_timeout(PATIENCE_MS)
    page.goto(server.sign_in_link())
    page.goto(f"{server.url}/{lab.path}models/")
    page.get_by_label("Model", exact=True).select_option("rbf-svm")
    expect(page.get_by_label("Word bigrams")).to_be_checked(timeout=PATIENCE_MS)
    page.get_by_label("Model", exact=True).select_option("ngram-svm")
    expect(page.get_by_label("Word bigrams")).not_to_be_checked(timeout=PATIENCE_MS)
    axe(page)
    page.get_by_role("button", name="Train and evaluate").click()

    expect(page.get_by_role("heading", name="Better than the baseline")).to_be_visible(timeout=PATIENCE_MS)
    page.get_by_label("Text", exact=True).fill("dreadful and absurd")
    page.get_by_role("button", name="Predict").click()
    expect(page.locator("#answer")).to_contain_text("against", timeout=PATIENCE_MS)
    chart = page.locator("#chart-confusion img")
    chart.scroll_into_view_if_needed()
    expect(chart).not_to_have_js_property("naturalWidth", 0, timeout=PATIENCE_MS)
    page.set_viewport_size({"width": 360, "height": 660})
    axe(page)

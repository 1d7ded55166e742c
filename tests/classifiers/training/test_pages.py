import re
import subprocess
import sys

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classifiers.estimators import registry
from classifiers.estimators.neural import extra
from classifiers.models import TrainedModel
from tests.classifiers.lab import Lab
from tests.classifiers.made import stance_rows
from tests.support.in_process import run_queued_jobs

TRAIN = {"action": "train", "release": "1", "source": "main/label", "model": "ngram-svm", "folds": "2"}


def test_without_a_release_the_page_says_what_to_do(api, signed_in):
    assert "A model learns from a release" in signed_in("ada").get(f"/studies/{api.create()}/models/").text


def test_a_model_is_trained_tried_used_and_deleted_in_the_browser(lab, signed_in):
    client, models = signed_in("ada"), f"/{lab.path}models/"
    file = SimpleUploadedFile("<b>rude.csv", b"term\ndreadful\n")
    assert (
        "1 entr"
        in client.post(models, {"action": "upload", "use": "lexicon", "file": file}, follow=True).text
    )
    chosen = {
        "features": ["words", "length"],
        "lexicons": ["<b>rude"],
        "setting-cost": "2",
    }
    refused = client.post(models, TRAIN | chosen | {"folds": "50"})
    assert (refused.status_code, "Too few examples" in refused.text) == (400, True)
    assert re.findall(r'value="([^"]+)"[^>]* checked', refused.text) == ["words", "length", "&lt;b&gt;rude"]

    page = client.post(models, TRAIN | chosen | {"ablation": "on", "learning_curve": "on"}).url
    assert "Waiting for a worker" in client.get(page).text
    run_queued_jobs()
    settings = TrainedModel.objects.get().about["settings"]
    assert (settings["features"], settings["cost"]) == (["words", "length"], 2)
    shown = client.get(page).text
    for part in ("baseline", "Confusion matrix", "Would more labels help?", "Which feature sets matter?"):
        assert part in shown
    assert "<b>rude" not in shown

    asked = {"try-text": "dreadful wasteful absurd", "try-target": "Bike lanes"}
    answer = client.get(page, asked, headers={"HX-Target": "answer"}).text
    assert (">against</dd>" in answer, "<html" in answer) == (True, False)
    client.post(page, {"action": "label"})
    run_queued_jobs()
    assert "30 items model-labelled" in client.get(page).text
    sureness = re.findall(r">(\d+)%<", client.get(page + "labels/?sure=least").text)
    assert (len(sureness), sureness) == (30, sorted(sureness, key=int))
    assert "is deleted" in client.post(page, {"action": "delete"}, follow=True).text
    assert not TrainedModel.objects.exists()


def test_a_confident_error_leads_to_its_item_and_to_curation(api, signed_in):
    rows = stance_rows(30)
    rows[0] |= {"item": "a&b", "text": "<i>dreadful wasteful harmful absurd"}
    lab = Lab.labelled(api, rows)
    shown = signed_in("ada").get("/" + lab.train(evaluation={})).text.partition("Most confident errors")[2]
    assert re.search(r"\?id=(.*?)\">(.*?) ", shown).groups() == ("a%26b", "&lt;i&gt;dreadful")
    assert f'href="/{lab.round.path}curate/?item=a%26b"' in shown


def test_the_form_offers_each_models_own_settings(lab, signed_in, monkeypatch):
    monkeypatch.setitem(
        registry.MODELS, "newcomer", registry.ModelEntry("labels", "models.stance.RbfSVM", "A new one")
    )
    shown = signed_in("ada").get(f"/{lab.path}models/", {"model": "newcomer"}).text
    assert re.findall(r'name="setting-(\w+)"', shown) == ["cost", "gamma"]
    assert re.findall(r'value="([^"]+)"[^>]* checked', shown) == ["characters", "bigrams"]
    assert 'value="factor"' not in shown


def test_the_menu_lists_what_is_installed_with_the_default_first(lab, signed_in, monkeypatch):
    client = signed_in("ada")

    def menu(installed):
        monkeypatch.setattr(extra, "installed", lambda: installed)
        monkeypatch.setattr(extra, "by_default", lambda: installed)
        page = client.get(f"/{lab.path}models/", {"model": "maxent"}).text
        options = page.partition('<select name="model"')[2].partition("</select>")[0]
        groups = [re.findall(r'value="([^"]+)"', part) for part in options.split("<optgroup")]
        return groups, "scripts/install neural" in page

    [names], hinted = menu(installed=False)
    assert (names[0], hinted) == ("ngram-svm", True)
    assert not any(registry.entry(name).neural for name in names)
    [names, replications], hinted = menu(installed=True)
    assert (names[0], hinted) == ("frozen-encoder", False)
    assert set(replications) == {"bilstm", "kim-cnn", "tan", "atgru", "gcae", "hybrid", "noisy-student"}


def test_more_models_take_no_more_queries(lab, signed_in):
    client = signed_in("vic", viewer=lab.study)
    pages = [f"/{lab.path}models/", "/" + lab.train(model="majority")]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert [client.get(page).status_code for page in pages] == [200, 200]
        return len(captured)

    lab.start(model="majority")
    before = queries()
    lab.release().train(model="majority")
    lab.start()
    lab.start(model="maxent")
    assert queries() == before
    assert client.post(pages[0], TRAIN).status_code == 403


def test_the_routes_import_no_numeric_library():
    script = (
        "import sys, django; django.setup(); import classifiers.urls, standpoint.jobs, "
        "classifiers.templatetags.evaluation; print({'numpy', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"

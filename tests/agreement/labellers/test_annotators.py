"""A model among the annotators of a file does not count as a person."""

import csv
import io
import json
from zipfile import ZipFile

import pytest

from agreement.labellers.queries import stream_labels
from agreement.models import Labeller
from gold.options import ReleaseOptions
from gold.releases.preview import preview_release
from studies.judgments import Layout, Unclear, read_judgments
from studies.judgments.doubts.models import is_model_name
from studies.models import Round
from studies.rounds.progress import measure_progress
from tests.support.clients import ok, refusal

WORDS = ["favor", "against", "none"]


def judgments(*names):
    rows = (
        f"i{n},{name},{WORDS[(n + (n % 5 == place)) % 3]}\n"
        for n in range(15)
        for place, name in enumerate(names)
    )
    return "item,annotator,label\n" + "".join(rows)


def imported(api, study, content, name="coding.csv", **choices):
    parts = {"files": {"file": (name, content.encode())}, "data": {"choices": json.dumps(choices)}}
    upload = ok(api.post(f"studies/{study}/uploads/", **parts), 201)
    path = f"studies/{study}/uploads/{upload['id']}/"
    return upload["preview"], path, None if upload["problem"] else api.result(api.post(path + "import/"))


def annotators(api, study):
    api.result(api.post(f"studies/{study}/rounds/coding/report/"))
    return sorted(
        one["annotator"] for one in ok(api.get(f"studies/{study}/rounds/coding/report/"))["annotators"]
    )


def test_which_names_are_plainly_a_models():
    models = "gpt-5 GPT4o ChatGPT claude-3-opus Claude_Sonnet gemma2-9b meta-llama/Llama-3 Qwen2.5 o3-mini LLM model_1"
    people = "Claude Gemma Bert Claudette Ai-Ling Egypt Automne A3GPT7XKQ2 p-gpt7xk23 ann@mistral.example"
    assert [name for name in f"{models} {people}".split() if is_model_name(name)] == models.split()


def test_every_format_asks_and_a_person_called_claude_passes(tmp_path):
    said = [{"from_name": "stance", "to_name": "text", "type": "choices", "value": {"choices": ["favor"]}}]
    tasks = [
        {
            "id": n,
            "data": {"text": f"Post {n}"},
            "annotations": [{"completed_by": who, "result": said} for who in ("Ann", "gpt-5")],
        }
        for n in range(3)
    ]
    for name, content in {"a.csv": judgments("Ann", "Bo", "gpt-5"), "b.json": json.dumps(tasks)}.items():
        (path := tmp_path / name).write_text(content)
        with pytest.raises(Unclear, match="named like a model") as question:
            read_judgments(path)
        apart, people = (read_judgments(path, layout=one.layout) for one in question.value.readings)
        assert set(people.annotators) - set(apart.annotators) == set(apart.models) == {"gpt-5"}
    (path := tmp_path / "c.csv").write_text(judgments("Claude", "Gemma", "Ann"))
    assert "Counted as people: 'Claude', 'Gemma'" in read_judgments(path).warnings[0]
    assert list(read_judgments(path, layout=Layout(models=["Claude"])).models) == ["Claude"]


def test_an_upload_keeps_its_model_apart_and_takes_it_back(api):
    study, content = api.create(), judgments("Ann", "Bo", "gpt-5")
    layout = imported(api, study, content)[0]["readings"][0]["layout"]
    _, path, result = imported(api, study, content, layout=layout, id_prefix="x")
    assert (result["annotators"], annotators(api, study)) == (2, ["Ann", "Bo"])
    labeller = Labeller.objects.get(name="gpt-5", round="coding")
    assert [one.value for one in stream_labels(labeller)][:3] == ["favor", "against", "favor"]
    alone = imported(api, study, "item,label\ni0,favor\ni1,none\n", "claude-3-opus.csv", add_to="coding")[0]
    assert "would count as a person" in alone["problem"]
    api.result(api.post(path + "undo/"))
    assert not Labeller.objects.exists()


def test_an_owner_corrects_one_that_was_imported(api, signed_in):
    study = api.create()
    imported(api, study, judgments("Ann", "Bo", "gpt-5"), layout={"models": []})
    client, page = signed_in("olga", owner=study), f"/studies/{study}/rounds/coding/labellers/"
    assert "Named like a model" in client.get(page).text and len(annotators(api, study)) == 3
    for _ in range(2):
        client.post(page, {"action": "declare", "annotator": "gpt-5"})
        [labeller] = api.result(api.post(f"studies/{study}/labellers/", json={"annotator": "gpt-5"}))[
            "labellers"
        ]
    assert (labeller["count"], Labeller.objects.count(), annotators(api, study)) == (15, 1, ["Ann", "Bo"])
    assert "Named like a model" not in client.get(page).text
    person = f"/studies/{study}/participants/one/?id="
    assert "Is this a model" in client.get(person + "Ann").text
    client.post(person + "gpt-5", {"action": "withdraw", "confirm": "gpt-5"})
    assert not Labeller.objects.exists()


def test_a_declared_model_is_not_an_excluded_person(api, signed_in):
    study = api.create()
    path = f"studies/{study}/"
    imported(api, study, judgments("Ann", "Bo", "gpt-5"), layout={"models": []})
    api.result(api.post(path + "labellers/", json={"annotator": "gpt-5"}))

    api.result(api.post(path + "releases/", json={}))
    release = ZipFile(io.BytesIO(api.get(path + "releases/1/release.zip").content))
    files = {
        name.rpartition("/")[2]: release.read(name).decode()
        for name in release.namelist()
        if ".parquet" not in name
    }
    people = csv.DictReader(io.StringIO(files["study.participants.csv"]))
    assert [(one["judgments"], one["excluded"]) for one in people] == [("15", "")] * 2
    report = json.loads(files["coding.report.json"])
    assert (report["exclusions"], report["with_excluded"]) == ([], None)
    assert report["source"]["reading"][-1] == "Models among these annotators, which count in no figure: 1."
    assert not [name for name, text in files.items() if "further participant" in text]
    assert files["coding.model-labels.csv"].count("gpt-5") == 15

    round = Round.objects.get(slug="coding")
    assert "excluded" not in str(preview_release(round.study, ReleaseOptions(rounds=["coding"])))
    progress = measure_progress([round])[round.pk]
    assert (progress.participants, progress.answered, progress.excluded) == (2, 30, 0)
    page = signed_in("olga", owner=study).get(f"/{path}participants/").text
    assert "2 participants" in page and "0 excluded" in page and ">Model<" in page


def test_someone_who_answered_here_is_no_model(api):
    round = api.launch()
    round.join().work(lambda screen: {"stance": "favor"}, 1)
    asked = {"annotator": round.answers()[0]["annotator"]}
    assert "came in a file" in refusal(api.post(f"studies/{round.study}/labellers/", json=asked), 409)

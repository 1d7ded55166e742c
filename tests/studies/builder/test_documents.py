import copy
import json

import pytest

from studies.builder.actions import study_yaml
from studies.documents.reading import read_document
from studies.errors import Refusal
from studies.models import Study
from tests.support.clients import ok, refusal

YAML = """
slug: bike-lanes
title: Bike lanes
rounds:
  - {slug: label, kind: stance, judgments_per_unit: 3, settings: {target: Bike lanes, labels: [yes, no, 007]}}
  - {slug: why, kind: spans, judgments_per_unit: 3, settings: {target: Bike lanes, targets: [safety, parking]}}
  - {slug: vote, kind: agreement, judgments_per_unit: 40}
  - {slug: rank, kind: bws, judgments_per_unit: 8}
"""
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


def post_yaml(api, text):
    return api.post("studies/", content=text, headers={"Content-Type": "application/yaml"})


def test_yaml_and_json_give_the_same_study(api):
    document = ok(post_yaml(api, YAML), 201)
    assert [label["key"] for label in document["rounds"][0]["settings"]["labels"]] == ["yes", "no", "007"]
    assert document["rounds"][2]["judgments_per_unit"] == 40
    assert ok(api.post("studies/", json={**document, "slug": "again"}), 201) == {**document, "slug": "again"}
    written = study_yaml(Study.objects.get(slug="again")).replace("again", "third")
    assert ok(post_yaml(api, written), 201) == {**document, "slug": "third"}
    assert read_document(json.dumps(document, indent="\t")) == document


@pytest.mark.parametrize(
    ("right", "wrong", "field", "words"),
    [
        ("title:", "titel:", "", "“titel”. Did you mean “title”?"),
        ("judgments_per_unit: 40", "judgements_per_unit: 40", "rounds[2]", "“judgments_per_unit”?"),
        ("targets:", "tragets:", "rounds[1].settings", "“tragets”"),
        ("kind: bws", "kind: bsw", "rounds[3].kind", "Unknown kind"),
        ("unit: 8", "unit: 0", "rounds[3].judgments_per_unit", "1"),
        ("slug: vote", "slug: why", "", "“why” is used twice"),
        ("slug: bike-lanes", "slug: Bike Lanes", "slug", "pattern"),
        ("title: Bike lanes", "version: 2", "version", "version 1"),
    ],
)
def test_a_fault_is_named_with_its_place(api, right, wrong, field, words):
    [fault] = ok(post_yaml(api, YAML.replace(right, wrong)), 400)["error"]["faults"]
    assert fault["field"] == field and words in fault["message"]
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        pytest.param("[" * 30 + "]" * 30, "nested", id="deep"),
        pytest.param("[" * 100_000, "nested", id="deeper than the stack"),
        pytest.param("a: &a [*a]", "nested", id="circular"),
        pytest.param(BOMB, "values", id="unfolding"),
        pytest.param("a: " + "x" * 2_500_000, "bytes", id="large"),
        ("slug: a\nslug: b", "Line 2"),
        ('{"slug": "a", "slug": "b"}', "twice"),
        ("slug: a\n  title: b", "line 2"),
        ('{"title": "\\u0000"}', "NUL"),
        ('{"title": "\\ud83d"}', "surrogate"),
        (b"title: caf\xe9", "UTF-8"),
        ("# nothing", "empty"),
    ],
)
def test_unreadable_documents_are_refused(source, words):
    with pytest.raises(Refusal, match=words):
        read_document(source)


def test_yaml_builds_no_objects():
    assert read_document("title: !!python/name:os.getcwd word") == {"title": "word"}


def test_an_answered_round_can_be_reworded_and_nothing_more(api):
    round = api.launch(instructions="First wording", settings={"target": "Bike lanes"})
    round.join().work({"stance": "favor"}, most=2)
    path, answers = f"studies/{round.study}/", round.answers()
    document = ok(api.get(path))

    def edited(change):
        change((new := copy.deepcopy(document))["rounds"][0])
        return api.put(path, json=new)

    for field, change in {
        "settings.labels[0].key": lambda spec: spec["settings"]["labels"][0].update(key="pro"),
        "settings.labels": lambda spec: spec["settings"]["labels"].pop(),
        "settings.target": lambda spec: spec["settings"].update(target="Cars"),
        "judgments_per_unit": lambda spec: spec.update(judgments_per_unit=1, title="Lost with it"),
    }.items():
        assert f"rounds[0].{field}: " in refusal(edited(change), 409)
    assert "kind" in refusal(edited(lambda spec: spec.update(kind="agreement", settings={})), 409)
    assert "cannot be removed" in refusal(edited(lambda spec: spec.update(slug="renamed")), 409)
    assert "cannot change" in refusal(api.put(path, json={**document, "slug": "other"}), 400)
    assert ok(api.get(path)) == document

    ok(edited(lambda spec: spec["settings"]["labels"][0].update(name="In favour")))
    ok(edited(lambda spec: spec.update(instructions="Second wording")))
    versions = ok(api.get(round.path + "instructions/"))["results"]
    assert [version["text"] for version in versions] == ["First wording", "Second wording"]
    assert round.answers() == answers


def test_a_draft_can_change_in_every_way(api):
    study = api.create({"slug": "a", "kind": "stance"}, {"slug": "b", "kind": "bws"})
    ok(api.put(f"studies/{study}/", json={"slug": study, "rounds": [{"slug": "a", "kind": "agreement"}]}))
    assert [(each["slug"], each["kind"]) for each in ok(api.get(f"studies/{study}/rounds/"))["results"]] == [
        ("a", "agreement")
    ]

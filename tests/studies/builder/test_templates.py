"""Every template, from its sample items to a release, and with a researcher's own file."""

import csv
import io
from random import Random

import pytest
import yaml
from jsonschema import Draft202012Validator

from studies.builder.templates import FOLDER, TEMPLATES, template_named
from studies.kinds import Shape, kinds
from studies.kinds.respondents import Respondent
from studies.models import Study
from studies.simulation.actions import simulate_participant
from tests.support.clients import ok, refusal

each_template = pytest.mark.parametrize("name", [template.name for template in TEMPLATES])


def create(api, name):
    return ok(api.post("studies/", json=ok(api.get(f"templates/{name}/"))), 201)["rounds"]


@each_template
def test_simulated_participants_take_a_template_to_a_release(api, name):
    rounds, samples = create(api, name), api.get(f"templates/{name}/items.csv")
    rows = list(csv.DictReader(io.StringIO(samples.text)))
    assert {row["source"] for row in rows} == {"model-written"}
    address = next(one["items_url"] for one in ok(api.get("templates/"))["results"] if one["name"] == name)
    api.result(api.upload(name, api.get(api.url + address).content, address.rpartition("/")[2]))
    truths = {row["id"]: {key.removeprefix("simulated_"): row[key] for key in row} for row in rows}
    study, tokens = Study.objects.get(slug=name), ["", ""]
    for spec in rounds:
        opened = api.open(name, spec["slug"])
        round = study.rounds.get(slug=spec["slug"])
        for number, token in enumerate(tokens):
            person = Respondent(Random(number), care=1, truths=truths)
            tokens[number] = simulate_participant(round, person, token=token).token
        assert len({answer["annotator"] for answer in opened.answers()}) == len(tokens)
        if round.kind.shape == Shape.TEXTS:
            written = ok(api.get(opened.path + "review/"))["results"][:1]
            ok(
                api.post(
                    opened.path + "review/", json={"action": "accept", "ids": [a["id"] for a in written]}
                )
            )
            api.result(api.post(opened.path + "review/items/"))
    assert not study.participants.exclude(exclusion="").exists()

    number = api.result(api.post(f"studies/{name}/releases/"))["number"]
    gold = api.get(f"studies/{name}/releases/{number}/{rounds[-1]['slug']}.csv").text
    assert {row["text"] for row in rows} <= {row["text"] for row in csv.DictReader(io.StringIO(gold))}


@each_template
def test_a_template_opens_with_nothing_but_four_texts(api, name):
    rounds, shown = create(api, name), dict.fromkeys(template_named(name).shown_columns, "Context")
    api.result(api.upload(name, [{"text": text, **shown} for text in "abcd"]))
    for round in rounds:
        assert api.open(name, round["slug"]).progress()["needed"] > 0


def test_the_api_lists_the_templates(api):
    listed = {template["name"]: template for template in ok(api.get("templates/"))["results"]}
    assert set(listed) == {folder.name for folder in FOLDER.glob("[!_]*")} - {"bike-lanes"}
    assert listed["threaded-debates"]["columns"] == ["id", "text", "target", "parent"]
    assert ok(api.get(api.url + listed["relatedness"]["document_url"]))["title"] == "Relatedness ratings"
    assert "Did you mean “relatedness”?" in refusal(api.get("templates/relatednes/"), 404)


def test_the_published_schema_takes_the_examples_and_knows_each_kind(api):
    schema = ok(api.get("document-schema/"))
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    for folder in FOLDER.glob("[!_]*"):
        validator.validate(yaml.safe_load((folder / "study.yaml").read_bytes()))
    for template in TEMPLATES:
        validator.validate(template.document.model_dump(mode="json"))

    def takes(**round):
        return validator.is_valid({"slug": "study", "rounds": [{"slug": "round", **round}]})

    assert takes(kind="agreement", items="write") and takes(kind="bws", settings={"tuple_size": 5})
    assert not takes(kind="stance", settings={"tuple_size": 5})
    assert not takes(kind="spans") and not takes(kind="stanse")
    assert not any(takes(kind=kind, settings={"colour": "red"}) for kind in kinds())
    assert schema["$defs"]["Option"]["properties"]["name"]["x-editable"]

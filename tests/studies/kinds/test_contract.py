"""What holds for every registered kind, from simulation to release."""

import csv
import io
import json
from random import Random

import pytest
from django.contrib.staticfiles import finders

from studies.errors import Refusal
from studies.kinds import kinds
from studies.kinds.respondents import Respondent
from studies.observations import observations
from studies.simulation.actions import simulate_participant
from tests.support.clients import ok, some_items
from tests.support.in_process import round_of

QUESTIONS = [
    {"key": "note", "type": "text"},
    {"key": "hateful", "type": "choice", "options": ["yes", "no"]},
    {"key": "offensive", "type": "scale", "max": 6},
    {"key": "people", "type": "number", "min": 0},
]
# A kind that is missing here is tested with its defaults.
SETTINGS = {
    "stance": [{}, {"questions": QUESTIONS}],
    "spans": [{"targets": ["safety", "parking"]}],
    "rating": [{"questions": QUESTIONS}],
    "agreement": [{}, {"allow_pass": True}],
    "bws": [{}, {"ask_agreement": True}],
    "elicit": [{"prompts": ["Bike lanes", "Tolls"]}],
}
every_kind = pytest.mark.parametrize(
    ("name", "settings"),
    [
        pytest.param(name, settings, id="-".join([name, *settings]))
        for name in kinds()
        for settings in SETTINGS.get(name, [{}])
    ],
)


@every_kind
def test_from_simulation_to_release(api, signed_in, name, settings):
    opened = api.launch(name, 6, settings=settings)
    round = round_of(opened)
    for seed in range(3):
        simulate_participant(round, Respondent(Random(seed), leaning=seed - 1))

    answers = opened.answers()
    assert len(answers) == 3 * round.unit_count > 0
    assert all(answer["simulated"] for answer in answers)
    variables = {variable.key: variable for variable in round.variables}
    rows = list(observations(round))
    assert {row.assignment for row in rows} == {answer["assignment"] for answer in answers}
    assert round.kind.shape in {variables[row.question].shape for row in rows}
    for row in rows:
        if variables[row.question].values and isinstance(row.value, str):
            assert row.value in variables[row.question].values

    api.result(opened.act("report"))
    report = ok(api.get(f"{opened.path}report/"))
    json.dumps(report, allow_nan=False)
    assert (report["counts"]["annotators"], report["simulated"]) == (3, 3)
    assert report["counts"]["judgments"] >= len(answers)
    client = signed_in("ada")
    for page in ("", "report/", "preview/"):
        assert client.get(f"/{opened.path}{page}").status_code == 200, page

    number = api.result(api.post(f"studies/{opened.study}/releases/"))["number"]
    gold = api.get(f"studies/{opened.study}/releases/{number}/main.csv")
    assert gold.status_code == 200, gold.text
    released = {row["item"] for row in csv.DictReader(io.StringIO(gold.text))}
    assert released and released <= {item for answer in answers for item in answer["items"]}


@every_kind
def test_simulated_values_stand_and_damaged_ones_are_refused(name, settings):
    kind = kinds()[name]
    settings = kind.Settings.model_validate(settings)
    items = {item["id"]: item for item in kind.own_items(settings) or some_items(6)}
    unit = [items[key] for key in kind.plan(settings, list(items.values()), Random(0))[0]]
    for seed in range(20):
        value = kind.simulate(settings, unit, Respondent(Random(seed), care=seed % 2))
        assert kind.validate(settings, unit, json.loads(json.dumps(value))) == value
    damaged = [{**value, key: junk} for key in value for junk in ([[]], {"x": {}}, 1e300)]
    for wrong in [{}, {**value, "surplus": 1}, *damaged]:
        with pytest.raises(Refusal):
            kind.validate(settings, unit, wrong)


@pytest.mark.parametrize("name", kinds())
def test_a_kind_has_its_module_and_describes_every_setting(name):
    assert finders.find(kinds()[name].module)
    schema = kinds()[name].Settings.model_json_schema()
    for part in [schema, *schema.get("$defs", {}).values()]:
        assert [
            key for key, field in part.get("properties", {}).items() if not field.get("description")
        ] == []

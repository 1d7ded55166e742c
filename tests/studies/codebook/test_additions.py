import pytest

from tests.support.clients import ok, refusal
from tests.support.codebooks import FRAMES, TONE, add_label, case, coder, decide, edit, merge, retire
from tests.support.in_process import round_of

STEPS = {"key": "steps", "type": "choice", "options": ["low", "high"], "ordered": True, "equidistant": True}


@pytest.fixture
def round(api):
    return api.launch(
        items=2, settings={"questions": [FRAMES | {"required": False}, STEPS | {"required": False}]}
    )


@pytest.mark.parametrize("state", ["open", "pause", "close"])
def test_labels_and_optional_questions_make_one_new_version(round, state):
    coder(round, "favor")
    ok(round.act(state))

    def grow(settings):
        settings["labels"].insert(1, {"key": "irony", "name": "Ironic"})
        settings["questions"][0]["options"].insert(0, "health")
        settings["questions"].append(TONE | {"show_if": {"stance": ["irony"]}})

    ok(edit(round, grow))
    ok(edit(round, lambda settings: settings["labels"][0].update(name="For")))
    codebook = ok(round.researcher.get(f"{round.path}codebook/"))
    assert codebook["version"] == 2
    assert codebook["versions"][1]["summary"] == (
        "The optional question “tone” was added; “irony” was added to “stance”; “health” was added to “frames”."
    )
    since = {one.key: (one.first_version, dict(one.since)) for one in round_of(round).variables}
    assert since == {
        "stance": (1, {"irony": 2}),
        "frames": (1, {"health": 2}),
        "steps": (1, {}),
        "tone": (2, {"calm": 2, "loud": 2}),
    }
    assert [one["codebook_version"] for one in round.answers()] == [1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda settings: settings["labels"].pop(), "merge or retire them"),
        (lambda settings: settings["labels"].reverse(), "in their order"),
        (lambda settings: settings["labels"][0].update(retired=True), "Codebook page"),
        (lambda settings: settings["questions"].pop(), "answers depend on this"),
        (lambda settings: settings["questions"].append(TONE | {"required": True}), "only as an optional"),
        (lambda settings: settings["questions"][1]["options"].insert(1, "mid"), "Add it at an end"),
        (lambda settings: settings["questions"][0].update(show_if={"stance": ["favor"]}), "depend on this"),
    ],
)
def test_what_would_change_the_meaning_of_answers_is_refused(round, change, cause):
    assert cause in refusal(edit(round, change), 409)
    assert round_of(round).codebook_version == 1


def test_a_rating_keeps_its_main_question(api):
    round = api.launch("rating", settings={"questions": [STEPS]})
    assert "main question" in refusal(edit(round, lambda one: one["questions"].insert(0, TONE)), 409)


def test_a_new_label_may_lead_to_an_old_follow_up(api):
    round = api.launch(settings={"questions": [TONE | {"show_if": {"stance": ["favor"]}}]})

    def grow(settings):
        settings["labels"].append("irony")
        settings["questions"][0]["show_if"]["stance"].append("irony")

    ok(edit(round, grow))
    coder(round, {"stance": "irony", "tone": "loud"})


def test_span_targets_and_flags_grow(api):
    round = api.launch("spans", settings={"targets": ["cars"]})
    ok(edit(round, lambda one: (one["targets"].append("bikes"), one["flags"].append("spam"))))
    assert [dict(one.since) for one in round_of(round).variables[:3]] == [{}, {"bikes": 2}, {"spam": 2}]


def test_an_addition_outdates_no_decision(round):
    coder(round, {"stance": "favor", "frames": ["cost"]})
    decide(round, "i0", stance="none")
    ok(
        edit(
            round, lambda one: (one["questions"].insert(0, TONE), one["questions"][1]["options"].append("x"))
        )
    )
    assert not case(round, "i0")["outdated"]


def test_each_label_knows_the_versions_that_offered_it(round):
    add_label(round, "irony")
    add_label(round, "humour")
    retire(round, "none")
    merge(round, ["irony", "humour"], "joke")
    ok(
        round.researcher.post(
            f"{round.path}codebook/changes/", json={"action": "restore", "labels": ["none"]}
        )
    )
    add_label(round, "irony")
    stance = round_of(round).variables[0]
    offered = {label: [n for n in range(1, 8) if stance.offered(label, n)] for label in stance.values[2:]}
    assert offered == {"none": [1, 2, 3, 6, 7], "joke": [2, 3, 4, 5, 6, 7], "irony": [7]}

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from django.utils import timezone

from agreement.labellers.actions import add_labeller, write_labels
from agreement.labellers.labels import ItemLabel, unpack
from classifiers.models import ModelAnswer
from crowd.models import Exercise
from gold.models import Decision
from studies.codebook.actions import change_codebook
from studies.kinds.respondents import Respondent
from studies.models import Answer, Job
from studies.simulation.actions import simulate_participant
from tests.support.clients import ok, refusal
from tests.support.codebooks import (
    FRAMES,
    LABELS,
    TONE,
    add_label,
    case,
    coder,
    decide,
    merge,
    merging,
    preview,
    request,
    retire,
    settings_of,
)
from tests.support.in_process import round_of
from tests.support.steps import pass_steps


def launch(api, *questions, labels=LABELS, **more):
    return api.launch(items=3, settings={"labels": labels, "questions": list(questions)}, **more)


def said(round):
    return [(one["value"], one["original_value"], one["codebook_version"]) for one in round.answers()]


def stance(*labels):
    return tuple({"stance": label} for label in labels)


def test_the_preview_says_what_the_merge_then_does(api):
    round = launch(api)
    ann = coder(round, "mixed", "none", "favor")
    coder(round, "none")
    ok(ann.answer({"id": round.answers()[0]["assignment"]}, {"stance": "against"}))
    decide(round, "i0", stance="mixed")
    decide(round, "i1", stance="favor")
    change = merging(["mixed", "none"], "other", name="Something else")
    effects = preview(round, change)
    assert effects | {"notes": []} == {
        "version": 1,
        "problems": [],
        "answers": 2,
        "by_label": {"mixed": 0, "none": 2},
        "items": 2,
        "decisions": 1,
        "model_answers": 0,
        "examples": 0,
        "notes": [],
    }
    assert round_of(round).codebook_version == 1

    assert api.result(request(round, change | {"version": 1}))["answers"] == 2
    assert [one["key"] for one in settings_of(round)["labels"]] == ["favor", "against", "other"]
    assert said(round)[1] == (*stance("other", "none"), 1)
    assert Answer.objects.order_by("id").values_list("value", "original")[0] == stance("other", "mixed")
    first, second = case(round, "i0"), case(round, "i1")
    assert first["decision"]["labels"] == {"stance": "other"}
    assert Decision.objects.get(item="i0", revision=1).labels == {"stance": "mixed"}
    assert (first["outdated"], second["outdated"], second["revision"]) == (False, False, 1)
    assert "has changed since" in refusal(request(round, merging(["other"], "favor", version=1)), 409)

    merge(round, ["other"], "favor")
    assert said(round)[1] == (*stance("favor", "none"), 1)


def test_an_outdated_decision_stays_outdated(api):
    round = launch(api)
    coder(round, "mixed")
    decide(round, "i0", stance="mixed")
    coder(round, "favor")
    merge(round, ["mixed"], "none")
    assert case(round, "i0")["outdated"]


def test_an_answer_from_an_outbox_keeps_its_version_and_is_mapped(api):
    round = launch(api, labels=["für", *LABELS])
    person = round.join()
    first, second, third = person.held()
    ok(person.answer(first, {"stance": "für"}, revision=1, codebook_version=1))
    merge(round, ["für"], "mixed")
    merge(round, ["mixed"], "none")
    add_label(round, "für")
    ok(person.answer(first, {"stance": "für"}, revision=1, codebook_version=1))
    ok(person.answer(second, {"stance": "für"}, codebook_version=1))
    assert "mixed" in refusal(person.answer(third, {"stance": "mixed"}, codebook_version=4), 400)
    ok(person.answer(third, {"stance": "mixed"}))
    assert said(round) == [
        (*stance("none", "für"), 1),
        (*stance("none", "für"), 1),
        (*stance("none", "mixed"), 2),
    ]
    assert Answer.objects.count() == 3
    shown = ok(person.get("work/rounds/main/"))
    assert (shown["codebook_version"], [one["version"] for one in shown["codebook_changes"]]) == (
        4,
        [2, 3, 4],
    )


def test_a_set_holds_a_merged_label_once_and_in_order(api):
    round = launch(api, FRAMES)
    coder(
        round,
        *({"stance": "none", "frames": one} for one in (["cost", "tax"], ["tax", "safety"], ["nothing"])),
    )
    decide(round, "i1", stance="none", frames=["cost", "tax", "safety"])
    merge(round, ["cost"], "safety", question="frames")
    assert [value["frames"] for value, *_ in said(round)] == [
        ["tax", "safety"],
        ["tax", "safety"],
        ["nothing"],
    ]
    assert case(round, "i1")["decision"]["labels"]["frames"] == ["tax", "safety"]


@pytest.mark.parametrize(
    ("question", "value", "change", "cause"),
    [
        (
            FRAMES,
            {"frames": ["cost", "tax"]},
            merging(["tax"], "nothing", question="frames"),
            "1 answer would be left with “nothing” beside another option",
        ),
        (
            FRAMES | {"min": 2},
            {"frames": ["cost", "tax"]},
            merging(["tax"], "cost", question="frames"),
            "fewer than the 2 options",
        ),
        (
            TONE | {"show_if": {"stance": ["favor", "mixed"]}},
            {"tone": "calm"},
            merging(["mixed"], "none"),
            "an answer to “tone”, which would no longer be asked",
        ),
    ],
)
def test_a_merge_that_would_lose_answers_is_refused_and_a_late_one_is_still_kept(
    api, question, value, change, cause
):
    round, value = launch(api, question), {"stance": "mixed", **value}
    person = coder(round, value)
    assert cause in preview(round, change)["problems"][0]
    assert cause in refusal(request(round, change), 409)
    assert said(round) == [(value, value, 1)]

    ok(person.answer({"id": round.answers()[0]["assignment"]}, skip="Unclear"))
    api.result(request(round, change))
    ok(person.answer(person.held()[0], value, codebook_version=1))
    [(now, original, version)] = said(round)
    assert (original, version) == (value, 1)
    assert now in ({"stance": "none"}, {"stance": "mixed", "frames": ["cost"]})


def test_conditions_follow_a_merge(api):
    round = launch(api, TONE | {"show_if": {"stance": ["mixed"]}})
    coder(round, {"stance": "mixed", "tone": "loud"}, "none")
    assert "never be shown again" in refusal(request(round, merging(["mixed"], "none")), 409)
    assert "lack it" in merge(round, ["mixed", "none"], "other")["notes"][0]
    assert settings_of(round)["questions"][0]["show_if"] == {"stance": ["other"]}
    assert said(round)[0][0] == {"stance": "other", "tone": "loud"}


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        (merging(["favour"], "none"), 400, "Did you mean “favor”?"),
        (merging(["favor"], "new"), 400, "two labels or more"),
        (merging(["favor"], "none", question="ton"), 400, "no question with labels"),
        (merging(["favor", "mixed"], "none", name="X"), 400, "exists already"),
        (merging(LABELS, "all"), 409, "at least 2"),
        (merging(["low"], "high", question="steps"), 409, "only neighbours"),
        ({"action": "merge", "labels": ["favor"]}, 400, "into"),
        ({"action": "retire", "labels": LABELS[1:]}, 409, "at least 2"),
        ({"action": "restore", "labels": ["none"]}, 409, "not retired"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(api, change, status, cause):
    round = launch(
        api, {"key": "steps", "type": "choice", "options": ["low", "mid", "high"], "ordered": True}
    )
    assert cause in refusal(request(round, change), status)


def test_expected_answers_and_models_follow_a_merge(api):
    example = {"texts": "So so.", "expected": {"stance": ["mixed", "none"]}}
    attention = {"texts": "Choose {answer}.", "attention": True, "expected": {"stance": "mixed"}}
    round = launch(api, training=[example], checks={"share": 1, "units": [attention]})
    pass_steps(round.join(), {"stance": "mixed"})
    row = round_of(round)
    annotator = row.model_annotators.create(model="m", title="M", digest="d", instructions_version=1)
    answered = {"outcome": "answered", "items": ["i0"], "created": timezone.now()}
    annotator.answers.create(unit=row.units.get(position=0), value={"stance": "mixed"}, **answered)
    write_labels(labeller := add_labeller(row, "stance", "M", "uploaded"), [ItemLabel(0, "mixed")])
    assert "nobody could get it right" in refusal(
        request(round, {"action": "retire", "labels": ["mixed"]}), 409
    )

    result = merge(round, ["mixed", "none"], "other")
    assert (result["examples"], result["model_answers"]) == (2, 1)
    assert round_of(round).spec.training[0].expected == {"stance": ["other"]}
    check = row.units.get(position=-1)
    assert (check.expected, check.own_items[0]["text"]) == ({"stance": ["other"]}, "Choose Other.")
    assert Exercise.objects.get().value == ModelAnswer.objects.get().value == {"stance": "other"}
    assert [one.value for one in unpack(labeller.blocks.get())] == ["other"]


def test_span_targets_and_flags_merge(api):
    round = api.launch("spans", items=1, settings={"targets": ["cars", "vans", "bikes"]})
    spans = [
        {"start": 0, "end": 4, "quote": "Text", "target": one, "stance": "favor"} for one in ("cars", "vans")
    ]
    coder(round, {"stance": "none", "spans": spans, "flags": ["irony", "incomprehensible"]})
    decision = {"item": "i0", "action": "edit", "labels": {"stance": "none"}, "spans": spans}
    ok(api.post(f"{round.path}curation/decisions/", json=decision))
    merge(round, ["vans"], "cars", question="spans")
    merge(round, ["irony", "incomprehensible"], "odd", question="flags")
    assert said(round)[0][0] == {"stance": "none", "spans": spans[:1], "flags": ["odd"]}
    now = case(round, "i0")
    assert (now["decision"]["spans"], now["outdated"]) == (spans[:1], False)
    assert now["decision"]["targets"] == [{"target": "cars", "stance": "favor"}]


def test_a_retired_label_is_not_offered_and_its_answers_stay(api):
    round = launch(api)
    person = coder(round, "mixed")
    before = {
        one["key"]: one["shortcut"] for one in ok(person.get("work/rounds/main/"))["settings"]["labels"]
    }
    assert retire(round, "mixed")["answers"] == 1
    labels = ok(person.get("work/rounds/main/"))["settings"]["labels"]
    assert {one["key"]: one["shortcut"] for one in labels} | {"mixed": "m"} == before
    assert len(labels) == 3
    held = person.held()[0]
    assert "no longer offered" in refusal(person.answer(held, {"stance": "mixed"}, codebook_version=2), 400)
    ok(person.answer(held, {"stance": "mixed"}, codebook_version=1))
    assert case(round, "i0")["proposal"]["labels"] == {"stance": "mixed"}
    assert [one["value"] for one in ok(person.get("work/history/"))["assignments"]] == [{}, {}]
    simulate_participant(round_of(round), Respondent(Random(0), truths={"i0": {"stance": "mixed"}}))
    assert {(value == {"stance": "mixed"}, version) for value, _, version in said(round)[2:]} == {(False, 2)}


def test_a_large_round_is_changed_by_a_job_that_can_run_twice(api, monkeypatch):
    monkeypatch.setattr("studies.codebook.actions.MOST_ON_A_PAGE", 1)
    round = launch(api, TONE | {"show_if": {"stance": ["favor", "mixed"]}})
    person = coder(round, "mixed")
    refused = request(round, merging(["mixed"], "none"))
    ok(person.answer(person.held()[0], {"stance": "mixed", "tone": "calm"}))
    assert "no longer be asked" in api.wait(refused)["error"]

    started = request(round, merging(["mixed"], "favor"))
    assert ok(started)["state"] == "queued"
    result = api.result(started)
    assert change_codebook(Job.objects.get(pk=ok(started)["id"]), print) == result
    assert round_of(round).codebook_version == 2
    assert [value["stance"] for value, *_ in said(round)] == ["favor", "favor"]


def test_no_answer_that_races_with_a_merge_keeps_the_old_label(live):
    round = live.launch(items=12, judgments_per_unit=4, settings={"labels": LABELS})

    def work(number):
        person = round.join()
        for given in range(12):
            if (number, given) == (0, 5):
                merge(round, ["mixed"], "none")
            ok(person.answer(person.held()[0], {"stance": "mixed"}, codebook_version=1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert said(round) == [(*stance("none", "mixed"), 1)] * 48


def test_the_pages_preview_and_confirm(api, signed_in):
    round, ada = launch(api), signed_in("ada")
    coder(round, "mixed", "none")
    page = f"/{round.path}codebook/"
    assert "Preview the merge" in ada.get(page).text
    assert "Preview the merge" not in signed_in("vic", viewer=round.study).get(page).text
    assert "Tick the labels first" in ada.get(f"{page}change/?change=merge").text
    asked = f"{page}change/?change=merge&question=stance&labels=mixed&labels=none&into=&name=No+side"
    assert "1 answer has “<bdi>Mixed</bdi>”" in ada.get(asked).text
    done = ada.post(asked, {"action": "change", "version": 1}, follow=True).text
    assert "“mixed” and “none” were merged into “no_side” in “stance”." in done


def test_a_model_suggests_no_label_that_is_gone(api):
    round = launch(api, active_learning={"suggestions": True})
    for position, label in enumerate(["mixed", "none", "favor"]):
        round_of(round).units.filter(position=position).update(predicted=label)
    merge(round, ["mixed"], "against")
    retire(round, "none")
    shown = [one.get("suggestion", {}).get("label", "") for one in round.join().held()]
    assert sorted(shown) == ["", "against", "favor"]

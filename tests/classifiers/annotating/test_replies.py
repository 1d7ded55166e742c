"""Replies as real endpoints give them: which hold an answer, and what a run does when they do not."""

import json
from html import unescape

import pytest

from agreement.models import Labeller
from classifiers.annotating.prompts import digest_of
from classifiers.annotating.replies import Flaw, UnusableReply, object_in, open_reply
from classifiers.models import Exchange, ModelAnswer
from tests.classifiers.annotating.test_model_annotators import (
    SMALL,
    TEXTS,
    answers,
    estimate,
    report,
    run,
    start,
)
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs
from tests.support.language_model import KEY, completion

ANSWER, DRAFT = '{"stance": "none"}', '{"stance": "against"}'


@pytest.mark.parametrize(
    "reply",
    [
        completion(f"<think>Hm.</think>\n\n{ANSWER}"),
        completion(f"<think>Perhaps\n{DRAFT}\n```json\n{DRAFT}\n```</think>```JSON\n{ANSWER}\n```"),
        completion(f"The template opened this.\n{DRAFT}\n</think>\n{ANSWER}"),
        completion(f"<think>It says </think>{DRAFT}, oddly.</think>{ANSWER}"),
        completion(f"[THINK]{DRAFT}[/THINK]{ANSWER}"),
        completion(ANSWER, reasoning_content=DRAFT, refusal=None),
        completion([{"type": "thinking", "text": DRAFT}, {"type": "text", "text": ANSWER[:5]}, ANSWER[5:]]),
        completion(f"Here it is:\n```json\n{ANSWER}\n```\nAnything else?"),
        completion('<thinking>Hm.</thinking>My answer:\n{\n  "stance": "none"\n}\nThat is all.'),
        completion(ANSWER + "\n" * 50, "length"),
    ],
)
def test_the_answer_is_what_follows_the_thinking(reply):
    assert object_in(open_reply(reply)) == {"stance": "none"}


def test_an_answer_may_quote_a_tag():
    value = {"why": "It says </think> and ``` and <think>."}
    for before in ("", "<think>Hm.</think>"):
        assert object_in(open_reply(completion(before + json.dumps(value)))) == value


@pytest.mark.parametrize(
    ("reply", "flaw"),
    [
        (completion(f"<think>Perhaps\n{DRAFT}\n"), Flaw.THOUGHT_ONLY),
        (completion(f"<think>{DRAFT}</think>"), Flaw.THOUGHT_ONLY),
        (completion(None, reasoning_content=DRAFT), Flaw.THOUGHT_ONLY),
        (completion(f"The template opened this.\n{DRAFT}\nBut", "length"), Flaw.CUT_OFF),
        (completion(None, "length", reasoning="Hm"), Flaw.CUT_OFF),
        (completion(None, refusal="I cannot."), Flaw.REFUSED),
        (completion([{"type": "refusal", "refusal": "I cannot."}]), Flaw.REFUSED),
        (completion(ANSWER, "content_filter"), Flaw.FILTERED),
        (completion(None), Flaw.EMPTY),
        (completion(f"It is not {DRAFT}, I think."), Flaw.PROSE),
        (completion(f"{DRAFT}\nor\n```\n{ANSWER}\n```"), Flaw.SEVERAL),
        (completion(7), Flaw.FOREIGN),
        (b'{"choices": [{"message": "Hello"}]}', Flaw.FOREIGN),
    ],
)
def test_a_draft_is_no_answer_and_each_flaw_has_its_name(reply, flaw):
    with pytest.raises(UnusableReply) as raised:
        object_in(open_reply(reply))
    assert raised.value.flaw == flaw


def test_unusable_replies_stop_the_run_and_are_sent_again_only_on_request(api, endpoint, signed_in):
    round = api.launch(items=30)
    for text in TEXTS:
        endpoint.trouble[text] = [completion("<think>Let me", "length")]
    job = api.wait(start(round))
    assert job["state"] == "failed" and "cut off" in job["error"] and "Allow more tokens" in job["error"]
    assert len(endpoint.requests) == 12
    plain, again = estimate(round), estimate(round, resend_unusable=True)
    assert (plain["requests"], plain["unusable"], again["requests"]) == (18, 12, 30)
    assert "makes 30" in refusal(
        round.act("model-annotators", model=SMALL, resend_unusable=True, requests=18), 409
    )

    endpoint.trouble.clear()
    ada, page = signed_in("ada"), f"/{round.path}model-annotators/"
    query = unescape(ada.get(page).text.split('">Count what resending costs')[0].rpartition('"')[2])
    assert "Send 30 requests" in ada.get(page + query).text
    assert run(round, resend_unusable=True, max_tokens=4000)["answered"] == 30
    assert endpoint.requests[-1]["max_tokens"] == 4000 and len(endpoint.requests) == 42
    assert estimate(round, resend_unusable=True)["requests"] == 0


def test_a_run_stops_when_most_replies_are_unusable_though_never_many_in_a_row(api, endpoint):
    round = api.launch(items=90)
    endpoint.decide = lambda items: {"stance": "favor" if int(items[0]["text"].split()[2]) % 5 < 2 else "pro"}
    assert "of the last 50 requests" in api.wait(start(round))["error"] and len(endpoint.requests) < 90


def test_a_short_run_with_no_answer_fails_without_quoting_a_reply(api, endpoint):
    round = api.launch(items=2)
    for text in TEXTS:
        endpoint.trouble[text] = [completion(None, refusal=f"I will not judge “{text}”.")]
    job = api.wait(start(round))
    assert job["state"] == "failed" and "refused" in job["error"] and "will not judge" not in job["error"]
    assert [one.outcome for one in ModelAnswer.objects.filter(fault__contains="will not")] == ["declined"] * 2


def test_stored_replies_are_read_again_for_free(api, endpoint, signed_in):
    round = api.launch(items=3)
    for text, said in zip(TEXTS, [f"<think>Hm.</think>{ANSWER}"] * 2 + ["No idea."], strict=False):
        endpoint.trouble[text] = [said]
    annotator = run(round)["annotator"]
    for through_page in (False, True):
        ModelAnswer.objects.update(
            outcome="malformed", value=None, fault="The model's words are no JSON object."
        )
        if through_page:
            signed_in("ada").post(
                f"/{round.path}model-annotators/", {"action": "reread", "annotator": annotator}
            )
            run_queued_jobs()
        else:
            assert api.result(round.act(f"model-annotators/{annotator}/read-again"))["recovered"] == 2
        assert [one["value"] for one in answers(round, {"annotator": annotator})] == [
            {"stance": "none"}
        ] * 2 + [None]
    assert len(endpoint.requests) == 3


def test_a_reply_that_an_earlier_release_paid_for_is_found(api, endpoint):
    """The digest is that of the first release's request about this item."""
    round = api.launch(items=1)
    run(round)
    [sent] = endpoint.requests
    assert Exchange.objects.get().digest == digest_of({"model": "small", "messages": sent["messages"]})
    assert Exchange.objects.get().digest == "4313e920b5cc3fcee96faf7b0edb04ec51ef09b5728fd545b02c3d44b08b4719"
    assert estimate(round, structured=False, max_tokens=50)["requests"] == 0


def test_each_temperature_is_an_annotator_of_its_own(api, endpoint, signed_in):
    round = api.launch(items=2)
    first = run(round)
    ada, page = signed_in("ada"), f"/{round.path}model-annotators/"
    assert 'name="temperature" value="0.0"' in ada.get(page, {"model": SMALL, "temperature": "0"}).text
    ada.post(
        page, {"action": "start", "model": SMALL, "requests": 2, "temperature": "0.0", "structured": "False"}
    )
    run_queued_jobs()
    assert [(one.get("temperature"), "response_format" in one) for one in endpoint.requests] == [
        (None, True)
    ] * 2 + [(0, False)] * 2
    assert estimate(round, temperature=0)["requests"] == 0
    second = run(round, temperature=0)["annotator"]
    record = ok(api.get(f"{round.path}model-annotators/{second}/"))
    assert second != first["annotator"] and (record["title"], record["temperature"]) == (
        "small, temperature 0",
        0,
    )

    endpoint.unsupported["temperature"] = (400, "Unsupported value: 'temperature'.")
    error = api.wait(start(round, temperature=0.5))["error"]
    assert "names the temperature. Leave that out" in error and KEY not in error


@pytest.mark.parametrize("turned_down", [(400, "Bad request."), (500, "Unknown response_format.")])
def test_an_endpoint_without_structured_output_is_asked_without(api, endpoint, turned_down):
    round = api.launch(items=9)
    endpoint.unsupported = {
        "response_format": turned_down,
        "max_tokens": (400, "Use 'max_completion_tokens'."),
    }
    assert run(round, max_tokens=99)["answered"] == 9 and endpoint.charged == dict.fromkeys(TEXTS[:9], 1)
    assert [set(one) for one in endpoint.requests[-6:]] == [
        {"model", "messages", "max_completion_tokens"}
    ] * 6


def test_a_model_answers_sets_and_follow_ups(api, endpoint):
    options = ["cost", "safety", {"key": "neither", "exclusive": True}]
    questions = [
        {"key": "frames", "type": "multiple", "options": options, "show_if": {"stance": ["favor"]}},
        {"key": "note", "type": "text", "required": False},
    ]
    round = api.launch(items=3, judgments_per_unit=2, settings={"questions": questions})
    for _ in range(2):
        round.join().work(lambda unit: {"stance": "favor", "frames": ["cost", "safety"]})
    said = [("Favor", ["safety", "Cost", "safety"]), ("against", ["cost"]), ("favor", "neither")]
    for text, (stance, frames) in zip(TEXTS, said, strict=False):
        endpoint.trouble[text] = [json.dumps({"stance": stance, "frames": frames, "note": None})]
    assert [one["value"] for one in answers(round, run(round))] == [
        {"stance": "favor", "frames": ["cost", "safety"]},
        {"stance": "against"},
        {"stance": "favor", "frames": ["neither"]},
    ]
    sent = endpoint.requests[0]
    assert "“neither” stands alone" in sent["messages"][0]["content"]
    schema = sent["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["stance", "frames", "note"] and "uniqueItems" not in str(schema)
    forms = [(one["items"]["enum"], one["maxItems"]) for one in schema["properties"]["frames"]["anyOf"]]
    assert forms == [(["cost", "safety"], 2), (["neither"], 1)]
    assert {"type": "null"} in schema["properties"]["note"]["anyOf"]
    rows = report(round)["model_annotators"][0]["comparisons"]
    assert any(row["question"].startswith("frames") and row["model"]["n"] == 2 for row in rows)


def test_labelling_a_corpus_fails_without_labels_and_reads_again_for_free(api, endpoint, signed_in):
    round = api.launch(items=8)
    for text in TEXTS:
        endpoint.trouble[text] = ["No idea."]
    assert "no stored replies" in refusal(round.act("labellers", model=SMALL, read_again=True), 409)
    job = api.wait(round.act("labellers", model=SMALL, requests=4))
    assert job["state"] == "failed" and "no JSON object. Use structured output" in job["error"]
    # As if a later release could read them.
    Exchange.objects.update(reply=completion(f"<think>Hm.</think>{ANSWER}"))
    ada, page = signed_in("ada"), f"/{round.path}labellers/"
    assert "Only read the stored replies again" in ada.get(page, {"model": SMALL}).text
    ada.post(page, {"action": "label", "model": SMALL, "temperature": "", "read_again": "true"})
    run_queued_jobs()
    labeller = Labeller.objects.get()
    assert (labeller.count, labeller.finished, len(endpoint.requests)) == (4, None, 4)

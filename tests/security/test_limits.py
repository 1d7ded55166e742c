"""The limits that docs/reference/server.md states."""

import io

import pytest
from django.core.cache import cache
from django.test import Client

from studies.answering import answers
from studies.documents.reading import MAX_BYTES
from studies.tables.limits import MAX_FILE_BYTES
from studies.web.api.defaults import CallerThrottle
from tests.support.clients import ok, refusal

FORM = "multipart/form-data; boundary=b"


class Unread(io.BytesIO):
    def read(self, *size):
        raise AssertionError("The body was read.")


def announce(client, path, length, content_type=FORM, **headers):
    """Posts a body of that length, which nobody may read."""
    body = {"wsgi.input": Unread(), "CONTENT_LENGTH": str(length), "CONTENT_TYPE": content_type}
    return client.generic("POST", path, headers=headers, **body)


def test_a_body_that_is_too_large_is_refused_unread(api, signed_in):
    study, ada = api.create(), signed_in("ada")
    for path in (f"/studies/{study}/items/", f"/api/v1/studies/{study}/items/"):
        response = announce(ada, path, MAX_FILE_BYTES + MAX_BYTES + 1)
        assert (response.status_code, "500 MB at most" in response.text) == (413, True)
    assert "2,500,000" in refusal(announce(ada, "/api/v1/studies/", MAX_BYTES + 1, "application/json"), 413)


def test_no_upload_is_read_from_someone_who_is_not_signed_in(api):
    round, stranger = api.launch(), Client(enforce_csrf_checks=True)
    stranger.get("/sign-in/")
    items, token = f"studies/{round.study}/items/", round.join().headers["Authorization"]
    for path in ("/sign-in/", "/api/v1/", f"/{items}", f"/join/{round.code}/"):
        assert announce(stranger, path, MAX_FILE_BYTES).status_code == 403
    for path, status in ((items, 401), ("work/notes/", 415), (f"join/{round.code}/", 415)):
        refusal(announce(stranger, f"/api/v1/{path}", MAX_FILE_BYTES, authorization=token), status)


def test_a_body_in_chunks_is_not_taken_for_an_empty_one(api, signed_in):
    path = f"/api/v1/studies/{api.launch().study}/releases/"
    response = announce(signed_in("ada"), path, "", "application/json", transfer_encoding="chunked")
    assert "Content-Length" in refusal(response, 411)


def test_text_that_no_database_stores_is_refused_wherever_it_comes(api, signed_in):
    study, ada = api.create(), signed_in("ada")
    for response in (
        api.delete(f"studies/{study}/members/a%00/"),
        api.get(f"studies/{study}/outcomes/?round=%00"),
        ada.post(f"/studies/{study}/releases/", {"action": "release", "rounds": ["a", "\0", "b"]}),
    ):
        assert (response.status_code, "NUL character" in response.text) == (400, True)


@pytest.mark.parametrize("parameter", ["charset=hex", "charset=idna", "charset=utf-7", "name*=none''%ff"])
def test_a_query_is_utf8_whatever_the_content_type_says(api, parameter):
    ok(api.get("studies/?q=%ff%2B2AA-", headers={"Content-Type": f"text/plain; {parameter}"}))


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999"])
def test_json_holds_only_finite_numbers(api, number):
    response = api.post(
        "studies/", content=f'{{"a": {number}}}', headers={"Content-Type": "application/json"}
    )
    assert "finite" in refusal(response, 400)


def test_each_caller_has_a_rate_of_their_own_which_spares_answers_and_polling(
    api, researcher_named, monkeypatch
):
    round = api.launch()
    first, second = round.join(), round.join()
    job = ok(api.get(f"studies/{round.study}/jobs/"))["results"][0]["id"]
    cache.clear()
    monkeypatch.setattr(CallerThrottle, "rate", "3/min", raising=False)
    assert [first.get("work/history/").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert [api.get("studies/").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert 0 < int(api.get("studies/").headers["Retry-After"]) <= 60
    ok(second.get("work/history/"))
    ok(researcher_named("eve").get("studies/"))
    ok(api.get(f"jobs/{job}/"))
    assert first.work({"stance": "favor"})["state"] == "finished"


def test_an_answer_can_be_corrected_only_so_often(api, monkeypatch):
    monkeypatch.setattr(answers, "MOST_REVISIONS", 3)
    person = (round := api.launch()).join()
    unit = person.held()[0]
    for revision, stance in ((10, "favor"), (2**40, "against"), (5, "none")):
        ok(person.answer(unit, {"stance": stance}, revision=revision))
    for revision in (None, 7, 2**41):
        assert "3 versions" in refusal(person.answer(unit, {"stance": "none"}, revision=revision), 409)
    ok(person.answer(unit, {"stance": "against"}, revision=2**40))
    assert [answer["value"] for answer in round.answers()] == [{"stance": "against"}]


def test_a_participant_can_leave_only_so_many_notes(api, monkeypatch):
    monkeypatch.setattr("crowd.notes.actions.MOST_NOTES", 2)
    person = api.launch().join()
    statuses = [person.post("work/notes/", json={"text": text}).status_code for text in "abca"]
    assert statuses == [201, 201, 400, 201]


def test_the_content_policy_is_also_on_answers_static_files_and_errors(api):
    person, client = api.launch().join(), Client()
    for response in (
        person.post("work/next/"),
        api.post("work/next/"),
        client.get("/static/standpoint/icon.svg"),
        client.get("/nowhere/"),
        client.get("/sign-in"),
    ):
        assert "default-src" in response.headers["Content-Security-Policy"]

"""Every page as owner, curator, viewer, outsider and visitor, with another study's data present."""

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from studies.models import AuditEntry, Job
from tests.studies.web.scene import items, owners_pages_of, pages_of, picture
from tests.support.clients import ok

STUDY, ROUND = "/studies/lanes/", "/studies/lanes/rounds/label/"
READABLE = [*pages_of("lanes").values(), STUDY + "document.yaml", ROUND + "progress/", ROUND + "preview/"]
FOR_OWNERS = list(owners_pages_of("lanes").values())
ACTIONS = {
    STUDY + "items/": ["upload"],
    STUDY + "document/": ["save", "image"],
    STUDY + "members/": ["invite", "role", "remove"],
    STUDY + "settings/": ["archive", "restore", "delete"],
    ROUND: ["open", "pause", "close", "add_items"],
}


def statuses(client, paths):
    return {client.get(path).status_code for path in paths}


def test_members_read_and_outsiders_find_nothing(round, other, signed_in):
    for client, for_owners in (
        (signed_in("ada"), 200),
        (signed_in("cleo", curator="lanes"), 403),
        (signed_in("vic", viewer="lanes"), 403),
    ):
        for path in ["/", "/account/", *READABLE]:
            response = client.get(path)
            assert response.status_code == 200, path
            assert b"secret" not in response.getvalue(), path
        assert statuses(client, FOR_OWNERS) == {for_owners}
    job = f"/jobs/{Job.objects.filter(study__slug='lanes').first().pk}/"
    assert statuses(signed_in("eve"), [*READABLE, *FOR_OWNERS, job]) == {404}
    for path in ["/", "/account/", "/new-study/", job, *READABLE, *FOR_OWNERS]:
        assert Client().get(path).url.startswith("/sign-in/?next=")


def test_only_owners_act(round, other, signed_in):
    entries = AuditEntry.objects.count()
    for client, status in (
        (signed_in("cleo", curator="lanes"), 403),
        (signed_in("vic", viewer="lanes"), 403),
        (signed_in("eve"), 404),
        (Client(), 302),
    ):
        for path, actions in ACTIONS.items():
            for action in actions:
                assert client.post(path, {"action": action, "confirm": "lanes"}).status_code == status, action
    assert ok(round.researcher.get(round.path))["state"] == "open"
    assert AuditEntry.objects.count() == entries


def test_only_owners_see_the_link_and_the_controls(round, ada, signed_in):
    mine, theirs = ada.get(ROUND).text, signed_in("vic", viewer="lanes").get(ROUND).text
    assert round.code in mine and "Close round" in mine
    assert round.code not in theirs and "Close round" not in theirs


def test_a_form_from_elsewhere_is_refused(round, ada):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = ada.cookies
    assert strict.post(ROUND, {"action": "close"}).status_code == 403
    assert strict.post(f"/api/v1/{round.path}close/").status_code == 403
    assert ok(round.researcher.get(round.path))["state"] == "open"


def test_pages_make_no_more_queries_as_the_study_grows(round, api, ada):
    def queries():
        counts = {}
        for path in ["/", "/account/", *READABLE, *FOR_OWNERS]:
            with CaptureQueriesContext(connection) as made:
                assert ada.get(path).status_code == 200
            counts[path] = len(made)
        return counts

    before = queries()
    more = [{"slug": f"more-{n}", "kind": "stance"} for n in range(3)]
    rounds = ok(api.get("studies/lanes/"))["rounds"] + more
    ok(api.put("studies/lanes/", json={"slug": "lanes", "rounds": rounds}))
    api.result(api.upload("lanes", items(10, first=8)))
    ok(round.act("add-items"))
    for n in range(3):
        api.open("lanes", f"more-{n}").join().work({"stance": "none"}, most=3)
        round.join().work({"stance": "against", "remark": "Hard"}, most=3)
        ok(api.post("studies/lanes/members/", json={"name": f"colleague{n}"}))
        ok(api.post("account/tokens/", json={"name": "More", "study": api.create()}))
        ok(api.post("studies/lanes/images/", files={"file": (f"{n}.png", picture())}))
    assert queries() == before
    assert max(before.values()) <= 16

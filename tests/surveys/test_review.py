import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowd.quality.actions import exclude_participant
from crowd.withdrawals.actions import withdraw_participant
from studies.models import Job, Participant
from surveys.models import Decision
from tests.support.clients import ok, refusal

SAFE, SAFER = "Bike lanes make streets safe.", "bike lanes make streets safer"
SHOPS, NOISE = "Shops lose their customers.", "<b>Noise</b> goes down."


def written(*texts):
    return {"assertions": [{"text": text, "pasted": text == NOISE} for text in texts]}


class Review:
    def __init__(self, api):
        ideas = {"slug": "ideas", "kind": "elicit", "settings": {"prompts": ["Bike lanes"], "count": 2}}
        self.api, self.study = api, api.create(ideas, {"slug": "vote", "kind": "agreement", "items": "ideas"})
        self.round = api.open(self.study, "ideas")
        self.path = f"{self.round.path}review/"
        self.authors = [self.round.join(), self.round.join()]
        self.authors[0].work(written(SAFE, SHOPS))
        self.authors[1].work(written(NOISE, SAFER))
        self.ids = {text: row["id"] for text, row in self.rows().items()}

    def rows(self):
        return {row["original"]: row for row in ok(self.api.get(self.path))["results"]}

    def states(self):
        return {text: row["state"] for text, row in self.rows().items()}

    def rule(self, action, *texts, **more):
        return self.api.post(
            self.path, json={"action": action, "ids": [self.ids[text] for text in texts], **more}
        )

    def make_items(self):
        return self.api.post(f"{self.path}items/")

    def items(self):
        return {
            item["id"]: item["text"] for item in ok(self.api.get(f"studies/{self.study}/items/"))["results"]
        }

    def author(self, index):
        return Participant.objects.get(pseudonym=self.authors[index].pseudonym)


@pytest.fixture
def review(api):
    return Review(api)


def test_near_duplicates_stand_together_and_pasting_shows(review):
    rows = [(text, row["group"], row["pasted"]) for text, row in review.rows().items()]
    assert rows == [(SAFE, 1, False), (SAFER, 1, False), (SHOPS, 2, False), (NOISE, 3, True)]


def test_a_job_groups_many_assertions_and_again_when_more_arrive(review, monkeypatch):
    def groups():
        return {text: row["group"] for text, row in review.rows().items()}

    at_once, jobs = groups(), Job.objects.filter(task="group_assertions")
    monkeypatch.setattr("surveys.review.queries.GROUPED_AT_ONCE", 3)

    assert len(set(groups().values())) == 4
    review.api.idle()
    assert groups() == at_once and jobs.count() == 1

    review.round.join().work(written(again := "Shops lose their customer", "Buses get through faster."))
    assert groups()[SAFE] == groups()[SAFER] and groups()[SHOPS] != groups()[again] and jobs.count() == 2
    review.api.idle()
    assert groups()[SHOPS] == groups()[again]


@pytest.mark.parametrize(
    "texts",
    [
        (
            "Bike lanes do make our streets much safer.",
            "Bike lanes don't make our streets much safer.",
            "Bike lanes do not make our streets much safer",
        ),
        (
            "Cycling in this town is safe.",
            "Cycling in this town is unsafe.",
            "Cycling in the town is unsafe!",
        ),
        ("Wir brauchen eine neue Maut.", "Wir brauchen keine neue Maut.", "Wir brauchen keine neuen Mauten."),
    ],
)
def test_a_sentence_and_its_negation_stand_apart(api, texts):
    round = api.open(
        api.create({"slug": "ideas", "kind": "elicit", "settings": {"prompts": ["Town"], "count": 3}}),
        "ideas",
    )
    round.join().work(written(*texts))
    assert [row["group"] for row in ok(api.get(f"{round.path}review/"))["results"]] == [1, 2, 2]


def test_accepted_assertions_become_the_items_of_a_later_round(api, review):
    assert "Review its assertions" in refusal(api.post(f"studies/{review.study}/rounds/vote/open/"), 400)
    ok(review.rule("merge", SAFE, SAFER))
    ok(review.rule("edit", SHOPS, text="Bike lanes cost shops their customers."))
    ok(review.rule("reject", NOISE))
    assert ok(review.rule("accept", all_waiting=True)) == {"assertions": 1}
    assert api.result(review.make_items())["imported"] == 2
    api.result(api.upload(review.study, [{"id": "other", "text": "Not from the review."}]))

    rows = review.rows()
    assert [rows[text]["item"] for text in (SHOPS, SAFE, SAFER, NOISE)] == [
        "ideas-1",
        "ideas-2",
        "ideas-2",
        "",
    ]
    assert rows[SAFER]["into"] == review.ids[SAFE]
    vote, shown = api.open(review.study, "vote"), []
    vote.join().work(lambda screen: shown.extend(screen["items"]) or {"agree": True})
    assert sorted(shown, key=lambda item: item["id"]) == [
        {"id": "ideas-1", "text": "Bike lanes cost shops their customers.", "topic": "Bike lanes"},
        {"id": "ideas-2", "text": SAFE, "topic": "Bike lanes"},
    ]
    assert review.round.answers()[0]["value"] == written(SAFE, SHOPS)


def test_the_study_home_asks_for_a_review_until_it_is_done(api, review, signed_in):
    ada, home = signed_in("ada"), f"/studies/{review.study}/"
    assert "waiting for review" in ada.get(home).text
    ok(api.post(review.path, json={"action": "accept", "all_waiting": True}))
    assert "waiting for review" not in ada.get(home).text


def test_an_item_is_made_once_and_stays_as_it_is(api, review):
    assert "Accept some first" in refusal(review.make_items(), 409)
    ok(review.rule("accept", SAFE))
    started = review.make_items()
    assert ok(review.make_items())["id"] == ok(started)["id"]
    api.result(started)
    for response in (review.rule("reject", SHOPS, SAFE), review.rule("edit", SAFE, text="Else")):
        assert "is the item ideas-1" in refusal(response, 409)
    assert review.states()[SHOPS] == "waiting"

    ok(review.rule("edit", SAFER, text=SAFE))
    ok(review.rule("accept", SAFE, SAFER, SHOPS))
    api.result(review.make_items())
    assert review.items() == {"ideas-1": SAFE, "ideas-2": SHOPS}
    assert (review.states()[SAFER], review.rows()[SAFER]["item"]) == ("merged", "ideas-1")


def test_a_failed_import_can_be_tried_again(api, review):
    ok(review.rule("accept", SAFE))
    Job.objects.filter(pk=ok(review.make_items())["id"]).update(state="failed")
    api.result(review.make_items())
    assert review.items() == {"ideas-1": SAFE}


def test_a_merge_follows_the_assertion_that_was_kept(review):
    ok(review.rule("merge", SAFE, SAFER))
    ok(review.rule("merge", SAFE, into=review.ids[SHOPS]))
    assert review.rows()[SAFER]["into"] == review.ids[SHOPS]
    ok(review.rule("reject", SHOPS))
    assert review.states() == {SAFE: "waiting", SAFER: "waiting", SHOPS: "rejected", NOISE: "waiting"}


def test_a_correction_keeps_the_decisions_on_what_it_left_alone(review):
    ok(review.rule("accept", SAFE, SHOPS))
    screen = {"id": review.round.answers()[0]["assignment"]}
    ok(review.authors[0].answer(screen, written("Parking gets scarce.", SAFE)))
    assert review.states() == {
        "Parking gets scarce.": "waiting",
        SAFE: "accepted",
        SAFER: "waiting",
        NOISE: "waiting",
    }


def test_what_excluded_people_wrote_makes_no_item(api, review):
    ok(review.rule("accept", SAFE, NOISE))
    exclude_participant(review.author(1), "Pasted")
    api.result(review.make_items())
    assert (set(review.rows()), review.items()) == ({SAFE, SHOPS}, {"ideas-1": SAFE})


def test_a_withdrawal_erases_the_persons_assertions(review):
    ok(review.rule("merge", SAFE, SAFER))
    ok(review.rule("edit", SHOPS, text="Shops suffer."))
    withdraw_participant(review.author(0))
    assert review.states() == {NOISE: "waiting", SAFER: "waiting"}
    assert [decision.original for decision in Decision.objects.all()] == [SAFER]


def test_a_wrong_ruling_changes_nothing(api, review):
    for ruling, cause in [
        ({"action": "accept", "ids": [review.ids[SAFE], "1-0"]}, "no assertion “1-0”"),
        ({"action": "accept"}, "at least one"),
        ({"action": "merge", "ids": [review.ids[SAFE]] * 2}, "at least two"),
        ({"action": "edit", "ids": [review.ids[SAFE]], "text": " "}, "its new “text”"),
    ]:
        assert cause in refusal(api.post(review.path, json=ruling), 400)
    assert set(review.states().values()) == {"waiting"}


def test_only_curators_decide_and_only_on_texts(api, review, signed_in, researcher_named):
    viewer, curator = signed_in("vic", viewer=review.study), signed_in("cora", curator=review.study)
    url, form = f"/{review.path}", {"action": "accept", "ids": review.ids[SAFE]}
    page = viewer.get(url).text
    assert "&lt;b&gt;Noise" in page and 'value="accept"' not in page
    assert viewer.post(url, form).status_code == 403
    assert researcher_named("vic").post(f"{review.path}items/").status_code == 403
    assert researcher_named("otto").get(review.path).status_code == 404
    assert curator.post(url, form).status_code == 302
    assert review.states()[SAFE] == "accepted"

    vote = f"studies/{review.study}/rounds/vote/"
    assert "nothing to review" in refusal(api.get(f"{vote}review/"), 404)
    assert url in curator.get(f"/{review.round.path}").text
    assert "review/" not in curator.get(f"/{vote}").text


def test_the_page_takes_no_more_queries_for_more_assertions(review, signed_in):
    client = signed_in("ada")

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(f"/{review.path}").status_code == 200
        return len(captured)

    few = queries()
    review.round.join().work(written("Parking gets scarce.", "Children cycle to school."))
    ok(review.rule("merge", SAFE, SAFER))
    assert queries() <= few

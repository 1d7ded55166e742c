"""The page on which assertions are reviewed."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import Any

from studies.documents.reading import validated
from studies.models import Job, Role, Round
from studies.schema.arrangement import SOURCE_COLUMN
from studies.web.forms import valid_fields
from studies.web.pages import Page, action
from surveys.models import Standing
from surveys.review.actions import ReviewChoice, make_items, review_assertions
from surveys.review.forms import AssertionsForm, MergeForm, RewordForm, StandingForm, WordingsForm
from surveys.review.queries import GROUPING, PARAPHRASING, imports_of, item_keys, list_assertions

GROUPS_PER_PAGE = 40


class ReviewPage(Page):
    template_name = "surveys/review/review.html"
    write_role = Role.CURATOR

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        assertions, keys = list_assertions(self.round), item_keys(self.round)
        state = valid_fields(StandingForm(self.request.GET)).get("state", Standing.WAITING)
        # Whatever waits is shown beside the accepted assertions that it may repeat.
        shown = (state, Standing.ACCEPTED) if state == Standing.WAITING else (state,)
        groups = (list(group) for _, group in groupby(assertions, attrgetter("group")))
        wanted = [
            [one for one in group if one.state in shown]
            for group in groups
            if any(one.state == state for one in group)
        ]
        counts, job = Counter(one.state for one in assertions), imports_of(self.round).first()
        made = sum(one.frozen and one.item in keys for one in assertions)
        return {
            "page": self.paged(wanted, GROUPS_PER_PAGE),
            "state": state,
            "states": [(value, label, counts[value]) for value, label in Standing.choices],
            "total": len(assertions),
            "waiting": counts[Standing.WAITING],
            "ready": counts[Standing.ACCEPTED] - made,
            "made": made,
            "job": job if job and job.state != Job.State.DONE else None,
            "paraphrasing": self.round.jobs.filter(task=PARAPHRASING).first(),
            "grouping": self.round.jobs.filter(task=GROUPING).defer("result").first(),
            "later": self.study.rounds.filter(
                position__gt=self.round.position, state=Round.State.DRAFT
            ).first(),
            "takers": [
                round
                for round in self.study.rounds.all()
                if self.round.slug in round.document["items"].get(SOURCE_COLUMN, ())
            ],
        }

    @action("accept", AssertionsForm, log="Accept assertions")
    @action("reject", AssertionsForm, log="Reject assertions")
    @action("reset", AssertionsForm, log="Let assertions wait again")
    @action("merge", MergeForm, log="Merge assertions")
    @action("edit", RewordForm, log="Reword an assertion")
    def review(self, wordings: dict[str, str], **fields: Any) -> None:
        self._reword(wordings)
        self._decide(action=self.posted, **fields)

    @action("accept_all", WordingsForm, log="Accept all waiting assertions")
    def accept_all(self, wordings: dict[str, str]) -> None:
        self._reword(wordings)
        self._decide(action="accept", all_waiting=True)

    @action("make_items", WordingsForm, log="Make items of the accepted assertions")
    def make_items(self, wordings: dict[str, str]) -> None:
        self._reword(wordings)
        make_items(self.round)

    def _reword(self, wordings: dict[str, str]) -> None:
        for key, text in wordings.items():
            self._decide(action="edit", ids=[key], text=text)

    def _decide(self, **choice: Any) -> None:
        review_assertions(self.round, validated(ReviewChoice, choice))

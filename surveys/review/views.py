"""The page on which assertions are reviewed."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import Any

from studies.documents.reading import validated
from studies.models import Job, Role, Round
from studies.schema.arrangement import SOURCE_COLUMN
from studies.web.pages import Page
from surveys.models import Standing
from surveys.review.actions import ReviewChoice, item_keys, last_import, make_items, review_assertions
from surveys.review.queries import GROUPING, PARAPHRASING, list_assertions

GROUPS_PER_PAGE = 40
WORDING = "text."


class Review(Page):
    template_name = "surveys/review/review.html"
    write_role = Role.CURATOR

    def context(self) -> dict[str, Any]:
        assertions, keys = list_assertions(self.round), item_keys(self.round)
        state = self.typed("state") if self.typed("state") in Standing.values else Standing.WAITING
        # Whatever waits is shown beside the accepted assertions that it may repeat.
        shown = (state, Standing.ACCEPTED) if state == Standing.WAITING else (state,)
        groups = (list(group) for _, group in groupby(assertions, attrgetter("group")))
        wanted = [
            [one for one in group if one.state in shown]
            for group in groups
            if any(one.state == state for one in group)
        ]
        counts, job = Counter(one.state for one in assertions), last_import(self.round)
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

    def do_accept(self) -> None:
        """Accept assertions."""
        self._rule("accept")

    def do_accept_all(self) -> None:
        """Accept all waiting assertions."""
        self._rule("accept", all_waiting=True)

    def do_reject(self) -> None:
        """Reject assertions."""
        self._rule("reject")

    def do_reset(self) -> None:
        """Let assertions wait again."""
        self._rule("reset")

    def do_merge(self) -> None:
        """Merge assertions."""
        self._rule("merge", into=self.typed("into"))

    def do_edit(self) -> None:
        """Reword an assertion."""
        self._rule("edit", text=self.typed("text"))

    def do_make_items(self) -> None:
        """Make items of the accepted assertions."""
        self._reword()
        make_items(self.round)

    def _reword(self) -> None:
        """Wordings that are typed and not yet saved come with every action, and are saved before it."""
        for name in self.request.POST:
            if name.startswith(WORDING):
                edit = {"action": "edit", "ids": [name.removeprefix(WORDING)], "text": self.typed(name)}
                review_assertions(self.round, validated(ReviewChoice, edit))

    def _rule(self, action: str, **more: Any) -> None:
        self._reword()
        ids = " ".join(self.request.POST.getlist("ids")).split()
        review_assertions(self.round, validated(ReviewChoice, {"action": action, "ids": ids, **more}))

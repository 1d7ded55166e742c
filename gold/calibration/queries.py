"""What was said about the items that are open for discussion. Nothing here reads an answer to any other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.http import HttpResponse

from crowd.coders.access import may_discuss
from crowd.models import Mark
from crowd.teams.names import CoderNames, coder_names, invitations
from gold.models import Decision
from studies.errors import Forbidden, Missing
from studies.images.queries import image_response
from studies.languages.phrases import phrase
from studies.models import Answer, Assignment, Enrolment, Round, Unit
from studies.observations import later_answers, replaced_answers
from studies.screens.presenting import Lease, load_items, present_leases


@dataclass
class TeamAnswer:
    name: str
    annotator: str | None
    """The pseudonym, for members. It would lead a coder to a colleague's other answers in a release."""
    assignment: int | None
    """For a coder's own answer."""
    counted: bool
    value: dict[str, Any] | None
    """None for a skip, whose reason is for the researchers."""
    codebook_version: int
    later: str | None
    """`changed`, `confirmed`, `skipped` or `added`, if that happened after the item was opened."""
    blind_value: dict[str, Any] | None
    """The blind answer, if it no longer stands."""


@dataclass
class TeamMark:
    name: str
    note: str


@dataclass
class TeamDecision:
    excluded: bool
    labels: dict[str, Any]
    spans: list[dict[str, Any]] | None
    note: str
    """Empty unless the curator wrote it for the team."""


@dataclass
class DiscussedItem:
    item: dict[str, Any]
    thread: list[dict[str, Any]]
    opened: datetime
    answers: list[TeamAnswer]
    marks: list[TeamMark]
    decision: TeamDecision | None
    recoding_note: str
    """What a curator wrote for the team with a decision that recoding has taken back, until there is a new one."""


@dataclass
class MarkedItem:
    item: str
    text: str
    name: str
    note: str
    check: bool
    """It is a check, which is never opened."""
    discussed: bool


class Discussion:
    """A round's open items, as a member or, given their enrolment, as one of its invited coders may see them."""

    def __init__(self, round: Round, own: Enrolment | None = None) -> None:
        if own and not may_discuss(own):
            raise Forbidden(phrase("notDiscussing"))
        self.round, self.own, self.units = round, own, round.discussed_items
        self.keys = list(self.units)
        """Those that were opened last come first."""

    def find(self, key: str) -> str:
        """This item or, for no id, the first. One that is not open looks like one that does not exist."""
        key = key or next(iter(self.keys), "")
        if key not in self.units:
            raise Missing(phrase("notOpened"))
        return key

    def read(self, keys: Sequence[str]) -> list[DiscussedItem]:
        round, names = self.round, self._names()
        units = Unit.objects.in_bulk([unit for key in keys for unit in self.units[self.find(key)]])
        answers, marks = defaultdict[str, list[TeamAnswer]](list), defaultdict[str, list[TeamMark]](list)
        for unit, answer in self._answers(list(units), names):
            answers[units[unit].items[0]].append(answer)
        for mark in self._of_team(Mark.objects.all(), list(units)):
            name = names[mark.assignment.enrolment.participant.pseudonym]
            marks[units[mark.assignment.unit_id].items[0]].append(TeamMark(name, mark.note))
        decisions = {
            one.item: TeamDecision(
                one.action == one.Action.EXCLUDE, one.labels, one.spans, one.note * one.shared
            )
            for one in Decision.objects.standing(round).filter(item__in=keys)
        }
        notes = self._recoding_notes(keys)
        first = [units[self.units[key][0]] for key in keys]
        return [
            DiscussedItem(
                screen["items"][0],
                screen.get("thread", []),
                unit.discussed,
                answers[key],
                marks[key],
                decisions.get(key),
                notes.get(key, ""),
            )
            for key, unit, screen in zip(keys, first, self._screens(first), strict=True)
            if unit.discussed
        ]

    def image(self, key: str, code: str) -> HttpResponse:
        """One that the open item shows, be it in its thread."""
        [screen] = self._screens([Unit.objects.get(pk=self.units[self.find(key)][0])])
        shown = (*screen["items"], *screen.get("thread", ()))
        if code not in [item["image"]["code"] for item in shown if "image" in item]:
            raise Missing(phrase("notOpened"))
        return image_response(self.round.study, code)

    def _recoding_notes(self, keys: Sequence[str]) -> dict[str, str]:
        histories = defaultdict[str, list[Decision]](list)
        for one in self.round.decisions.filter(item__in=keys).order_by("-revision"):
            histories[one.item].append(one)
        return {
            item: earlier[0].note
            for item, (last, *earlier) in histories.items()
            if last.sends_back and earlier and earlier[0].shared
        }

    def _screens(self, units: Sequence[Unit]) -> list[dict[str, Any]]:
        leases = [Lease(0, unit.items, unit.thread) for unit in units]
        return present_leases(self.round.study_id, self.round.spec, self.round.seed, leases)

    def _names(self) -> CoderNames:
        if self.own is None:
            return coder_names(self.round.study)
        return CoderNames(invitations(self.round.study).values_list("participant__pseudonym", "identifier"))

    def _of_team(self, rows: QuerySet[Any], units: list[int]) -> QuerySet[Any]:
        """A coder sees invited colleagues only. Someone who came by an open link was promised no such thing."""
        person = "assignment__enrolment__participant"
        rows = rows.filter(assignment__unit__in=units, assignment__purpose=Assignment.Purpose.WORK)
        if self.own:
            rows = rows.filter(**{f"{person}__in": invitations(self.round.study).values("participant")})
        return rows.filter(**{f"{person}__exclusion": ""}).select_related(person)

    def _answers(self, units: list[int], names: CoderNames) -> list[tuple[int, TeamAnswer]]:
        """Each with its unit, in the order of the names."""
        standing = self._of_team(Answer.objects.filter(revision=F("assignment__revision")), units)
        later = later_answers(self.round).filter(assignment__unit__in=units)
        changes = dict(later.values_list("assignment", "change"))
        blind = dict(
            replaced_answers(self.round).filter(assignment__unit__in=units).values_list("assignment", "value")
        )
        found = []
        for answer in standing:
            assignment, person = answer.assignment, answer.assignment.enrolment.participant
            shown = TeamAnswer(
                names[person.pseudonym],
                None if self.own else person.pseudonym,
                assignment.pk if self.own and self.own.pk == assignment.enrolment_id else None,
                answer.value is not None and not assignment.surplus,
                answer.value,
                answer.codebook_version,
                changes.get(assignment.pk),
                blind.get(assignment.pk),
            )
            found.append((assignment.unit_id, shown))
        return sorted(found, key=lambda one: one[1].name.casefold())


def marks_in(round: Round) -> QuerySet[Mark]:
    """For members. Those on items that are still closed come first."""
    marks = Mark.objects.filter(
        assignment__enrolment__round=round, assignment__enrolment__participant__exclusion=""
    )
    marks = marks.select_related("assignment__unit", "assignment__enrolment__participant")
    return marks.order_by(F("assignment__unit__discussed").desc(nulls_first=True), "id")


def marked_items(round: Round, marks: Sequence[Mark]) -> list[MarkedItem]:
    names, units = coder_names(round.study), [mark.assignment.unit for mark in marks]
    stored = load_items(round.study_id, (unit.items[0] for unit in units if not unit.own_items))
    return [
        MarkedItem(
            unit.items[0],
            (unit.own_items[0] if unit.own_items else stored[unit.items[0]])["text"],
            names[mark.assignment.enrolment.participant.pseudonym],
            mark.note,
            unit.position < 0,
            unit.discussed is not None,
        )
        for mark, unit in zip(marks, units, strict=True)
    ]

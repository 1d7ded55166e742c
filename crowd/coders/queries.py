"""A coder's rounds, and their own answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from django.db.models import F, Q, QuerySet
from django.urls import reverse
from pydantic import BaseModel, Field

from crowd.coders.access import may_discuss, own_assignment
from crowd.models import Mark, Recruit
from crowd.recruitment.actions import personal_link
from studies.answering.history import lease_of
from studies.assignment.leases import screens_in_all
from studies.assignment.recoding import awaiting_recoding
from studies.assignment.seats import lock_seats
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.errors import or_missing
from studies.kinds.labels import without_retired
from studies.languages.phrases import phrase
from studies.models import Answer, Assignment, Enrolment, Round
from studies.screens.presenting import present_leases

PAGE_SIZE = 20
READ_AT_ONCE = 200


@dataclass
class OwnRound:
    slug: str
    title: str
    state: str
    done: int
    total: int
    """The most that they can be asked."""
    marked: int
    discussed: int
    """The items that are open for discussion."""
    link: str
    """The path of their personal link to it."""
    recoding: int
    """Their answers that wait to be recoded."""


class AnswerSearch(BaseModel):
    q: str = Field(
        "", max_length=200, description="An item's id, or words of its text or of the coder's note."
    )
    show: Literal["all", "marked", "skipped", "discussed"] = Field(
        "all", description="Which answers to list."
    )
    label: str = Field(
        "", max_length=1000, description="Only the answers that have this, as `QUESTION:VALUE`."
    )
    page: int = Field(1, ge=1, le=10**6, description=f"Each has {PAGE_SIZE} answers.")


@dataclass
class OwnAnswer:
    id: int
    """The assignment's. Change the answer as you gave it, with a higher revision."""
    round: str
    kind: str
    items: list[dict[str, Any]]
    thread: list[dict[str, Any]]
    suggestion: dict[str, str] | None
    value: dict[str, Any] | None
    skip: str | None
    revision: int
    codebook_version: int
    mark: str | None
    """The note, which may be empty, if it is marked for discussion."""
    discussed: bool
    later: bool
    """It was given or changed after its item was opened for discussion."""


@dataclass
class OwnAnswers:
    results: list[OwnAnswer]
    next_page: int | None


def link_to(coder: Recruit, round: Round, page: str = "join") -> str:
    """The path of one of the round's pages, with the code that lets this coder in."""
    return personal_link(coder, reverse(page, args=[round.join_code])) or ""


def own_rounds(coder: Recruit) -> list[OwnRound]:
    """Those that they have entered. Which others they may join is for the researchers' links to say."""
    if coder.participant is None:
        return []
    with write_cursor() as cursor:
        seats = {seat.id: seat for seat in lock_seats(cursor, coder.participant.digest, or_none=True)}
    found = []
    for one in (
        coder.participant.enrolments.filter(pk__in=seats).select_related("round").order_by("round__position")
    ):
        round, seat = one.round, seats[one.pk]
        recalled = seat.bound and seat.expected > seat.allowance - seat.room
        through = (seat.finished is not None and not recalled) or round.state == Round.State.CLOSED
        found.append(
            OwnRound(
                round.slug,
                round.title,
                round.state,
                seat.done,
                seat.done if through else max(seat.done, screens_in_all(seat)),
                Mark.objects.filter(assignment__enrolment=one).count(),
                len(round.discussed_items) if may_discuss(one) else 0,
                link_to(coder, round),
                awaiting_recoding(round).filter(enrolment=one).count() if round.recoding else 0,
            )
        )
    return found


def own_answers(enrolment: Enrolment, search: AnswerSearch) -> OwnAnswers:
    """Checks are listed and found like any other unit. A repeat is not listed, since changing it changes no label."""
    shown = {
        "all": Q(),
        "marked": Q(assignment__mark__isnull=False),
        "skipped": Q(assignment__state=Assignment.State.SKIPPED),
        "discussed": Q(assignment__unit__discussed__isnull=False),
    }
    answers = _standing().filter(shown[search.show], assignment__enrolment=enrolment)
    answers = answers.exclude(assignment__purpose=Assignment.Purpose.REPEAT).order_by("-assignment_id")
    round, start = enrolment.round, (search.page - 1) * PAGE_SIZE
    if search.q.strip() or search.label:
        read = _presented(round, answers.iterator(READ_AT_ONCE))
        found = list(islice((one for one in read if _fits(round, one, search)), start, start + PAGE_SIZE + 1))
    else:
        found = list(_presented(round, answers[start : start + PAGE_SIZE + 1]))
    return OwnAnswers(found[:PAGE_SIZE], search.page + 1 if len(found) > PAGE_SIZE else None)


def own_answer(coder: Recruit, number: int) -> OwnAnswer:
    """For its screen, which cannot show a retired label."""
    assignment = own_assignment(coder, number)
    round = assignment.enrolment.round
    found = or_missing(
        next(_presented(round, _standing().filter(assignment=assignment)), None), phrase("answerGone")
    )
    return replace(found, value=found.value and without_retired(round.with_retired, found.value))


def _standing() -> QuerySet[Answer]:
    answers = Answer.objects.filter(revision=F("assignment__revision"))
    return answers.select_related("assignment__unit", "assignment__mark")


def _presented(round: Round, answers: Iterable[Answer]) -> Iterator[OwnAnswer]:
    for some in batches(answers, READ_AT_ONCE):
        screens = present_leases(
            round.study_id, round.spec, round.seed, [lease_of(one.assignment) for one in some]
        )
        for answer, screen in zip(some, screens, strict=True):
            assignment, mark = answer.assignment, getattr(answer.assignment, "mark", None)
            discussed, blind = assignment.unit.discussed is not None, assignment.blind_revision
            yield OwnAnswer(
                assignment.pk,
                round.slug,
                screen["kind"],
                screen["items"],
                screen.get("thread", []),
                screen.get("suggestion"),
                answer.value,
                answer.skip or None,
                answer.revision,
                answer.codebook_version,
                mark and mark.note,
                discussed,
                discussed and answer.revision != blind and (answer.value is not None or blind is not None),
            )


def _fits(round: Round, answer: OwnAnswer, search: AnswerSearch) -> bool:
    ids = [item["id"] for item in answer.items]
    if search.label and (answer.value is None or search.label not in _labels(round, ids, answer.value)):
        return False
    texts = [item.get(name, "") for item in answer.items for name in ("text", "text2")]
    said = " ".join([*texts, answer.mark or ""]).casefold()
    return search.q.strip() in ids or all(word in said for word in search.q.casefold().split())


def _labels(round: Round, ids: list[str], value: dict[str, Any]) -> Iterator[str]:
    for _, question, said in round.kind.flatten(round.spec.settings, ids, value):
        keys = said if isinstance(said, tuple) else [said["target"] if isinstance(said, dict) else said]
        yield from (f"{question}:{key}" for key in keys)

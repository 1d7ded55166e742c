"""Finding items, what was said about one, and what annotators wrote in their own words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.db.models.lookups import GreaterThan

from studies.errors import Missing, or_missing
from studies.items.removed import units_naming
from studies.models import Answer, Assignment, Item, Round, Study, Unit
from studies.observations import standing_answers

FILTERS = ("topic", "target")
MAX_FILTER_VALUES = 200


@dataclass
class Said:
    """One standing answer or skip, as far as it concerns one item."""

    round: Round
    annotator: str
    lines: list[str]
    skip: str
    marks: list[str]


def find_items(
    study: Study, search: str = "", *, without_text: bool = False, **filters: str
) -> QuerySet[Item]:
    """Items with this id or with all these words, and with these values of `FILTERS`."""
    items = study.items.filter(**{name: value for name, value in filters.items() if value})
    if without_text:
        items = items.filter(text="", image="")
    if words := search[:200].split():
        in_text = Q(*(_has("text", word) | _has("text2", word) for word in words))
        items = items.filter(in_text | Q(key=search.strip()))
    return items


def item_with_id(study: Study, key: str) -> Item:
    item = study.items.filter(key=key).first()
    if item is None and study.removed_items.filter(key=key).exists():
        raise Missing(f"The item “{key[:200]}” has been removed.")
    return or_missing(item, f"The study has no item “{key[:200]}”.")


def filter_values(study: Study, name: str) -> list[str]:
    values = study.items.exclude(**{name: ""}).order_by(name).values_list(name, flat=True)
    return list(values.distinct()[:MAX_FILTER_VALUES])


def answers_about(item: Item) -> QuerySet[Answer]:
    """The standing answers and skips on the units that show the item, round by round."""
    units = units_naming(Unit.objects.filter(round__study=item.study_id), [item.key])
    showing = [unit.pk for unit in units if item.key in unit.items]
    return (
        Answer.objects.filter(assignment__unit__in=showing, revision=F("assignment__revision"))
        .select_related("assignment__unit", "assignment__enrolment__participant")
        .order_by("assignment__unit__round__position", "id")
    )


def in_words(item: Item, answers: Iterable[Answer]) -> Iterator[Said]:
    rounds = Round.objects.filter(study=item.study_id).in_bulk()
    for answer in answers:
        assignment = answer.assignment
        round, person = rounds[assignment.unit.round_id], assignment.enrolment.participant
        settings = round.spec.settings
        variables = {variable.key: variable for variable in round.variables}
        main = next(iter(variables))
        rows = round.kind.flatten(settings, assignment.unit.items, answer.value) if answer.value else ()
        lines = [
            variables[question].shape.traits.in_words(variables[question], value, named=question != main)
            for key, question, value in rows
            if key == item.key
        ]
        marks = {
            assignment.get_purpose_display(): assignment.purpose != Assignment.Purpose.WORK,
            "Excluded": person.exclusion,
            "Surplus": assignment.surplus,
            "After discussion": assignment.unit.discussed
            and answer.revision != assignment.blind_revision
            and (answer.value is not None or assignment.blind_revision is not None),
            "Simulated": person.simulated,
        }
        yield Said(round, person.pseudonym, lines, answer.skip, [mark for mark in marks if marks[mark]])


def comment_questions(round: Round) -> list[str]:
    """The keys of the round's further questions that ask for free text."""
    return [variable.key for variable in round.variables[1:] if variable.shape.traits.is_free_text]


def commented_answers(round: Round) -> QuerySet[Answer]:
    """The standing answers in which a free-text question was filled in, newest first."""
    written = Q(pk=None)
    for key in comment_questions(round):
        written |= Q(GreaterThan(Cast(KeyTextTransform(key, "value"), TextField()), ""))
    answers = standing_answers(round).filter(written).order_by("-id")
    return answers.select_related("assignment__unit", "assignment__enrolment__participant")


def _has(field: str, word: str) -> Q:
    # SQLite's LIKE knows the capitals of ASCII alone.
    return Q((f"{field}__icontains", word) if word.isascii() else (f"{field}__iregex", re.escape(word)))

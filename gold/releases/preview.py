"""What personal material a release with some choices would publish. No answer is read for this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from gold.curation.queue import writes_about_items
from gold.models import Decision
from gold.options import SMALLEST_GROUP, ReleaseOptions
from gold.releases.disclosure import shown_attributes
from studies.models import Enrolment, Participant, Round, Study
from studies.pseudonyms import public_name


@dataclass(frozen=True)
class ReleasePreview:
    sensitive: list[str]
    """What could name someone or is in their own words, and is published only by choice."""
    published: list[str]
    emptied: list[str]
    """A sentence on each attribute that loses values, and on each round that loses its texts."""


def preview_release(study: Study, options: ReleaseOptions) -> ReleasePreview:
    rounds = list(study.rounds.filter(slug__in=options.rounds))
    people = study.participants.exclude(exclusion=Participant.A_MODEL).filter(
        pk__in=Enrolment.objects.filter(round__in=rounds, done__gt=0).values("participant")
    )
    decisions = Decision.objects.filter(round__in=rounds)
    sensitive, published, emptied = [], [], list[str]()
    names = people.values_list("pseudonym", flat=True) if options.names else ()
    named = sum(public_name(study, name) != name for name in names)
    if named:
        sensitive.append(f"The names under which annotators were imported ({named:,}).")
    if options.names and decisions.exists():
        sensitive.append("The account names of curators.")
    if options.free_text:
        sensitive += _free_text(rounds if options.texts else [], people, decisions)
    if people.count() > named:
        whose = "The other annotators’" if named else "Each annotator’s"
        published.append(f"{whose} judgments, under a pseudonym.")
    if not options.free_text and options.texts and any(one.kind.shape.traits.is_free_text for one in rounds):
        published.append("Accepted assertions, in the wording that was accepted.")
    if not options.free_text and people.exclude(exclusion="").exists():
        published.append("Who was excluded, with only a category as the reason.")
    if options.attributes:
        counted = dict(people.filter(exclusion="").values_list("pseudonym", "attributes"))
        shown, emptied = shown_attributes(study, counted, options)
        for place, name in enumerate(options.attributes):
            if having := sum(bool(values[place]) for values in shown.values()):
                small = options.min_group < SMALLEST_GROUP
                groups = f", in groups as small as {options.min_group}" if small else ""
                sentence = f"The attribute “{name}” of {having:,} of {len(shown):,} people{groups}."
                (sensitive if small or named else published).append(sentence)
    emptied += texts_left_out(rounds, options)
    if options.texts:
        published.append("The items’ texts, with anyone whom they mention.")
    if rounds:
        published.append(f"The rounds’ names: {', '.join(f'“{one.title}”' for one in rounds)}.")
    published += [f"The items’ column “{name}”, as it was uploaded." for name in options.columns]
    return ReleasePreview(sensitive, published, emptied)


def texts_left_out(rounds: Iterable[Round], options: ReleaseOptions) -> list[str]:
    """A warning for each round whose whole yield the release would lack."""
    return [
        f"People only wrote in “{round.slug}”, and their texts are left out. To publish them, include free text "
        "(free_text) and the items’ texts."
        for round in rounds
        if writes_about_items(round) and not (options.free_text and options.texts)
    ]


def _free_text(
    rounds: Sequence[Round], people: QuerySet[Participant], decisions: QuerySet[Decision]
) -> Iterator[str]:
    for round in rounds:
        if round.kind.shape.traits.is_free_text:
            yield f"All assertions in “{round.title}” as they were written, rejected ones too."
        elif typed := [f"“{one.key}”" for one in round.variables if one.shape.traits.is_free_text]:
            yield f"The typed answers to {', '.join(typed)} in “{round.title}”."
    if excluded := people.exclude(exclusion="").count():
        yield f"The reasons for excluding people ({excluded:,}), word for word."
    if decisions.exclude(note="").exists():
        yield "Curators’ notes, and their reasons for excluding items."

"""What a study's researchers should know or do next."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple, cast

from django.core.cache import cache
from django.db.models import Max
from django.utils import timezone

from studies.items.selection import passing_rows
from studies.models import Job, Round, Study
from studies.rounds.progress import RoundProgress
from studies.shortfalls.queries import find_shortfalls
from studies.signals import collecting_notices

MANY_SKIPS = 0.1
RECENT = timedelta(days=2)


class Notice(NamedTuple):
    text: str
    round: Round | None = None
    page: str = "round"
    """The name of the round's page on which to deal with it."""
    link: str = ""
    """Where to deal with a notice that belongs to no round."""


def next_step(round: Round, progress: RoundProgress) -> str:
    if round.state == Round.State.DRAFT:
        if round.lacks_items:
            return "The study needs items before this round can open."
        return "Preview it as an annotator, then open it."
    if progress.recoding:
        closed = (
            "" if round.state == Round.State.OPEN else " Their coders get them once the round is open again."
        )
        return f"Answers that wait to be recoded: {progress.recoding:,}.{closed}"
    if round.state == Round.State.CLOSED:
        return (
            "Read the report, then release the gold data." if progress.answered else "It closed unanswered."
        )
    if round.state == Round.State.PAUSED:
        return "Nobody gets new work until it is resumed."
    if round.building:
        return "Its units are being built. People can already join."
    if is_full(round, progress):
        return "Every judgment is in. It can be closed."
    if not progress.participants:
        return "Nobody has joined yet. Share the link."
    if round.kind.shape.traits.is_free_text:
        return "People are writing. Review what they wrote, and make items of it."
    if round.collects_text:
        return "People are writing. Read their texts under Curate."
    return "Answers are being collected. Keep an eye on their reliability."


def is_full(round: Round, progress: RoundProgress) -> bool:
    return not round.building and not progress.recoding and 0 < progress.needed <= progress.answered


def items_waiting(round: Round) -> int:
    """How many of the items that were uploaded since the round opened it could take in."""
    study, spec = round.study, round.spec
    if not (round.under_way and round.extendable and round.items_seen < study.item_count):
        return 0
    filters = [arm.items for arm in spec.conditions] or [{}]
    if not spec.items and {} in filters:
        return study.items.filter(position__gte=round.items_seen).count()

    def passing() -> int:
        return len(
            {row[0] for one in filters for row in passing_rows(round, round.items_seen, None, one, ["key"])}
        )

    # Whether new items pass a filter is known only by reading them all.
    key = f"waiting/{round.join_code}/{round.items_seen}/{study.item_count}/{study.removed_count}"
    return cache.get_or_set(key, passing, 3600) or 0


def notices_of(
    study: Study, rounds: Sequence[Round], progress: Mapping[int, RoundProgress]
) -> Iterator[Notice]:
    for _, theirs in collecting_notices.send(Study, study=study):
        yield from cast(Iterable[Notice], theirs)
    by_id = {round.pk: round for round in rounds}
    newest = study.jobs.order_by().values("lane").annotate(newest=Max("id")).values("newest")
    failed = Job.objects.filter(pk__in=newest, state=Job.State.FAILED, finished__gt=timezone.now() - RECENT)
    for job in failed.filter(cancelled=False):
        text = f"The job “{job.task.replace('_', ' ')}” failed. {job.error}"
        yield Notice(text, by_id.get(job.round_id or 0))
    for round in rounds:
        figures = progress[round.pk]
        if not round.under_way:
            continue
        if is_full(round, figures):
            yield Notice("It has all its judgments and can be closed.", round)
        elif figures.ran_out:
            for shortfall in find_shortfalls(round):
                yield Notice(f"It cannot finish with the people who have joined. {shortfall.text}", round)
        if not round.spec.items and items_waiting(round):
            yield Notice("Items were uploaded after it opened, and have not been taken in.", round)
        if figures.skipped >= max(5, MANY_SKIPS * (figures.answered + figures.skipped)):
            yield Notice(f"Annotators skipped {figures.skipped:,} times. Read their reasons.", round, "skips")

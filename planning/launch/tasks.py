"""Examining a draft, and its dry run: simulated participants fill a hidden copy, which is erased afterwards."""

import time
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from django.db.models import F, Sum

from agreement.display.outline import shown_blocks
from agreement.display.words import counted
from agreement.reports.rounds import compute_report
from agreement.reports.showing import outline_for
from annotate.stance import OverallStance
from crowd.models import Outcome, Visit
from planning.launch import queries
from planning.launch.checklist import Point
from planning.launch.dry_crowd import fill_rounds
from planning.launch.estimates import measure_size
from planning.words import nobody_gives
from studies.assignment.pools import Pool
from studies.db.batches import batches
from studies.errors import Conflict, Refusal
from studies.items.selection import select_items
from studies.jobs import Progress, round_of, run_job
from studies.jobs.deferred import Deferred
from studies.jobs.staging import discard_staging, staging_study
from studies.models import Item, Job, Round, Study
from studies.rounds.actions import check_opening, open_round
from studies.rounds.progress import measure_progress
from studies.rounds.units import build_units
from studies.schema.study import RoundDocument

MOST_ITEMS = 5000
MOST_JUDGMENTS = 2000
MOST_PLACES = 100
"""On one unit, for one pool."""
BATCH = 500
SECONDS_AT_A_TIME = 0.2
REST = 0.12
"""Longer than SQLite's waiting writers sleep, so that each of them finds the database free."""


def dry_run(job: Job, progress: Progress) -> dict[str, Any]:
    round, seed = round_of(job), job.arguments["seed"]
    queries.require_draft(round)
    check_opening(round)
    stage = staging_study(job)
    try:
        rounds, sampled = _stage(queries.rounds_on_the_way(round), stage, Random(seed))
        open_round(rounds[0])
        for copy in rounds:
            for building in copy.jobs.filter(task="build_units"):
                _await_units(building, progress)
            copy.refresh_from_db()
            sampled |= _trim(copy, Random(seed), MOST_JUDGMENTS / len(rounds))
        refusals = _answer(rounds, seed, progress)
        # They came in as real people do, who get no leniency at the screening.
        stage.participants.update(simulated=True)
        found = _findings(rounds, sampled, refusals)
        if round.study.spec.recruitment.prolific.signed_links:
            found["notes"].append("Only Prolific can sign a link, so signatures were not tried.")
        return {"stamp": queries.stamp_of(round), "seed": seed, **found, "report": _report(rounds[0])}
    finally:
        discard_staging(stage)


def _stage(rounds: Sequence[Round], stage: Study, rng: Random) -> tuple[list[Round], bool]:
    """The rounds' copies with the items that they need, and whether those are a sample."""
    study, wanted, sampled = rounds[0].study, set[str](), False
    for round in rounds:
        spec = round.spec
        keys = [] if round.kind.own_items(spec.settings) else [item["id"] for item in select_items(round)]
        if len(keys) > MOST_ITEMS:
            own_tuples = [key for listed in getattr(spec.settings, "tuples", ()) for key in listed]
            keys, sampled = rng.sample(keys, MOST_ITEMS) + own_tuples, True
        wanted.update(keys)
        for example in spec.examples:
            wanted.update(example.items)
    found = (item for batch in batches(wanted, BATCH) for item in study.items_with(batch))
    items = sorted(found, key=lambda item: item.position)
    for position, item in enumerate(items):
        item.pk, item.study, item.position = None, stage, position
    for batch in batches(items, BATCH):
        Item.objects.bulk_create(batch)
    plan = study.spec.model_dump(mode="json", exclude={"rounds"})
    plan["recruitment"]["prolific"]["signed_links"] = False
    stage.title, stage.document = study.title, plan
    stage.item_count, stage.item_columns = len(items), study.item_columns
    stage.save()
    copies = []
    for position, (round, then) in enumerate(zip(rounds, [*rounds[1:], None], strict=True)):
        # The question is whether the rounds can be filled, so nothing may end them early.
        spec = RoundDocument.model_validate(
            round.document | {"then": then and then.slug, "closing": None, "sample": None}
        )
        document = spec.model_dump(mode="json")
        copies.append(
            stage.rounds.create(slug=round.slug, position=position, document=document, seed=round.seed)
        )
    return copies, sampled


def _await_units(building: Job, progress: Progress) -> None:
    """Another worker may have taken that job. If not, it must not wait for this one to end."""
    while building.pending:
        run_job(building.pk, build_units)
        progress(0)
        time.sleep(REST)
        building.refresh_from_db()


def _trim(round: Round, rng: Random, most: float) -> bool:
    """Take places away from a large round, leaving each pool its share. Returns whether any went."""
    # No waves are planned here, so an adaptive round is tried at the most that it may come to.
    round.quotas.update(places=F("places") + F("reserve"), reserve=0)
    lowered = list(round.quotas.filter(places__gt=MOST_PLACES).values_list("pk", flat=True))
    for batch in batches(lowered, BATCH):
        round.quotas.filter(pk__in=batch).update(places=MOST_PLACES)
    quotas = list(round.quotas.values_list("pk", "unit", "pool", "places"))
    order = {unit: rng.random() for unit in sorted({unit for _, unit, _, _ in quotas})}
    share = most / max(1, sum(places for *_, places in quotas))
    allowed = {pool: 0.0 for _, _, pool, _ in quotas}
    for _, _, pool, places in quotas:
        allowed[pool] += places * share
    dropped = []
    for quota, _, pool, places in sorted(quotas, key=lambda row: order[row[1]]):
        if allowed[pool] <= 1e-6:
            dropped.append(quota)
        allowed[pool] -= places
    for batch in batches(dropped, BATCH):
        round.quotas.filter(pk__in=batch).update(places=0)
    return bool(lowered or dropped)


def _answer(rounds: Sequence[Round], seed: int, progress: Progress) -> list[str]:
    needed = max(1, sum(one.needed for one in measure_progress(rounds).values()))
    given, rested = 0, time.monotonic()

    def answered(screens: int) -> None:
        nonlocal given, rested
        given += screens
        progress(0.9 * min(1, given / needed))
        if time.monotonic() - rested > SECONDS_AT_A_TIME:
            time.sleep(REST)
            rested = time.monotonic()

    return fill_rounds(rounds, seed, answered)


def _findings(rounds: Sequence[Round], sampled: bool, refusals: list[str]) -> queries.DryRunOutcome:
    stage, progress = rounds[0].study, measure_progress(rounds).values()
    needed, answered = sum(one.needed for one in progress), sum(one.answered for one in progress)
    unfilled = [
        pool | ({"round": one.title} if rounds[1:] else {}) for one in rounds for pool in _unfilled(one)
    ]
    excluded = list(stage.participants.exclude(exclusion="").values_list("exclusion", flat=True))
    people = stage.participants.filter(enrolments__done__gt=0).distinct().count()
    stopped = Visit.objects.filter(participant__study=stage, participant__exclusion="")
    stopped = stopped.exclude(outcome__in=["", Outcome.COMPLETED])
    reasons = Counter([*refusals, *stopped.values_list("reason", flat=True)])
    who = counted(people, "simulated participant")
    where = f" of {len(rounds)} rounds" if rounds[1:] else ""
    if not people:
        verdict = "Nobody who followed the link got to the work."
    elif unfilled or not needed:
        verdict = f"{who} filled only {answered:,} of {counted(needed, 'place')}{where}."
    else:
        verdict = f"{who} filled all {counted(needed, 'place')}{where}."
    notes = [nobody_gives(name) for name in queries.missing_attributes(rounds[0])]
    if unfilled and not notes:
        notes = [f"Turned away: {times:,}. {reason}" for reason, times in reasons.most_common(3)]
    notes += ["The round is large, so this was a random part of it."] * sampled
    if excluded:
        notes.append(
            f"The quality limits excluded {len(excluded):,} of them. The first reason: {excluded[0]}"
        )
    return {
        "filled": bool(needed) and not unfilled,
        "verdict": verdict,
        "notes": notes,
        "sampled": sampled,
        "places": needed,
        "judgments": answered,
        "people": people,
        "excluded": len(excluded),
        "unfilled": unfilled,
    }


def _unfilled(round: Round) -> list[dict[str, Any]]:
    free = round.quotas.filter(taken__lt=F("places")).values_list("pool")
    return [
        Pool.parse(pool)._asdict() | {"places": places - taken}
        for pool, places, taken in free.annotate(Sum("places"), Sum("taken"))
    ]


def _report(round: Round) -> dict[str, Any]:
    """The report's page, with the first rows of each table."""
    outline = outline_for(compute_report(round), round)
    for table in shown_blocks(outline, "table"):
        table["count"] = len(table["rows"])
    return outline


def _examine_draft(round: Round) -> dict[str, Any]:
    """All that takes reading the items: what keeps it from opening, or else the size of each round on the way."""
    queries.require_draft(round)
    obstacle = _obstacle(round)
    rounds = [] if obstacle else queries.rounds_on_the_way(round)
    return {
        "obstacle": obstacle,
        "sizes": {one.slug: measure_size(one) for one in rounds},
        "untargeted": [one.slug for one in rounds if _lacks_target(one)],
    }


examine_draft = Deferred("examine_draft", _examine_draft)


def _obstacle(round: Round) -> Point | None:
    if round.study.archived:
        return Point("opens", "blocked", "The study is archived. Restore it first.", "study-settings")
    try:
        check_opening(round)
    except Refusal as refusal:
        lacks_items = not round.study.item_total or isinstance(refusal, Conflict)
        field = refusal.faults[0].field if refusal.faults else ""
        return Point("opens", "blocked", str(refusal), "items" if lacks_items else "document", field)
    return None


def _lacks_target(round: Round) -> bool:
    """An item's topic is shown with it, and can stand in."""
    asked = round.spec.settings
    if not isinstance(asked, OverallStance) or asked.target:
        return False
    if asked.question and "{target}" not in asked.question:
        return False
    if not round.study.items.filter(target="", topic="").exists():
        return False
    return not round.spec.items or any(
        not item.get("target") and not item.get("topic") for item in select_items(round)
    )

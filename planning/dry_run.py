"""A draft tried by simulated participants, in a hidden copy of its study that is erased afterwards."""

import time
from random import Random

from django.db.models import F, Sum

from agreement.analysis import Json
from agreement.display.outline import shown_blocks
from agreement.display.words import counted
from agreement.rounds import compute_report
from agreement.showing import outline_for
from planning.checklist import require_draft
from planning.options import Seeded
from planning.results import find_result, request_result
from studies.documents.schema import RoundDocument
from studies.importing import batches
from studies.jobs import Progress, round_of, run_job
from studies.models import Item, Job, Round, Study
from studies.pools import Pool
from studies.progress import measure_progress
from studies.rounds import check_opening, open_round
from studies.selection import select_items
from studies.simulated_crowd import fill_round
from studies.units import build_units
from studies.uploads.staging import discard_staging, staging_study
from studies.work.doors import doors

TASK = "run_dry"
MOST_ITEMS = 5000
MOST_JUDGMENTS = 2000
MOST_PLACES = 100
"""On one unit, for one pool."""
BATCH = 500
SECONDS_AT_A_TIME = 0.2
REST = 0.12
"""Longer than SQLite's waiting writers sleep, so that each of them finds the database free."""


def request_dry_run(round: Round, options: Seeded) -> Job:
    require_draft(round)
    return request_result(TASK, round, seed=options.seed)


def find_dry_run(round: Round) -> tuple[Json | None, Job | None]:
    result, job = find_result(TASK, round)
    return result and result | {"up_to_date": result["stamp"] == _stamp(round)}, job


def run_dry(job: Job, progress: Progress) -> Json:
    round, seed = round_of(job), job.arguments["seed"]
    require_draft(round)
    check_opening(round)
    stage = staging_study(job)
    try:
        copy, sampled = _stage(round, stage, Random(seed))
        if building := open_round(copy):
            _await_units(copy, building, progress)
        sampled |= _trim(copy, Random(seed))
        _answer(copy, seed, progress)
        return {"stamp": _stamp(round), "seed": seed, **_findings(copy, sampled), "report": _report(copy)}
    finally:
        discard_staging(stage)


def _stamp(round: Round) -> str:
    return f"{round.version}.{round.study.item_count}"


def _stage(round: Round, stage: Study, rng: Random) -> tuple[Round, bool]:
    """The round's copy with the items that it needs, and whether those are a sample."""
    spec, study = round.spec, round.study
    keys = [] if round.kind.own_items(spec.settings) else [item["id"] for item in select_items(round)]
    sampled = len(keys) > MOST_ITEMS
    wanted = set(rng.sample(keys, MOST_ITEMS) if sampled else keys)
    for example in (*(spec.checks.units if spec.checks else ()), *doors().examples(round)):
        wanted.update(example.items)
    if sampled:
        wanted.update(key for listed in getattr(spec.settings, "tuples", ()) for key in listed)
    found = (item for batch in batches(iter(wanted), BATCH) for item in study.items.filter(key__in=batch))
    items = sorted(found, key=lambda item: item.position)
    for position, item in enumerate(items):
        item.pk, item.study, item.position = None, stage, position
    for batch in batches(iter(items), BATCH):
        Item.objects.bulk_create(batch)
    stage.title, stage.document = study.title, study.document
    stage.item_count, stage.item_columns = len(items), study.item_columns
    stage.save()
    # The question is whether the round can be filled, so nothing may end it early or lead on from it.
    alone = RoundDocument.model_validate(round.document | {"then": None, "closing": None})
    copy = stage.rounds.create(
        slug=round.slug, position=0, document=alone.model_dump(mode="json"), seed=round.seed
    )
    return copy, sampled


def _await_units(round: Round, building: Job, progress: Progress) -> None:
    """Another worker may have taken that job. If not, it must not wait for this one to end."""
    while building.pending:
        run_job(building.pk, build_units)
        progress(0)
        time.sleep(REST)
        building.refresh_from_db()
    round.refresh_from_db()


def _trim(round: Round, rng: Random) -> bool:
    """Take places away from a large round, leaving each pool its share. Returns whether any went."""
    # No waves are planned here, so an adaptive round is tried at the most that it may come to.
    round.quotas.update(places=F("places") + F("reserve"), reserve=0)
    lowered = list(round.quotas.filter(places__gt=MOST_PLACES).values_list("pk", flat=True))
    for batch in batches(iter(lowered), BATCH):
        round.quotas.filter(pk__in=batch).update(places=MOST_PLACES)
    quotas = list(round.quotas.values_list("pk", "unit", "pool", "places"))
    order = {unit: rng.random() for unit in sorted({unit for _, unit, _, _ in quotas})}
    share = MOST_JUDGMENTS / max(1, sum(places for *_, places in quotas))
    allowed = {pool: 0.0 for _, _, pool, _ in quotas}
    for _, _, pool, places in quotas:
        allowed[pool] += places * share
    dropped = []
    for quota, _, pool, places in sorted(quotas, key=lambda row: order[row[1]]):
        if allowed[pool] <= 1e-6:
            dropped.append(quota)
        allowed[pool] -= places
    for batch in batches(iter(dropped), BATCH):
        round.quotas.filter(pk__in=batch).update(places=0)
    return bool(lowered or dropped)


def _answer(round: Round, seed: int, progress: Progress) -> None:
    needed = max(1, round.quotas.aggregate(places=Sum("places", default=0))["places"])
    given, rested = 0, time.monotonic()

    def answered(screens: int) -> None:
        nonlocal given, rested
        given += screens
        progress(0.9 * min(1, given / needed))
        if time.monotonic() - rested > SECONDS_AT_A_TIME:
            time.sleep(REST)
            rested = time.monotonic()

    fill_round(round, seed, answered)


def _findings(round: Round, sampled: bool) -> Json:
    done = measure_progress([round])[round.pk]
    free = (
        round.quotas.filter(taken__lt=F("places")).values_list("pool").annotate(Sum("places"), Sum("taken"))
    )
    unfilled = [Pool.parse(pool)._asdict() | {"places": places - taken} for pool, places, taken in free]
    excluded = list(round.study.participants.exclude(exclusion="").values_list("exclusion", flat=True))
    who = counted(done.participants, "simulated participant")
    if unfilled or not done.needed:
        verdict = f"{who} filled only {done.answered:,} of {counted(done.needed, 'place')}."
    else:
        verdict = f"{who} filled all {counted(done.needed, 'place')}."
    notes = ["The round is large, so this was a random part of it."] * sampled
    if excluded:
        notes.append(
            f"The quality limits excluded {len(excluded):,} of them. The first reason: {excluded[0]}"
        )
    return {
        "filled": bool(done.needed) and not unfilled,
        "verdict": verdict,
        "notes": notes,
        "sampled": sampled,
        "places": done.needed,
        "judgments": done.answered,
        "people": done.participants,
        "excluded": len(excluded),
        "unfilled": unfilled,
    }


def _report(round: Round) -> Json:
    """The report's page, with the first rows of each table."""
    outline = outline_for(compute_report(round), round)
    for table in shown_blocks(outline, "table"):
        table["count"] = len(table["rows"])
    return outline

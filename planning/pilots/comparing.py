"""Two rounds' reliability side by side."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from agreement.analysis.answers import ReportContext
from agreement.reports.rounds import analyze_round, read_answers
from agreement.stats.results import Counts, Figure, Summary
from planning.pilots.copying import copies_of
from planning.pilots.differences import beyond_chance, difference
from planning.results import find_result
from planning.words import mid_sentence, reliability_name
from studies.assignment.budgets import replans_units
from studies.jobs import Progress
from studies.models import Job, Round
from studies.observations import answers_stamp

COMPARING = "compare_rounds"
SHARED = "shared"
FEWEST_SHARED = 10
REGRESSION = (
    "These items were chosen because people disagreed on them. Part of that was chance, so they would look better "
    "the second time even with the same instructions (regression to the mean). To test the instructions, "
    "use a random sample, or run the disputed items under the old wording too."
)


class Reliability(TypedDict):
    figure: Figure
    counts: Counts


class ComparedRound(TypedDict):
    slug: str
    title: str
    stamp: str
    all: Reliability
    shared: Reliability | None


class ComparedRounds(TypedDict):
    seed: int
    measure: str
    shared_items: Annotated[int, Field(description="How many items have answers in both rounds.")]
    rounds: Annotated[list[ComparedRound], Field(description="The earlier one first.")]
    verdict: str
    cautions: list[str]


class RoundComparison(ComparedRounds):
    up_to_date: bool
    """False if answers have changed since."""


def rounds_to_compare(round: Round) -> list[Round]:
    """The opened rounds that are measured alike: its original first, then its latest copy."""
    if round.collects_text or not round.opened:
        return []
    near = [one.slug for one in copies_of(round)] + ([round.spec.copy_of.round] if round.spec.copy_of else [])
    others = round.study.rounds.exclude(pk=round.pk).exclude(opened=None)
    alike = [one for one in others if _measured(one) == _measured(round)]
    return sorted(alike, key=lambda one: -near.index(one.slug) if one.slug in near else 1)


def _measured(round: Round) -> tuple[object, ...]:
    return round.kind.shape, round.variables[0].shape, replans_units(round.spec)


def find_comparison(round: Round) -> tuple[RoundComparison | None, Job | None]:
    result, job = find_result(COMPARING, round)
    if result:
        stamps = {one["slug"]: one["stamp"] for one in result["rounds"]}
        result["up_to_date"] = stamps == {
            one.slug: answers_stamp(one) for one in round.study.rounds.filter(slug__in=stamps)
        }
    return result, job


def compare(round: Round, other: str, seed: int, progress: Progress) -> ComparedRounds:
    pair = list(round.study.rounds.filter(slug__in=[round.slug, other]).order_by("opened", "pk"))
    stamps, answers = [answers_stamp(one) for one in pair], [read_answers(one) for one in pair]
    judged = [{*one.items, *(item for shown in one.tuples for item in shown)} for one in answers]
    shared = judged[0] & judged[1]
    # A topic's figures are those of its items alone, also where they share tuples with others.
    context, sides = ReportContext(topics=dict.fromkeys(shared, SHARED), seed=seed), list[ComparedRound]()
    for number, one in enumerate(pair):
        answers[number].order = None
        step = context.during(lambda done, _: progress(done), number / 2, (number + 1) / 2)
        report = analyze_round(one, answers[number], step)
        measure, part = report["verdict"]["measure"] or "", report["topics"].get(SHARED)
        # Each round's verdict may have chosen another of these, and all of them have split-half r.
        measure = "split_half" if measure.startswith("spearman_brown") else measure
        whole, common = _figures(report, measure), _figures(part, measure) if part else None
        sides.append(
            ComparedRound(slug=one.slug, title=one.title, stamp=stamps[number], all=whole, shared=common)
        )
    simulated = round.study.participants.filter(simulated=True, enrolments__round__in=pair).exists()
    cautions = [REGRESSION] * any(
        _chosen_for_dispute(copy, original) for copy, original in (pair, pair[::-1])
    )
    if simulated:
        cautions.append("Some participants are simulated, and their answers say nothing about real people.")
    if set(answers[0].annotators) & set(answers[1].annotators):
        cautions.append("Some people took part in both rounds, so practice may have helped as well.")
    if set(answers[0].annotators) != set(answers[1].annotators):
        cautions.append("The people differ between the rounds, so a difference may lie with them.")
    if measure not in ("krippendorff_alpha", "masi_alpha"):
        cautions.append("This figure grows with the judgments per item, so compare those too.")
    return {
        "seed": seed,
        "measure": measure,
        "shared_items": len(shared),
        "rounds": sides,
        "verdict": _verdict(sides, len(shared), measure),
        "cautions": cautions,
    }


def _figures(part: Summary, measure: str) -> Reliability:
    return {"figure": part["measures"][measure], "counts": part["counts"]}


def _chosen_for_dispute(copy: Round, original: Round) -> bool:
    """Whether the copy's items are the original's disputed ones, also by way of further copies."""
    rounds, origin = {one.slug: one for one in copy.study.rounds.all()}, copy.spec.copy_of
    while origin and origin.items != "study" and origin.round in rounds:
        if origin.round == original.slug:
            return origin.items == "disputed"
        origin = rounds.pop(origin.round).spec.copy_of
    return False


def _verdict(sides: list[ComparedRound], shared: int, measure: str) -> str:
    on_shared = shared >= FEWEST_SHARED and all(side["shared"] for side in sides)
    first, second = (((side["shared"] if on_shared else None) or side["all"])["figure"] for side in sides)
    for side, figure in zip(sides, (first, second), strict=True):
        if reason := figure["undefined"]:
            return f"It is too early to compare. In “{side['title']}”: {reason}"
    where = f"On the {shared:,} items that they share" if on_shared else "Each on its own items"
    said = (
        f"{where}, {mid_sentence(reliability_name(measure))} is {first['value']:z.2f} in “{sides[0]['title']}” "
        f"and {second['value']:z.2f} in “{sides[1]['title']}”."
    )
    if (found := difference(first, second)) is None:
        return said
    size = "{value:+z.2f} (95% interval: {low:+z.2f} to {high:+z.2f})".format(**found)
    return f"{said} The difference of {size} {'is more than' if beyond_chance(found) else 'may be'} chance."

"""A round's report, computed from its observations."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from django.db.models import Count, QuerySet

from agreement.analysis.answers import Answers, ReportContext, StepProgress, analyze, has_scores, join
from agreement.analysis.left_out import LeftOut, left_out_of
from agreement.analysis.options import ReportOptions
from agreement.analysis.shapes import ANSWERS
from agreement.analysis.weighting import Attributes, weighted
from agreement.display.methods.codebooks import versions_in_words
from agreement.display.methods.paragraph import discussion_in_words, left_out_in_words
from agreement.display.outline import questions
from agreement.reports.codebooks import codebook_history
from agreement.signals import analyzing, report_computed
from agreement.stats.results import ReportData
from studies.assignment.pools import CONDITION, stratum_of
from studies.errors import Refusal
from studies.items.selection import round_items
from studies.models import Assignment, Participant, Round
from studies.observations import (
    Change,
    Observation,
    all_counted_answers,
    blind_answers,
    counted_later_answers,
    flattened,
    observations,
)
from studies.uploads.judgments.contributions import reading_of

OWN_VOTES = "its own agree or disagree answers"


def compute_report(
    round: Round,
    options: ReportOptions | None = None,
    progress: StepProgress | None = None,
    frozen: Mapping[str, Answers] | None = None,
    name_of: Callable[[str], str] = str,
) -> ReportData:
    """The round's report as it stands. Nothing is stored, and the same answers give the same report.

    Pass it through `agreement.analysis.answers.for_sharing` before it leaves the study. `frozen` holds, by round,
    answers that were read earlier, to be used instead of the present ones. `name_of` gives what they call
    each participant, which is also what the report does.
    """
    options, other = options or ReportOptions(), compared_round(round, options)
    answers = frozen[round.slug] if frozen else read_answers(round, surplus=options.surplus)
    # Somebody who was excluded after the reading is among its answers, and so does not count as excluded here.
    counted = set(answers.annotators)
    excluded = [person for person in _excluded(round) if name_of(person.pseudonym) not in counted]
    exclusions = [{"annotator": name_of(person.pseudonym), "reason": person.exclusion} for person in excluded]
    context = _context(round, options, answers.left_out, name_of)
    report = analyze_round(round, answers, context.during(progress, 0.1, 0.7 if exclusions or other else 1))

    report |= {
        "options": options.model_dump(),
        "exclusions": exclusions,
        "left_out": answers.left_out.counts(),
        "with_excluded": None,
        "joined": None,
        "closed_by": round.closed_by,
    }
    if other:
        theirs = frozen[other.slug] if frozen else read_answers(other, surplus=options.surplus)
        join(report, answers, theirs, other.slug, context, analyze_round(other, theirs, context))
    elif answers.own_votes:
        join(report, answers, answers.own_votes, OWN_VOTES, context)
    if options.weights:
        try:
            report = weighted(
                report, answers, options.weights, attribute_values(round, options.weights, name_of)
            )
        except Refusal as refusal:
            # The shares were checked when they were set. A group's last person has left since.
            report["warnings"].insert(0, f"These figures are not weighted to the population. {refusal}")
    if history := codebook_history(round, options.surplus):
        report["codebook"] = history
        report["warnings"][:0] = filter(None, [versions_in_words(report)])
    if discussion := _discussion(round, options):
        report["discussion"] = discussion
        for part in questions(report):
            part["warnings"].insert(0, discussion_in_words(report))
    if sentence := left_out_in_words(report):
        report["warnings"].insert(0, sentence)
    simulated = round.study.participants.filter(simulated=True).values_list("pseudonym", flat=True)
    report["simulated"] = len(counted.intersection(map(name_of, simulated)))
    if report["simulated"]:
        report["warnings"].insert(
            0,
            f"Simulated participants, whose answers say nothing about real people: {report['simulated']:,}.",
        )
    if round.imported:
        report["source"] = {"reading": reading_of(round)}
        if models := round.enrolments.filter(participant__exclusion=Participant.A_MODEL).count():
            report["source"]["reading"].append(
                f"Models among these annotators, which count in no figure: {models:,}."
            )
    report_computed.send(
        Round, round=round, answers=answers, released=bool(frozen), report=report, name_of=name_of
    )
    if exclusions:
        answers = _with_answers_of(excluded, round, answers, options)
        undivided = ReportContext.of(options, texts=context.texts).during(progress, 0.7, 1)
        whole = analyze_round(round, answers, undivided)
        report["with_excluded"] = {"counts": whole["counts"], "measures": whole["measures"]}
    return report


def _discussion(round: Round, options: ReportOptions) -> dict[str, int]:
    """How many items were opened for discussion, and how many answers the report leaves out for that."""
    if not (items := len(round.discussed_items)):
        return {}
    changes = list(counted_later_answers(round, surplus=options.surplus).values_list("change", flat=True))
    added = changes.count(Change.ADDED)
    return {"items": items, "changed": len(changes) - added, "added": added}


def analyze_round(round: Round, answers: Answers, context: ReportContext) -> ReportData:
    """The report that the answers' shape and the way of collecting them call for."""
    replies: list[tuple[Any, Any]] = analyzing.send(Round, round=round, answers=answers, context=context)
    reports = [report for _, report in replies if report]
    return reports[0] if reports else analyze(answers, context)


def comparable_rounds(round: Round) -> list[Round]:
    """The study's other rounds whose item scores can be set against this one's."""
    if not has_scores(round.kind.shape, round.variables):
        return []
    others = round.study.rounds.exclude(pk=round.pk).exclude(opened=None)
    return [other for other in others if has_scores(other.kind.shape, other.variables)]


def compared_round(round: Round, options: ReportOptions | None) -> Round | None:
    wanted = options.compare_with if options else None
    if wanted:
        return next((other for other in comparable_rounds(round) if other.slug == wanted), None)
    partner = round.kind.shape.traits.goes_with
    if wanted is None and partner and all(one.shape != partner for one in round.variables):
        found = [other for other in comparable_rounds(round) if other.kind.shape == partner]
        return found[0] if len(found) == 1 else None
    return None


def attributes_of(round: Round) -> list[str]:
    """The attributes by which the round's participants can be grouped."""
    known = Participant.objects.filter(enrolments__round=round).values_list("attributes", flat=True)
    quota = [round.spec.quota.attribute] if round.spec.quota else []
    return sorted({*quota, *(name for attributes in known for name in attributes)})


def attribute_values(round: Round, names: Iterable[str], name_of: Callable[[str], str] = str) -> Attributes:
    """Of the round's participants who gave one."""
    people = list(Participant.objects.filter(enrolments__round=round).values_list("pseudonym", "attributes"))
    return {
        name: {name_of(person): str(own[name]) for person, own in people if own.get(name) not in (None, "")}
        for name in names
    }


def read_answers(round: Round, *, surplus: bool = False, blind: bool = True) -> Answers:
    """The blind answers, which reliability rests on. Gold needs those that stand, and turns `blind` off.

    They come without the items that were removed or excluded. The result's `left_out` names and counts those.
    """
    left_out = left_out_of(round)
    answers = collect_answers(round, left_out.sift(observations(round, surplus=surplus, blind=blind)))
    answers.left_out = left_out
    if round.imported and not _has_times(round):
        answers.order = None
    return answers


def _has_times(round: Round) -> bool:
    """Imported answers without a time share that of the import, and stand in the order of their file."""
    answers = all_counted_answers(round, excluded=True, surplus=True)
    at_once = list(answers.values("created").annotate(n=Count("id")).values_list("n", flat=True))
    return 3 * max(at_once, default=0) <= sum(at_once)


def collect_answers(round: Round, rows: Iterable[Observation]) -> Answers:
    answers = ANSWERS[round.kind.shape](round.kind.shape, round.variables)
    if answers.shape.traits.compares_items:
        shown = round.kind.present(round.spec.settings)
        answers.best_means = shown.get("best_label") or shown.get("question") or ""
    answers.gather(rows)
    answers.order = range(len(answers.annotators))
    return answers


def _with_answers_of(
    excluded: list[Participant], round: Round, answers: Answers, options: ReportOptions
) -> Answers:
    names = {person.pseudonym for person in excluded}
    given = blind_answers(round, excluded=True, surplus=options.surplus).exclude(
        assignment__enrolment__participant__exclusion=""
    )
    rows = (row for row in flattened(round, given) if row.annotator in names)
    theirs = collect_answers(round, replace(answers.left_out).sift(rows))
    lists = ("annotators", "items", "spans", "flags", "tuples", "best", "worst")
    both: dict[str, Any] = {name: [*getattr(answers, name), *getattr(theirs, name)] for name in lists}
    values = {key: column + theirs.values[key] for key, column in answers.values.items()}
    return replace(answers, values=values, order=None, **both)


def _excluded(round: Round) -> QuerySet[Participant]:
    answered = {"enrolments__round": round, "enrolments__assignments__state": Assignment.State.ANSWERED}
    return Participant.objects.exclude(exclusion__in=["", Participant.A_MODEL]).filter(**answered).distinct()


def _context(
    round: Round, options: ReportOptions, left_out: LeftOut, name_of: Callable[[str], str]
) -> ReportContext:
    items, quota, arms = left_out.others(round_items(round)), round.spec.quota, round.spec.conditions
    people = dict(Participant.objects.filter(enrolments__round=round).values_list("pseudonym", "attributes"))
    attribute = options.group_by
    if attribute is None:
        attribute = quota.attribute if quota else CONDITION
    known = {name: one for name, one in people.items() if one.get(attribute) not in (None, "")}
    by_quota = quota is not None and quota.attribute == attribute
    return ReportContext.of(
        options,
        items=[item["id"] for item in items],
        texts={item["id"]: item["text"] for item in items} if round.kind.shape.traits.marks_text else {},
        topics={item["id"]: item["topic"] for item in items if "topic" in item},
        targets={item["id"]: item["target"] for item in items if "target" in item},
        groups={
            name_of(name): stratum_of(round.spec, one) if by_quota else str(one[attribute])
            for name, one in known.items()
        },
        grouped_by=attribute if known else None,
        own_items=attribute == CONDITION and any(arm.items != arms[0].items for arm in arms),
    )

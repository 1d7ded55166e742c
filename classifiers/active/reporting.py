"""What a round's report, and so its release, says of active learning."""

from collections.abc import Callable
from typing import Any

from agreement.analysis.answers import Answers
from agreement.display.outline import questions
from agreement.stats.results import ReportData
from classifiers.annotating.bundled import main_question
from studies.db.bulk import stream_rows
from studies.models import Assignment, Round


def add_active_learning(
    round: Round, report: ReportData, answers: Answers, name_of: Callable[[str], str], **signal: Any
) -> None:
    """It counts among the report's own answers, which may be older than the round's."""
    if (learning := round.spec.active_learning) is None:
        return
    labels = answers.values[main_question(round).key]
    given = dict(zip(zip(answers.items, answers.annotators, strict=True), labels, strict=True))
    moved = round.units.filter(position__gte=0, predicted__isnull=False)
    chosen = set(answers.items).intersection(keys[0] for (keys,) in stream_rows(moved, "items"))
    shown = Assignment.objects.filter(
        enrolment__round=round, purpose=Assignment.Purpose.WORK, suggestion__gt=""
    )
    followed = [
        given[keys[0], name_of(annotator)] == label
        for keys, annotator, label in stream_rows(
            shown, "unit__items", "enrolment__participant__pseudonym", "suggestion"
        )
        if (keys[0], name_of(annotator)) in given
    ]
    used = set(round.retrainings.filter(placed__gt=0).values_list("similarity", flat=True))
    report["active_learning"] = learning.model_dump() | {
        "took_turns": "" in used,
        "similarities_used": sorted(used - {""}),
        "items_chosen": len(chosen),
        "answers_with_suggestion": len(followed),
        "suggestions_followed": sum(followed),
    }
    warnings = []
    if followed:
        warnings.append(
            f"Answers given with a model's suggestion on screen: {len(followed):,}, of which {sum(followed):,} "
            "follow it. Such answers are not independent, so agreement may be overstated."
        )
    if chosen and len(set(answers.items)) < round.unit_count:
        warnings.append(
            f"Items that a classifier chose for being hard: {len(chosen):,}. The labelled items are no random "
            "sample, so their label shares and agreement do not describe the rest."
        )
    report["active_learning"]["warnings"] = warnings
    for part in questions(report):
        part["warnings"] = list(dict.fromkeys([*part["warnings"], *warnings]))

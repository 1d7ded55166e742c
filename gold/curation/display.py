"""One item laid out for the curation page."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from gold.curation.cases import Case, Version
from gold.shapes import Label, SetResult
from gold.spans import stances_of
from studies.kinds import Variable
from studies.kinds.follow_ups import is_shown
from studies.models import Round


def shown_case(round: Round, case: Case) -> dict[str, Any]:
    stored = round.study.items.filter(key=case.item["id"])
    return {
        "case": case,
        "target": case.item.get("target") or round.kind.target(round.spec.settings),
        "parent": round.study.items.filter(key=stored.values_list("parent", flat=True).first() or "").first(),
        "answers": [_shown(case, version) for version in case.answers],
        "judgments": sum(len(version.annotators) for version in case.answers),
        "proposal": case.proposal and _shown(case, case.proposal),
        "decided": case.decision and _shown(case, Version.of(case.decision)),
        "ticks": list(_ticks(case)),
        "on_a_scale": bool(case.questions) and all(one.level != "nominal" for one in case.questions),
    }


def value_names(variable: Variable) -> dict[str, str]:
    return dict(zip(variable.values, variable.names or variable.values, strict=True))


def named_span(case: Case, span: dict[str, Any]) -> dict[str, Any]:
    names = value_names(case.span_targets) if case.span_targets else {}
    named = span | {"name": names.get(span["target"], span["target"])}
    if case.span_targets and (carried := case.span_targets.carried) and "answer" in span:
        named["answer_name"] = value_names(carried).get(span["answer"], span["answer"] or "unsettled")
    return named


def _shown(case: Case, version: Version) -> dict[str, Any]:
    return {
        "annotators": version.annotators,
        "flags": version.flags,
        "labels": [
            {"question": one.key if len(case.questions) > 1 else "", **_named(one, label)}
            for one in case.questions
            if (label := version.labels.get(one.key)) is not None
            or (len(case.questions) > 1 and is_shown(one.shown_if, version.labels))
        ],
        "passages": list(passages(case.item["text"], version.spans)) if case.span_targets else [],
        "spans": [named_span(case, span) for span in version.spans],
        "unmarked": [
            named_span(case, one) for one in version.targets if one["target"] not in stances_of(version.spans)
        ],
    }


def _named(question: Variable, label: Label | None) -> dict[str, str]:
    if isinstance(label, list):
        return {"key": "set", "name": question.shape.traits.in_words(question, label, named=False)}
    return {"key": label or "", "name": value_names(question).get(label or "", label or "")}


def _ticks(case: Case) -> Iterator[dict[str, Any]]:
    """For each set on which people differ, how many ticked each option."""
    for question in case.questions:
        outcome, names = case.ruling.questions.get(question.key), value_names(question)
        if isinstance(outcome, SetResult) and len(outcome.votes) > 1:
            options = [
                (names[key], ticks, offers) for key, (ticks, offers) in outcome.options.items() if ticks
            ]
            yield {"question": question.key, "options": options}


def passages(text: str, spans: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """The text in pieces, each with the stance marked on it: none, one, or `mixed`."""
    cuts = sorted({0, len(text), *(span[end] for span in spans for end in ("start", "end"))})
    for start, end in pairwise(cuts):
        stances = {span["stance"] for span in spans if span["start"] <= start and end <= span["end"]}
        yield text[start:end], "mixed" if len(stances) > 1 else "".join(stances)

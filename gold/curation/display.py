"""One item laid out for the curation page."""

import json
from dataclasses import replace
from typing import Any

from django.http import QueryDict

from gold.curation.cases import Case, Version, passages
from gold.curation.rules import span_identity, stances_of
from gold.models import Decision
from studies.errors import Refusal
from studies.kinds import Variable
from studies.models import Round


def shown_case(round: Round, case: Case, posted: QueryDict | None) -> dict[str, Any]:
    """`posted` is an edit that was refused, whose choices are kept."""
    stored, earlier = round.study.items.filter(key=case.item["id"]), case.decision or case.sent_back
    start = _start_of_edit(case, earlier)
    kept = posted.getlist("span") if posted else list(map(span_key, _spans_to_keep(case, start)))
    return {
        "case": case,
        "target": case.item.get("target") or round.kind.target(round.spec.settings),
        "parent": round.study.items.filter(key=stored.values_list("parent", flat=True).first() or "").first(),
        "answers": [_shown(case, version) for version in case.answers],
        "judgments": sum(len(version.annotators) for version in case.answers),
        "proposal": case.proposal and _shown(case, case.proposal),
        "decided": case.decision and _shown(case, Version.of(case.decision)),
        "note": earlier.note if earlier and earlier.action != Decision.Action.EXCLUDE else "",
        "on_a_scale": bool(case.questions) and all(one.level != "nominal" for one in case.questions),
        "fields": [
            {
                "key": one.key,
                "options": list(_names(one).items()),
                "chosen": posted.get(f"label.{one.key}") if posted else start.labels.get(one.key),
            }
            for one in case.questions
        ],
        "span_choices": [
            _named_span(case, span) | {"key": span_key(span), "kept": span_key(span) in kept}
            for span in _span_choices(case, start)
        ],
        "span_targets": list(_names(case.span_targets).items()) if case.span_targets else [],
        "span_stances": round.kind.present(round.spec.settings).get("span_labels", []),
    }


def _names(variable: Variable) -> dict[str, str]:
    return dict(zip(variable.values, variable.names or variable.values, strict=True))


def span_key(span: dict[str, Any]) -> str:
    return json.dumps(span_identity(span))


def span_of(key: str, text: str) -> dict[str, Any]:
    """From its key alone, since the rule that offered it may have changed. The round's kind checks it."""
    try:
        start, end, target, stance = json.loads(key)
        return {"start": start, "end": end, "quote": text[start:end], "target": target, "stance": stance}
    except (TypeError, ValueError, RecursionError):
        raise Refusal("A span to keep cannot be read. Reload the page and try again.") from None


def _start_of_edit(case: Case, earlier: Decision | None) -> Version:
    if earlier is None or earlier.action == Decision.Action.EXCLUDE:
        return case.ruled
    if case.decision:
        return Version.of(earlier)
    return replace(
        case.ruled if earlier.spans is None else Version.of(earlier),
        labels=case.ruled.labels | earlier.labels,
    )


def _spans_to_keep(case: Case, start: Version) -> list[dict[str, Any]]:
    """Those that an edit starts with, so that saving it loses no target that was settled."""
    spans = list(filter(_has_one_stance, start.spans))
    marked = stances_of(spans)
    for one in start.targets:
        if (target := one["target"]) not in marked:
            agreeing = (answer.spans for answer in case.answers if one in answer.targets)
            spans += [span for span in next(agreeing, []) if span["target"] == target]
    if start.spans is case.ruled.spans and case.answers:
        unanimous = [span for span in case.answers[0].spans if all(span in one.spans for one in case.answers)]
        spans += [span for span in unanimous if not any(_covers(kept, span) for kept in spans)]
    return spans


def _covers(outer: dict[str, Any], inner: dict[str, Any]) -> bool:
    alike = all(outer[key] == inner[key] for key in ("target", "stance"))
    return alike and outer["start"] <= inner["start"] and inner["end"] <= outer["end"]


def _has_one_stance(span: dict[str, Any]) -> bool:
    """A passage on which the majority took both stances is no span that a person could mark."""
    return "+" not in span["stance"]


def _span_choices(case: Case, start: Version) -> list[dict[str, Any]]:
    offered = (span for one in (*case.answers, case.ruled, start) for span in one.spans)
    spans = {span_key(span): span for span in filter(_has_one_stance, offered)}
    return sorted(spans.values(), key=span_identity)


def _named_span(case: Case, span: dict[str, Any]) -> dict[str, Any]:
    names = _names(case.span_targets) if case.span_targets else {}
    return span | {"name": names.get(span["target"], span["target"])}


def _shown(case: Case, version: Version) -> dict[str, Any]:
    return {
        "annotators": version.annotators,
        "flags": version.flags,
        "labels": [
            {
                "question": one.key if len(case.questions) > 1 else "",
                "key": label,
                "name": _names(one).get(label, label),
            }
            for one in case.questions
            if (label := version.labels.get(one.key) or "") or len(case.questions) > 1
        ],
        "passages": list(passages(case.item["text"], version.spans)) if case.span_targets else [],
        "spans": [_named_span(case, span) for span in version.spans],
        "unmarked": [
            _named_span(case, one)
            for one in version.targets
            if one["target"] not in stances_of(version.spans)
        ],
    }

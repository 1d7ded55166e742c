"""One item laid out for the curation page."""

import json

from django.http import QueryDict

from agreement.analysis import Json
from gold.curation.cases import Case, Version, passages
from gold.curation.rules import span_identity
from studies.kinds import Variable
from studies.models import Round


def shown_case(round: Round, case: Case, posted: QueryDict | None) -> Json:
    """`posted` is an edit that was refused, whose choices are kept."""
    decision, stored = case.decision, round.study.items.filter(key=case.item["id"])
    decided = decision and Version([], decision.labels, decision.spans or [], [])
    start = case.proposal or Version([], {}, [], [])
    if decision and decision.labels:
        start = Version([], decision.labels, start.spans if decision.spans is None else decision.spans, [])
    kept = posted.getlist("span") if posted else list(map(span_key, start.spans))
    return {
        "case": case,
        "target": case.item.get("target") or round.kind.target(round.spec.settings),
        "parent": round.study.items.filter(key__in=stored.values("parent")).first(),
        "answers": [_shown(case, version) for version in case.answers],
        "judgments": sum(len(version.annotators) for version in case.answers),
        "proposal": case.proposal and _shown(case, case.proposal),
        "proposed": [pair for pair in case.proposal.labels.items() if pair[1]] if case.proposal else [],
        "decided": decided and _shown(case, decided),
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
            for span in all_spans(case)
        ],
        "span_targets": list(_names(case.span_targets).items()) if case.span_targets else [],
        "span_stances": round.kind.present(round.spec.settings).get("span_labels", []),
    }


def _names(variable: Variable) -> dict[str, str]:
    return dict(zip(variable.values, variable.names or variable.values, strict=True))


def span_key(span: Json) -> str:
    return json.dumps(span_identity(span))


def all_spans(case: Case) -> list[Json]:
    """Those that a curator can keep. A passage on which the majority took both stances is not one."""
    lists = [one.spans for one in (*case.answers, case.proposal, case.decision) if one and one.spans]
    spans = {span_key(span): span for spans in lists for span in spans if "+" not in span["stance"]}
    return sorted(spans.values(), key=span_identity)


def _named_span(case: Case, span: Json) -> Json:
    names = _names(case.span_targets) if case.span_targets else {}
    return span | {"name": names.get(span["target"], span["target"])}


def _shown(case: Case, version: Version) -> Json:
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
            if (label := version.labels.get(one.key))
        ],
        "passages": list(passages(case.item["text"], version.spans)) if case.span_targets else [],
        "spans": [_named_span(case, span) for span in version.spans],
    }

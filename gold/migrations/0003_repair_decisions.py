"""Decisions used to leave parts of the gold to the rule, and what the rule gave at the time was not recorded."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F

from studies.kinds import Shape, Variable, kinds

WHY = "That decision left {} to the rule, so it changed with the rule. It is back for you to decide in full."


def repair_decisions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Give those with spans their targets, and send back those that stand and are not whole."""
    alias, model = schema_editor.connection.alias, apps.get_model("gold", "Decision")
    decisions = model.objects.using(alias)
    rounds = apps.get_model("studies", "Round").objects.using(alias).filter(pk__in=decisions.values("round"))
    for round in rounds:
        made, asked = list(decisions.filter(round=round).order_by("revision")), _variables(round.document)
        if any(one.action == "exclude" for one in made):
            # Stored reports may still count the excluded items, and this makes them stale.
            rounds.filter(pk=round.pk).update(version=F("version") + 1)
        marked = [one for one in made if one.spans is not None]
        for one in marked:
            one.targets = _targets(one.spans or [])
        decisions.bulk_update(marked, ["targets"], batch_size=500)
        reopenings = (
            model(
                round=round, item=one.item, revision=one.revision + 1, action="reopen", note=WHY.format(part)
            )
            for one in {one.item: one for one in made}.values()
            if one.action in ("accept", "edit") and (part := _left_to_the_rule(one, asked))
        )
        decisions.bulk_create(reopenings, batch_size=500)


def _variables(document: dict[str, Any]) -> list[Variable] | None:
    kind = kinds().get(document["kind"])
    return kind.variables(kind.Settings.model_validate(document["settings"])) if kind else None


def _targets(spans: list[dict[str, Any]]) -> list[dict[str, str]]:
    return [
        {
            "target": target,
            "stance": "+".join(sorted({one["stance"] for one in spans if one["target"] == target})),
        }
        for target in sorted({one["target"] for one in spans})
    ]


def _left_to_the_rule(decision: Any, asked: list[Variable] | None) -> str:
    if asked is None:
        return "what it did not name"
    has_spans = any(one.shape == Shape.SPANS for one in asked)
    if has_spans and decision.spans is None:
        return "the spans"
    questions = [one.key for one in asked if one.shape == Shape.LABELS]
    if decision.action == "accept":
        # Whoever accepted an answer saw its further questions empty, and so they now stay.
        questions = [] if has_spans else questions[:1]
    return ", ".join(f"“{key}”" for key in questions if key not in decision.labels)


class Migration(migrations.Migration):
    dependencies = [("gold", "0002_whole_decisions")]

    operations = [migrations.RunPython(repair_decisions, migrations.RunPython.noop)]

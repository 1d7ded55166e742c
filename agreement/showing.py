"""A round's stored report as tables and charts. All of them can be passed on, so none has a small group."""

from agreement.analysis import Json, for_sharing
from agreement.display.blocks import Table, Wording
from agreement.display.outline import VERSION, find_table, make_outline
from agreement.models import Report
from agreement.rounds import label_names, variables_of
from studies.kinds import Shape
from studies.models import Round
from studies.selection import round_items


def wording_of(round: Round) -> Wording:
    texts = {
        item["id"]: " / ".join(filter(None, (item["text"], item.get("text2")))) for item in round_items(round)
    }
    labels = label_names(round)
    targets = next((labels[one.key] for one in variables_of(round) if one.shape == Shape.SPANS), {})
    return Wording(texts, labels | {"spans": targets})


def outline_for(result: Json, round: Round) -> Json:
    return make_outline(for_sharing(result), wording_of(round))


def outline_of(report: Report) -> Json:
    """The stored outline, or a new one if another version of Standpoint laid it out."""
    if report.outline["version"] != VERSION:
        report.outline = outline_for(report.result, report.round)
        Report.objects.filter(pk=report.pk).update(outline=report.outline)
    return report.outline


def table_of(report: Report, key: str) -> tuple[Table, Wording]:
    wording = wording_of(report.round)
    return find_table(for_sharing(report.result), wording, key), wording

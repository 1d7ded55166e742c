"""A round's stored report as tables and charts. All of them can be passed on, so none has a small group."""

import json
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from agreement.analysis.answers import for_sharing
from agreement.display.blocks import TableBlock, Wording
from agreement.display.csv_and_latex import TABLE_TYPES, lines_with_texts
from agreement.display.outline import VERSION, blocks, make_outline, rows_shown, shown_blocks, shown_table
from agreement.display.standalone import MOST_ROWS_ATTACHED, ROWS_SHOWN, standalone_html
from agreement.models import CONTENT, Report, ReportPart
from agreement.reports.stored_tables import StoredTables, table_parts
from agreement.stats.results import ReportData
from studies.items.selection import round_items
from studies.kinds import ShownItem
from studies.models import Item, Round

AT_ONCE = 10_000
SHARED = "shared"
"""The content without small groups and people's own groups, if it has any of those."""


def wording_of(round: Round) -> Wording:
    labels = {one.key: one.names_by_value for one in round.variables}
    targets = next((labels[one.key] for one in round.variables if one.shape.traits.marks_text), {})
    return Wording(_texts_by_id(round_items(round)), labels | {"spans": targets})


def outline_for(result: ReportData, round: Round) -> dict[str, Any]:
    return make_outline(for_sharing(result), wording_of(round))


def lay_out(result: ReportData, round: Round) -> tuple[dict[str, Any], list[ReportPart]]:
    """The outline, and the parts from which pages and downloads get everything else without the whole result."""
    safe, wording = for_sharing(result), wording_of(round)
    outline = make_outline(safe, wording)
    parts = [
        *table_parts((key, block) for key, block in blocks(safe, wording) if isinstance(block, TableBlock))
    ]
    if safe != result:
        parts += ReportPart.of_text(SHARED, as_json(safe | {"methods": outline["methods"]}))
    return outline, parts


def as_json(result: ReportData) -> str:
    return json.dumps(result, allow_nan=False, check_circular=False, separators=(",", ":"))


def outline_of(report: Report) -> dict[str, Any]:
    """The stored outline. If another version of Standpoint laid the report out, it is laid out anew."""
    if report.outline["version"] != VERSION:
        report.outline, parts = lay_out(report.result, report.round)
        with transaction.atomic():
            if Report.objects.filter(pk=report.pk).update(outline=report.outline):
                report.parts.exclude(name=CONTENT).delete()
                report.add(parts)
    return report.outline


def tables_of(report: Report) -> StoredTables:
    outline_of(report)
    return StoredTables(report)


def shared_content(report: Report) -> Iterator[bytes]:
    outline_of(report)
    return report.read(SHARED if report.parts.filter(name=SHARED).exists() else CONTENT)


def shown_rows(round: Round, table: TableBlock, rows: list[dict[str, Any]]) -> dict[str, Any]:
    return shown_table(table, rows, Wording(texts_of(round, table.items_in(rows))))


def table_download(tables: StoredTables, key: str, suffix: str) -> Iterator[str]:
    return lines_with_texts(tables.whole(key), partial(texts_of, tables.report.round), suffix)


def page_download(report: Report, title: str, threshold: float) -> str:
    """The self-contained page, with more rows than the one in the browser."""
    outline, tables, files = outline_of(report), tables_of(report), dict[str, bytes]()
    for block in shown_blocks(outline, "table"):
        table = tables.head(key := block["key"])
        if "glances" not in block:
            block |= shown_rows(report.round, table, tables.rows(key, range(rows_shown(table, ROWS_SHOWN))))
        if block["count"] <= MOST_ROWS_ATTACHED:
            files |= {
                f"{key}.{one}": "".join(table_download(tables, key, one)).encode() for one in TABLE_TYPES
            }
    return standalone_html(outline, files, title, threshold)


def texts_of(round: Round, keys: Collection[str]) -> dict[str, str]:
    """The texts beside a table's ids. They are looked up, since a text may come after its judgments."""
    return _texts(round.study.items_with(keys)) | _own_texts(round)


def all_texts(round: Round) -> Iterator[tuple[str, str]]:
    """Of the study's items up to the last that the round has seen."""
    for start in range(0, round.items_seen, AT_ONCE):
        items = Item.objects.filter(study=round.study_id, position__range=(start, start + AT_ONCE - 1))
        yield from _texts(items.filter(removed=None)).items()
    yield from _own_texts(round).items()


def _texts_by_id(items: Iterable[ShownItem]) -> dict[str, str]:
    return {item["id"]: _joined(item["text"], item.get("text2", "")) for item in items}


def _texts(items: QuerySet[Item]) -> dict[str, str]:
    return {key: _joined(text, text2) for key, text, text2 in items.values_list("key", "text", "text2")}


def _own_texts(round: Round) -> dict[str, str]:
    return _texts_by_id(round.kind.own_items(round.spec.settings) or ())


def _joined(text: str, text2: str) -> str:
    return f"{text} / {text2}" if text and text2 else text or text2

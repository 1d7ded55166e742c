"""A report that stands alone: one HTML file, or a folder of its tables and charts."""

import math
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from agreement.analysis.answers import for_sharing
from agreement.analysis.options import THRESHOLD
from agreement.display.blocks import Chart, TableBlock, Wording
from agreement.display.charts.pictures import CHART_TYPES, darkened, style_sheet
from agreement.display.csv_and_latex import TABLE_TYPES, table_lines
from agreement.display.outline import blocks, make_outline, shown_blocks
from agreement.stats.results import ReportData

ROWS_SHOWN = 100
MOST_ROWS_ATTACHED = 5000
STYLES = ("tokens.css", "base.css", "researcher/researcher.css", "researcher/report.css")


def report_files(
    report: ReportData, wording: Wording, threshold: float = THRESHOLD
) -> Iterator[tuple[str, bytes]]:
    """The name and content of each table and chart, in each format. Small groups are left out."""
    safe = for_sharing(report)
    yield from _table_files(safe, wording)
    charts = (asdict(one) | {"key": key} for key, one in blocks(safe, wording) if isinstance(one, Chart))
    yield from _chart_files(charts, threshold)


def _table_files(
    safe: ReportData, wording: Wording, most_rows: float = math.inf
) -> Iterator[tuple[str, bytes]]:
    for suffix in TABLE_TYPES:
        # Laid out afresh, because a long table's rows can be read only once.
        for key, block in blocks(safe, wording):
            if isinstance(block, TableBlock) and (block.count or 0) <= most_rows:
                yield f"{key}.{suffix}", "".join(table_lines(block, wording, suffix)).encode()


def _chart_files(charts: Iterable[dict[str, Any]], threshold: float) -> Iterator[tuple[str, bytes]]:
    from agreement.display.charts.drawing import draw

    for chart in charts:
        for suffix in CHART_TYPES:
            yield f"{chart['key']}.{suffix}", draw(chart, suffix, threshold)


def report_html(report: ReportData, wording: Wording, title: str, threshold: float = THRESHOLD) -> str:
    """The report's page with its styles, pictures and downloads inside. Small groups are left out."""
    safe = for_sharing(report)
    tables = dict(_table_files(safe, wording, MOST_ROWS_ATTACHED))
    return standalone_html(make_outline(safe, wording, ROWS_SHOWN), tables, title, threshold)


def standalone_html(
    outline: dict[str, Any], table_files: dict[str, bytes], title: str, threshold: float
) -> str:
    files = table_files | dict(_chart_files(shown_blocks(outline, "chart"), threshold))
    for kind, types in (("chart", CHART_TYPES), ("table", TABLE_TYPES)):
        for block in shown_blocks(outline, kind):
            names = {suffix: f"{block['key']}.{suffix}" for suffix in types}
            block["urls"] = {
                suffix: _data_url(files[name], types[suffix])
                for suffix, name in names.items()
                if name in files
            }
            if kind == "chart":
                block["urls"]["dark"] = _data_url(darkened(files[names["svg"]]), types["svg"])
    styles = mark_safe("\n".join(map(style_sheet, STYLES)))
    context = {"outline": outline, "title": title, "styles": styles, "threshold": threshold}
    return render_to_string("agreement/display/standalone.html", context | {"standalone": True})


def _data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"

"""A report that stands alone: one HTML file, or a folder of its tables and charts."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import asdict

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from agreement.analysis import Json, for_sharing
from agreement.display.blocks import Table, Wording
from agreement.display.exports import TABLE_TYPES, table_lines
from agreement.display.outline import blocks, make_outline, shown_blocks
from agreement.display.pictures import CHART_TYPES, darkened, style_sheet
from agreement.options import THRESHOLD

ROWS_SHOWN = 100
MOST_ROWS_ATTACHED = 5000
STYLES = ("tokens.css", "base.css", "researcher.css", "report.css")


def report_files(
    report: Json, wording: Wording, threshold: float = THRESHOLD, most_rows: int | None = None
) -> Iterator[tuple[str, bytes]]:
    """The name and content of each table and chart, in each format. Small groups are left out."""
    from agreement.display.drawing import draw

    safe = for_sharing(report)
    for table_suffix, chart_suffix in zip(TABLE_TYPES, CHART_TYPES, strict=True):
        # Laid out afresh, because a long table's rows can be read only once.
        for key, block in blocks(safe, wording):
            if not isinstance(block, Table):
                yield f"{key}.{chart_suffix}", draw(asdict(block), chart_suffix, threshold)
            elif most_rows is None or (block.count or 0) <= most_rows:
                yield f"{key}.{table_suffix}", "".join(table_lines(block, wording, table_suffix)).encode()


def report_html(report: Json, wording: Wording, title: str, threshold: float = THRESHOLD) -> str:
    """The report's page with its styles, pictures and downloads inside. Small groups are left out."""
    outline = make_outline(for_sharing(report), wording, ROWS_SHOWN)
    files = dict(report_files(report, wording, threshold, MOST_ROWS_ATTACHED))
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
    context = {
        "outline": outline,
        "title": title,
        "styles": styles,
        "threshold": threshold,
        "standalone": True,
    }
    return render_to_string("report/standalone.html", context)


def _data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"

"""The section that opens a report: what people think, how they rank, or which labels they gave."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agreement.display.blocks import Block, Column, Glance, NoteBlock, ReportSection, Row, TableBlock, Wording
from agreement.display.sections.scores import ITEM_COLUMNS, main_score, ranked_by, rankings
from agreement.display.sections.sets import options_at_a_glance
from agreement.display.tables import ITEM, JUDGMENTS, bar, flat
from agreement.display.words import LEVELS, SCORES, counted, interval, written
from agreement.stats.results import ITEM_PARTS, ReportData, Summary
from studies.judgments.cells.values import number_in

FEW, TOP = 5, 10
MOST_RANKINGS = 8
MOST_PARTS = 12
MOST_COLOURS = 7
DIVIDED = 0.25
"""The least share of the smaller side, on an assertion that is listed as divisive."""
UNSURE = ("unreliable", "too_early")
TONES = {"favor": "favor", "favour": "favor", "against": "against", "none": "neutral", "neutral": "neutral"}
ALPHA = Column("alpha", "Krippendorff’s α", ranged=True)
COLUMNS = {column.key: column for column in ITEM_COLUMNS}


def findings(report: ReportData, wording: Wording) -> ReportSection:
    unsure = [NoteBlock("The order of the items may be largely chance.")] * (
        report["verdict"]["level"] in UNSURE
    )
    if report["shape"] == "agreement":
        return ReportSection("findings", "What people think", [*unsure, *_opinions(report)])
    if report["shape"] == "bws":
        return ReportSection("findings", "The ranking", [*_rankings(report), *unsure])
    if report["shape"] == "sets":
        return ReportSection("findings", "The labels", [options_at_a_glance(report, wording)])
    blocks = [*_distributions(report, wording), _span_targets(report, wording), *_rankings(report)]
    if not main_score(report):
        return ReportSection("findings", "The labels", blocks)
    return ReportSection("findings", "The ratings", blocks if _means_hold(report) else [*blocks, *unsure])


def _means_hold(report: ReportData) -> bool:
    """Means can be in a sure order where single ratings agree poorly."""
    from agreement.stats.labels.verdict import panel_alpha
    from agreement.stats.verdict import BROAD_ORDER

    *_, low = panel_alpha(report["items"], report["measures"]["krippendorff_alpha"])
    return low >= BROAD_ORDER


def _opinions(report: ReportData) -> Iterator[Block]:
    """Reports that were stored before scores were shrunken go by the ends of the intervals."""
    known: list[Row] = [row for row in report["items"] if row["share_agree"] is not None]
    agreed = [row for row in known if row["share_agree"] > 0.5]
    agreed.sort(key=lambda row: -row.get("shrunk_score", row["share_agree_low"]))
    rejected = [row for row in known if row["share_agree"] < 0.5]
    rejected.sort(key=lambda row: row.get("shrunk_score", row["share_agree_high"]))
    divisive = [row for row in known if DIVIDED <= row["share_agree"] <= 1 - DIVIDED]
    divisive.sort(
        key=lambda row: -row.get("divisiveness", min(row["share_agree_low"], 1 - row["share_agree_high"]))
    )
    yield NoteBlock(
        f"Shares are of those who took a side{', weighted to the population' * bool(report.get('weighted'))}, with "
        "95% intervals. An assertion with few votes needs a clearer result to lead a list."
    )
    counts = [Column(key, key.title(), "count") for key in ("agree", "disagree")]
    columns = [ITEM, COLUMNS["share_agree"], *counts]
    for what, rows, side, lack in (
        ("agreed", agreed, "agree", "a majority for it"),
        ("rejected", rejected, "disagree", "a majority against it"),
        ("divisive", divisive, "agree", "a quarter of the votes on each side"),
    ):
        table = TableBlock(f"most-{what}", f"Most {what}", columns, rows, glance=_votes(side), ends=(FEW, 0))
        yield table if rows else NoteBlock(f"No assertion has {lack}.")


def _votes(side: str) -> Glance:
    def glance(row: Row) -> dict[str, Any]:
        shares = [row[f"share_agree{end}"] for end in ("", "_low", "_high")]
        share, *ends = shares if side == "agree" else [1 - one for one in shares]
        return {
            # 299 of 300 must not read as all.
            "figure": f"{share if share == 1 else min(share, 0.99):.0%} {side}",
            "detail": f"{100 * min(ends):.0f} to {max(ends):.0%}, {counted(row['agree'] + row['disagree'], 'vote')}",
            "bar": bar([shares[0], 1 - shares[0]], ["favor", "against"]),
        }

    return glance


def _rankings(report: ReportData) -> Iterator[Block]:
    if not (score := main_score(report)):
        return
    found = [(name, rows) for name, rows in rankings(report["items"], score) if rows]
    if len(found) > 1:
        more = f" The {MOST_RANKINGS} largest are shown, and the table of items has all." * (
            len(found) > MOST_RANKINGS
        )
        yield NoteBlock(
            f"There are {len(found):,} rankings. Their items were never set against each other, so scores cannot be "
            f"compared between them.{more}"
        )
    largest = sorted(range(len(found)), key=lambda place: -len(found[place][1]))[:MOST_RANKINGS]
    note = f"{SCORES[score]}, with its 95% interval."
    if found and "shrunk_score" in found[0][1][0]:
        note += " An item with few answers needs a clearer result to reach either end."
    columns = [ITEM, Column("rank", "Rank", "count"), COLUMNS[score], JUDGMENTS]
    for number, (name, rows) in enumerate((found[place] for place in sorted(largest)), 1):
        yield TableBlock(
            "ranking" if number == 1 else f"ranking-{number}",
            name or "From highest to lowest",
            columns,
            _ranked(rows, score),
            note if number == 1 else "",
            len(rows),
            glance=_scored(rows, score, report.get("distribution", ())),
            ends=(TOP if report["shape"] == "bws" else FEW, FEW) if len(found) == 1 else (FEW, 2),
        )


def _ranked(rows: Sequence[Row], score: str) -> Iterator[dict[str, Any]]:
    """Equal scores share a rank."""
    ranks: dict[tuple[float, float], int] = {}
    for place, row in enumerate(rows, 1):
        yield {**row, "rank": ranks.setdefault((ranked_by(row, score), row[score]), place)}


def _scored(rows: Sequence[Row], score: str, scale: Iterable[str]) -> Glance:
    """A bar from zero to the score. For ratings, a full one is the top of the `scale`."""
    values = [row[score] for row in rows] + [number_in(label) or 0 for label in scale]
    reach = 1 if score == "counting_score" else max(map(abs, values))
    least, most = (min(0, *values), max(values)) if score == "mean" else (-reach, reach)

    def glance(row: Row) -> dict[str, Any]:
        zero, end = ((one - least) / ((most - least) or 1) for one in (0, row[score]))
        ends = interval(row.get(f"{score}_low"), row.get(f"{score}_high"), "short")
        return {
            "rank": row["rank"],
            "figure": written(row[score], "short"),
            "detail": ", ".join(filter(None, [ends, counted(row["judgments"], "answer")])),
            "bar": bar([abs(end - zero)], ["series-1"], min(zero, end)),
        }

    return glance


def _shares_at_a_glance(
    row: Row, names: list[str], shares: list[float], tones: list[str], most: int
) -> dict[str, Any]:
    """The row's α beside a bar of shares. The legend names the `most` largest."""
    word, tone = LEVELS.get(row["trust"], ("", ""))
    trust = {"figure": f"α {written(row['alpha'], 'short')}", "word": word, "tone": tone}
    size = counted(row["items"], "item") if "items" in row else ""
    named = sorted(sorted(range(len(names)), key=lambda place: -shares[place])[:most])
    return {
        **({"figure": "No α"} if row["alpha"] is None else trust),
        "detail": ", ".join(filter(None, [interval(row["alpha_low"], row["alpha_high"], "short"), size])),
        "bar": bar(shares, tones),
        "legend": [{"name": names[at], "share": f"{shares[at]:.0%}", "tone": tones[at]} for at in named],
    }


def _part_row(name: str, part: Summary) -> dict[str, Any]:
    return {"name": name, "trust": part.get("trust"), **flat("alpha", part["measures"]["krippendorff_alpha"])}


def _distributions(report: ReportData, wording: Wording) -> Iterator[TableBlock]:
    if not (labels := list(report.get("distribution", {}))):
        return
    names = [str(wording.label(report.get("question"), label)) for label in labels]
    tones = _tones(labels, ordered=report["level"] != "nominal")

    def glance(row: Row) -> dict[str, Any]:
        return _shares_at_a_glance(row, names, [row[f"share_{one}"] for one in labels], tones, MOST_COLOURS)

    for key in reversed(ITEM_PARTS):
        what = key.removesuffix("s")
        parts = [*report[key].items()] if len(report[key]) > 1 else []
        parts.sort(key=lambda part: -part[1]["counts"]["judgments"])
        whole = [("All items", report | {"trust": report["verdict"]["level"]})] if key == "targets" else []
        rows = [
            {**_part_row(name, part), **part["counts"]}
            | {f"share_{label}": part["distribution"].get(label, 0) / total for label in labels}
            for name, part in [*whole, *parts]
            if (total := sum(part.get("distribution", {}).values()))
        ]
        columns = [
            Column("name", what.title(), "text"),
            *(Column(f"share_{label}", name, "share") for label, name in zip(labels, names, strict=True)),
            ALPHA,
            Column("items", "Items", "count"),
        ]
        title = f"Share of the answers{f', by {what}' * bool(parts)}"
        note = "α, with its 95% interval, says how well people agree on these items."
        yield TableBlock(
            f"shares-{key}", title, columns, rows, note * bool(whole), glance=glance, ends=(MOST_PARTS, 0)
        )


def _tones(labels: list[str], ordered: bool) -> list[str]:
    if ordered:
        return [
            f"step-{round(place * (MOST_COLOURS - 1) / max(1, len(labels) - 1)) + 1}"
            for place in range(len(labels))
        ]
    tones = [TONES.get(label.casefold(), "") for label in labels]
    if all(tones) and len(set(tones)) == len(tones):
        return tones
    return [f"series-{place % MOST_COLOURS + 1}" for place in range(len(labels))]


def _span_targets(report: ReportData, wording: Wording) -> TableBlock:
    rows: list[Row] = [
        _part_row(wording.label("spans", key), part)
        | {"marked": part["marked"]}
        | {"stances": {stance: n for stance, n in part["distribution"].items() if stance != "none"}}
        for key, part in report.get("span_targets", {}).items()
    ]
    rows.sort(key=lambda row: -row["marked"])

    def glance(row: Row) -> dict[str, Any]:
        names = sorted(row["stances"])
        shares = [row["stances"][name] / report["counts"]["judgments"] for name in names]
        return _shares_at_a_glance(
            row, names, shares, [TONES.get(one, "series-1") for one in names], len(names)
        )

    columns = [Column("name", "Target", "text"), Column("marked", "Times marked", "count"), ALPHA]
    note = "The share of all answers that mark each stance towards the target."
    return TableBlock("marked", "Specific targets", columns, rows, note, glance=glance, ends=(MOST_PARTS, 0))

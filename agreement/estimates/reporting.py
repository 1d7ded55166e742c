"""Adding to a corpus's figures what they are about, and what they come to in words."""

from agreement.estimates.display.words import headline, methods_paragraph
from agreement.estimates.options import EstimateReport, EstimateSource, PrecisionStep
from agreement.stats.estimates.precision import labels_needed, margin_of
from agreement.stats.estimates.results import CorpusEstimates

USUAL_MARGINS = (0.1, 0.05, 0.03, 0.02, 0.01, 0.005)
PARTS_OF_MARGIN = (0.75, 0.5, 0.33)
STEPS = 3


def reported(
    figures: CorpusEstimates, source: EstimateSource, wanted: float | None, waiting: int = 0
) -> EstimateReport:
    """`wanted` is a margin to list beside the usual ones. `waiting` items are drawn, and not labelled yet."""
    margin = margin_of(figures)
    report: EstimateReport = {
        **figures,
        **source,
        "margin": margin,
        "precision": _steps(figures, margin, wanted, waiting) if margin else [],
        "headline": "",
        "methods": "",
    }
    report["headline"], report["methods"] = headline(report), methods_paragraph(report)
    return report


def _steps(figures: CorpusEstimates, now: float, wanted: float | None, waiting: int) -> list[PrecisionStep]:
    usual = [float(f"{now * part:.1g}") for part in PARTS_OF_MARGIN] if figures["mean"] else USUAL_MARGINS
    margins = {*[one for one in usual if one < now][:STEPS], *([wanted] if wanted else [])}
    needs = {margin: labels_needed(figures, margin) for margin in sorted(margins, reverse=True)}
    return [
        {"margin": margin, "more": more, "to_draw": max(more - waiting, 0)} for margin, more in needs.items()
    ]

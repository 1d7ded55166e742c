"""What the report of an imported round says about its files."""

from typing import Any

from agreement.stats.results import ReportData
from studies.models import Round
from studies.uploads.judgments.contributions import reading_of


def add_source(round: Round, report: ReportData, **details: Any) -> None:
    if round.imported:
        report["source"] = {"reading": reading_of(round)}

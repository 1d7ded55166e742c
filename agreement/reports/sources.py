"""What the report of an imported round says about its files."""

from typing import Any

from agreement.analysis.answers import Json
from studies.models import Round
from studies.uploads.judgments.contributions import reading_of


def add_source(round: Round, report: Json, **details: Any) -> None:
    if round.imported:
        report["source"] = {"reading": reading_of(round)}

import io
import json
import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from agreement.estimates.display.terminal import estimate_lines
from agreement.estimates.files import EstimateFiles, estimate_files
from agreement.estimates.options import EstimateOptions
from studies.documents.reading import validated
from studies.judgments import Unclear
from studies.judgments.arguments import add_layout_arguments, as_commands, layout_from


class Command(BaseCommand):
    help = (
        "Estimate what people would say of a whole corpus, from their judgments on a random sample and a "
        "model's labels on every item. Needs no server."
    )
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        path = partial(add, type=Path, metavar="FILE")
        add("judgments", type=Path, help="people's, on a simple random sample of the items")
        path(
            "--predictions", required=True, help="columns item, label and perhaps model, for the whole corpus"
        )
        add("--model", metavar="NAME", help="the one to use, if the predictions have several")
        path("--items", help="all items of the corpus, with their columns")
        add("--by", metavar="COLUMN", help="a column of the items, for an estimate of each of its values")
        add("--period", help="if it holds dates: year, quarter, month, week, day, or a date to split at")
        add("--margin", type=float, help="a wanted precision, such as 0.03 for ±3 points")
        add("--epsilon", type=float, default=0.1, help="for the alternative annotator test (default: 0.1)")
        add("--json", action="store_true", help="print the whole result as JSON")
        add_layout_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        files = EstimateFiles(
            options["judgments"], layout_from(options), options["predictions"], options["items"]
        )
        given = {key: options[key] for key in ("model", "by", "period", "margin", "epsilon")}
        chosen = validated(EstimateOptions, {key: value for key, value in given.items() if value is not None})
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Labels and quotation marks do not fit the encoding of every locale.
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            report = estimate_files(files, chosen)
        except Unclear as unclear:
            raise as_commands(unclear, self, options) from None
        if options["json"]:
            self.stdout.write(json.dumps(report, ensure_ascii=False, allow_nan=False))
        else:
            self.stdout.write("\n".join(estimate_lines(report)))

import io
import json
import re
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from pydantic import ValidationError

from agreement.analysis.answers import StepProgress, for_sharing
from agreement.analysis.files import Sources, analyze_file
from agreement.analysis.options import THRESHOLD, ReportOptions
from agreement.display.blocks import Wording
from agreement.display.json_pieces import json_pieces
from agreement.display.methods.paragraph import methods_paragraph
from agreement.display.standalone import report_files, report_html
from agreement.display.terminal import summary_lines
from studies.documents.reading import read_document, validated
from studies.errors import Refusal
from studies.judgments import Unclear
from studies.judgments.arguments import add_layout_arguments, as_commands, layout_from, saved_layout

QUIET_SECONDS = 1
LARGE_FILE = 5_000_000
STANDARD_OUTPUT = Path("-")
SHARES = "gender: {female: 0.51, male: 0.49}"


class Command(BaseCommand):
    help = "Report on a file of judgments: how reliable they are, why, and what they say. Needs no server."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        path = partial(add, type=Path, metavar="FILE")
        layouts = "columns item, annotator, label; a column per annotator; or best–worst rows"
        add("file", type=Path, help=layouts)
        path("--items", help="the items' text, topic and target, by item")
        path("--participants", help="the annotators' attributes, by annotator")
        add("--by", metavar="COLUMN", help="the attribute or condition to compare groups by")
        add("--weights", metavar="SHARES", help=f"a population's shares to weight opinions to: '{SHARES}'")
        path("--with", help="other judgments of the items, to correlate and join")
        path("--with-layout", help="a saved layout for those other judgments")
        add("--seed", type=int, default=0, help="for intervals and split halves (default: 0)")
        add("--min-share", type=float, default=0, metavar="SHARE", help="that a majority needs, such as 0.67")
        add("--correction", choices=("holm", "bonferroni"), default="holm", help="for multiple tests")
        add_layout_arguments(parser)
        add = parser.add_argument_group("output (default: a summary to read)").add_argument
        path = partial(add, type=Path, metavar="FILE")
        add("--json", action="store_true", help="print the whole report as JSON")
        path("--html", nargs="?", const=STANDARD_OUTPUT, help="one self-contained page")
        path("--export", metavar="FOLDER", help="each table as CSV and LaTeX, each chart as SVG and PDF")
        path("--save-layout", help="how the file was read, for --layout")
        add("--threshold", type=float, default=THRESHOLD, help="similarity for a line on the participant map")
        add(
            "--share",
            action="store_true",
            help="leave out groups under five people, as --html and --export do",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        sources = Sources(
            options["file"],
            layout_from(options),
            options["items"],
            options["participants"],
            options["with"],
            saved_layout(options["with_layout"]),
        )
        chosen = {key: options[key] for key in ("seed", "min_share", "correction")}
        chosen |= {"group_by": options["by"], "weights": _shares(options["weights"])}
        choices = validated(ReportOptions, chosen)
        _check_output(options, sources)
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Texts and the names of measures do not fit the encoding of every locale.
            sys.stdout.reconfigure(encoding="utf-8")
        tell = self.progress(options["verbosity"], sources.judgments)
        tell(0, f"Reading {sources.judgments.name}")
        try:
            report, texts = analyze_file(sources, choices, tell)
        except Unclear as unclear:
            raise as_commands(unclear, self, options) from None
        if path := options["save_layout"]:
            content = json.dumps(report["source"]["layout"], indent=2, ensure_ascii=False) + "\n"
            _write(path.parent, [(path.name, content.encode())])
        safe, wording = for_sharing(report), Wording(texts)
        shown = safe if options["share"] else report
        if shown["groups"].keys() != safe["groups"].keys():
            shown["warnings"].append("Some groups are too small to publish. --share leaves them out.")

        if folder := options["export"]:
            tell(0.9, "Writing the tables and charts")
            _write(folder, report_files(report, wording, options["threshold"]))
        if page := options["html"]:
            tell(0.95, "Drawing the charts")
            html = report_html(report, wording, report["source"]["file"], options["threshold"])
            if page == STANDARD_OUTPUT:
                self.stdout.write(html)
                return
            _write(page.parent, [(page.name, html.encode())])
        if options["json"]:
            shown["methods"] = methods_paragraph(safe)
            for piece in json_pieces(shown):
                self.stdout.write(piece, ending="")
            self.stdout.write()
        else:
            self.stdout.write("\n".join(summary_lines(shown, wording)))

    def progress(self, verbosity: int, path: Path) -> StepProgress:
        """Prints each step, once the work has proved long."""
        large = path.is_file() and path.stat().st_size > LARGE_FILE
        speak_from = time.monotonic() + (0 if large or verbosity > 1 else QUIET_SECONDS)

        def tell(done: float, step: str) -> None:
            if verbosity and step != "Done" and time.monotonic() >= speak_from:
                self.stderr.write(f"{done:4.0%} {step}", style_func=str)

        return tell


def _shares(given: str | None) -> Any:
    """YAML or JSON, with or without its outer braces."""
    if not given:
        return {}
    given = re.sub(r"(?<=\d)\s*%(?=\s*[,}])", "", given)
    try:
        shares = read_document(given if given.lstrip().startswith("{") else f"{{{given}}}")
        return ReportOptions(weights=shares).weights
    except (Refusal, ValidationError):
        raise Refusal(
            f"Write the weights as in --weights '{SHARES}'. A comma parts two attributes."
        ) from None


def _check_output(options: dict[str, Any], sources: Sources) -> None:
    page, folder = options["html"], options["export"]
    read = [path.resolve() for path in vars(sources).values() if isinstance(path, Path)]
    if page == STANDARD_OUTPUT and options["json"]:
        raise Refusal("--json and --html cannot both be printed. Give --html a file name.")
    for flag, path in (("--html", page), ("--save-layout", options["save_layout"])):
        if path and path.resolve() in read:
            raise Refusal(
                f"{flag} would overwrite {path.name}, which is being analysed. Choose another name."
            )
    if folder and any(folder.resolve() in (path, path.parent) for path in read):
        raise Refusal("--export could overwrite a file that is being analysed. Choose a folder of its own.")
    if not 0 <= options["threshold"] <= 1:
        raise Refusal(f"The threshold must lie between 0 and 1, not {options['threshold']}.")


def _write(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files:
            (folder / name).write_bytes(content)
    except OSError as error:
        raise Refusal(f"{error.filename or folder} cannot be written: {error.strerror}.") from None

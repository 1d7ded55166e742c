"""What the commands `train`, `predict` and `evaluate` share."""

import time
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from classifiers.estimators.recipe import Progress, Recipe
from classifiers.estimators.registry import MODELS, setting_names
from classifiers.files.examples import add_items, read_examples, read_lexicon
from classifiers.files.reading import read_in_layout
from classifiers.files.sources import STANCE
from studies.errors import Refusal
from studies.items.files import split_named
from studies.judgments import Unclear
from studies.judgments.arguments import add_layout_arguments, as_commands, layout_from
from studies.tables import Table

QUIET_SECONDS = 60
LIST_SETTINGS = ("features", "columns", "specific")


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def settings_in(pairs: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise Refusal(f"A setting is written NAME=VALUE, such as cost=0.5, and not '{pair}'.")
        settings[name] = names(value) if name in LIST_SETTINGS else value
    return settings


def add_recipe_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="columns text, label and perhaps target; judgments; or a release")
    add("--model", metavar="NAME", help=f"one of {', '.join(MODELS)}; by default the best for the data")
    add("--label", metavar="COLUMN", help="the column to predict (default: label, or else score)")
    add("--items", type=Path, metavar="FILE", help="the items' texts and other columns, joined by item")
    add("--seed", type=int, help="for everything random (default: 0)")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting of the model")
    add = parser.add_argument_group("features").add_argument
    add("--features", type=names, metavar="SET,SET", help="feature sets (default: words,characters)")
    add("--lexicon", type=Path, action="append", default=[], metavar="FILE", help="a word list; repeatable")
    add("--reference", type=Path, metavar="FILE", help="texts to measure similarity to")
    add("--columns", type=names, metavar="COLUMN,COLUMN", help="other questions' labels, as features")
    add("--specific", type=names, metavar="COLUMN,COLUMN", help="specific stances, for multi-target")
    add = parser.add_argument_group("self-training").add_argument
    add("--unlabelled", type=Path, metavar="FILE", help="texts for the model to label and learn from")
    add("--threshold", type=float, default=Recipe.threshold, help="least confidence (default: %(default)s)")
    add("--cap", type=int, default=Recipe.cap, help="most rows per target and label (default: %(default)s)")
    add_layout_arguments(parser)


class ModelCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def tell(self, line: str) -> None:
        self.stderr.write(line, style_func=str)

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}", style_func=self.style.WARNING)

    def progress(self, verbosity: int) -> Progress:
        """Prints a line for each tenth of the work, leaving out the first, and for each minute without one."""
        told, last = 0, time.monotonic()

        def progress(done: float, step: str) -> None:
            nonlocal told, last
            due = int(done * 10) > told or time.monotonic() - last > QUIET_SECONDS
            if verbosity and done < 1 and due:
                told, last = int(done * 10), time.monotonic()
                self.tell(f"{done:4.0%} {step}")

        return progress

    def read(self, path: Path, wanted: Iterable[str] = ()) -> tuple[Table, list[dict[str, str]]]:
        table, rows = read_examples(path, wanted)
        self.warn(table.warnings)
        return table, rows

    def examples(
        self, path: Path, wanted: list[str], options: dict[str, Any], *, held_out: bool = False
    ) -> tuple[Table | None, list[dict[str, str]]]:
        """The rows to learn from, or those that are `held_out`, and the table that they stand in, if any."""
        layout, model = layout_from(options), MODELS.get(options["model"])
        gold = model is None or model.task != "disagreement"
        try:
            table, rows, reading, warnings = read_in_layout(path, layout, wanted, options["label"], gold)
        except Unclear as unclear:
            raise as_commands(unclear, self, options) from None
        if reading and options["verbosity"]:
            self.tell(" ".join(reading))
        self.warn(warnings)
        if options["items"]:
            self.warn(add_items(rows, table, options["items"]).warnings)
        tested = [split_named(row.get("split")) == "test" for row in rows]
        if all(tested) or not any(tested):
            return table, rows
        if not held_out:
            self.warn([f"No model learns from the rows whose split is 'test': {sum(tested):,}."])
        if table is not None:
            table = table.without(
                [n for n, test in zip(table.numbers, tested, strict=True) if test != held_out]
            )
        return table, [row for row, test in zip(rows, tested, strict=True) if test == held_out]

    def texts(self, path: Path, wanted: Iterable[str] = ()) -> list[dict[str, str]]:
        table, rows = self.read(path, wanted)
        if not any(row.get("text", "").strip() for row in rows):
            raise Refusal(f"{table.name} needs a column 'text' with at least one text.")
        return rows

    def recipe(self, options: dict[str, Any]) -> tuple[Recipe, list[str]]:
        """The recipe that the options spell out, and the columns that it names."""
        settings = settings_in(options["set"])
        settings |= {name: options[name] for name in (*LIST_SETTINGS, "seed") if options[name] is not None}
        for path in options["lexicon"]:
            table, lexicons = read_lexicon(path)
            self.warn(table.warnings)
            earlier = settings.get("lexicons", {})
            if not isinstance(earlier, dict) or earlier.keys() & lexicons.keys():
                raise Refusal(f"Two lexicons are named '{path.stem}'. Rename one of the files.")
            settings["lexicons"] = earlier | lexicons
        if options["reference"]:
            settings["reference"] = [row["text"] for row in self.texts(options["reference"])]
        label = options["label"]
        wanted = [*([label] if label else []), *settings.get("columns", ()), *settings.get("specific", ())]
        if options["model"] == "per-annotator":
            wanted.append(settings.get("group") or "group")
        unlabelled = self.texts(options["unlabelled"], wanted) if options["unlabelled"] else []
        model = options["model"] or ("multi-target" if "specific" in settings else None)
        return Recipe(model, settings, label, unlabelled, options["threshold"], options["cap"]), wanted


def with_specific(recipe: Recipe, rows: list[dict[str, str]]) -> Recipe:
    """A model that needs specific stances takes those of a round of spans, unless it was given others."""
    found = [name for name in (rows[0] if rows else ()) if name.startswith(STANCE)]
    if not (found and recipe.model in MODELS and "specific" in setting_names(recipe.model)):
        return recipe
    return replace(recipe, settings={"specific": found, **recipe.settings})

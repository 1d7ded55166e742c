import hashlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from classifiers.errors import refusing
from classifiers.management.base import ModelCommand, add_recipe_arguments, with_specific
from studies.tables.writing import csv_lines

LISTING = "model-labelled.csv"


class Command(ModelCommand):
    help = "Fit a bundled model to a file of examples, and save it as a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_recipe_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="where to save it")

    def handle(self, *args: Any, **options: Any) -> None:
        from classifiers.estimators.storage import check_folder, save_model
        from classifiers.estimators.training import train

        path, folder = options["file"], options["out"]
        recipe, wanted = self.recipe(options)
        table, rows = self.examples(path, wanted, options)
        recipe, digest = with_specific(recipe, rows), hashlib.sha256()
        for file in filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path]):
            digest.update(file.read_bytes())
        release = {"file": path.name, "sha256": digest.hexdigest()}
        with refusing(table):
            check_folder(folder)
            trained = train(rows, recipe, release=release, progress=self.progress(options["verbosity"]))
            save_model(trained, folder)
        about, added = trained.about, trained.model_labelled
        self.warn(about["warnings"])
        labels = ", ".join(f"{count:,} {label}" for label, count in about["labels"].items())
        self.stdout.write(
            f"Trained {about['model']} on {about['examples']:,} examples{labels and f' ({labels})'} "
            f"and saved it in {folder}."
        )
        listing = folder / LISTING
        listing.unlink(missing_ok=True)
        if added:
            listing.write_text("".join(csv_lines(list(added[0]), added)), encoding="utf-8", newline="")
            self.stdout.write(f"Self-training added {len(added):,} model-labelled rows, listed in {listing}.")

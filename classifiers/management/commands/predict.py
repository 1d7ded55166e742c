from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from classifiers.errors import refusing
from classifiers.management.base import ModelCommand
from studies.tables import column_key
from studies.tables.writing import csv_lines


class Command(ModelCommand):
    help = "Print a file's rows as CSV, with a trained model's `predicted` and `confidence` added."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="a folder that `train` wrote, or a downloaded model")
        parser.add_argument("file", type=Path, help="the rows to answer")
        parser.add_argument(
            "--probabilities", action="store_true", help="add a column probability:LABEL for each label"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from classifiers.estimators.storage import load_model
        from classifiers.estimators.training import predict, probability_columns

        with refusing():
            trained = load_model(options["folder"])
            further = probability_columns(trained) if options["probabilities"] else []
            wanted = trained.estimator.inputs() + trained.estimator.optional_inputs()
            table, rows = self.read(options["file"], wanted)
            predictions = predict(
                trained, rows, self.progress(options["verbosity"]), options["probabilities"]
            )
        self.warn(predictions.warnings)
        added = list(predictions.rows[0]) if rows else ["predicted", "confidence", *further]
        replaced = [name for name in table.columns if column_key(name) in map(column_key, added)]
        self.warn(f"The column '{name}' of {table.name} is replaced." for name in replaced)
        columns = [name for name in table.columns if name not in replaced] + added
        answered = (row | answer for row, answer in zip(table.rows(), predictions.rows, strict=True))
        for line in csv_lines(columns, answered):
            self.stdout.write(line, ending="")

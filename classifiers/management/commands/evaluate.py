import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from classifiers.display.terminal import summary
from classifiers.errors import refusing
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from classifiers.management.base import ModelCommand, add_recipe_arguments, settings_in, with_specific


class Command(ModelCommand):
    help = "Measure how well a bundled model predicts examples that it was not trained on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_recipe_arguments(parser)
        add = parser.add_argument_group("what is held out").add_mutually_exclusive_group().add_argument
        add("--folds", type=int, metavar="K", help="each of K folds (default: %(default)s)")
        add("--group", metavar="COLUMN", help="each value of this column in turn")
        add("--test", type=Path, metavar="FILE", help="a separate file, or the test split of one")
        add = parser.add_argument_group("what is reported").add_argument
        add("--cross-target", action="store_true", help="train on each target, test on the others")
        add("--ablation", action="store_true", help="leave out each feature set in turn")
        add("--learning-curve", action="store_true", help="would more labels help?")
        add("--compare", metavar="NAME", help="a second model, for a paired test and their oracle")
        add(
            "--compare-set", action="append", default=[], metavar="NAME=VALUE", help="a setting of that model"
        )
        add("--top", type=int, metavar="N", help="features and errors to list (default: %(default)s)")
        add("--json", action="store_true", help="print JSON")
        parser.set_defaults(folds=EvaluationPlan.folds, top=EvaluationPlan.top)

    def handle(self, *args: Any, **options: Any) -> None:
        from classifiers.estimators.evaluation.evaluating import evaluate

        recipe, wanted = self.recipe(options)
        rival = None
        if options["compare"] or options["compare_set"]:
            settings = {"seed": recipe.settings.get("seed", 0)} | settings_in(options["compare_set"])
            rival = Recipe(options["compare"], settings)
            wanted += [*settings.get("columns", ()), *settings.get("specific", ())]
        if options["group"]:
            wanted.append(options["group"])
        table, rows = self.examples(options["file"], wanted, options)
        recipe, rival = with_specific(recipe, rows), rival and with_specific(rival, rows)
        test = self.examples(options["test"], wanted, options, held_out=True)[1] if options["test"] else None
        asked = ("folds", "group", "cross_target", "ablation", "learning_curve", "top")
        checks = EvaluationPlan(test=test, compare=rival, **{name: options[name] for name in asked})
        with refusing(table):
            result = evaluate(rows, recipe, checks, progress=self.progress(options["verbosity"]))
        self.warn(result["warnings"])
        if options["json"]:
            self.stdout.write(json.dumps(result, indent=2, allow_nan=False))
        else:
            self.stdout.write("\n".join(summary(result)))

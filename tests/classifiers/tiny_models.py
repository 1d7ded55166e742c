"""A tiny recipe for every model, which between them use every class that can be saved."""

from classifiers.estimators import registry
from classifiers.estimators.recipe import Recipe
from tests.classifiers.made import judgment_rows, score_rows, set_rows, specific_rows, stance_rows

EVERY_FEATURE = {
    "features": ["words", "length", "stance-lexicon", "related"],
    "lexicons": {"praise": {"splendid": 1.0}},
    "reference": ["the plan is welcome"],
    "columns": ["target"],
}
SETTINGS = {
    "ngram-svm": EVERY_FEATURE,
    "multi-target": {"specific": ["safety", "parking"]},
    "factor": {"sweeps": 10, "factors": 2},
}


def tiny_recipe(name, encoder=""):
    """The rows to learn from, and the recipe."""
    task = registry.entry(name).task
    if task == "labels":
        rows = specific_rows(24) if name == "multi-target" else stance_rows(15, ("Bike lanes", "Tolls"))
    elif task == "sets":
        rows = set_rows(24)
    else:
        rows = score_rows(24) if task == "scores" else judgment_rows(6, 18)
    small = {"encoder": encoder, "epochs": 1, "units": 4}
    settings = {key: small[key] for key in registry.setting_names(name) if key in small}
    unlabelled = stance_rows(6, seed=1) if registry.estimator_class(name).needs_unlabelled else ()
    return rows, Recipe(name, settings | SETTINGS.get(name, {}), unlabelled=unlabelled, threshold=0.3)

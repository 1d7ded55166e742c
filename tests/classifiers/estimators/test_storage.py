"""Saved models outlive the code that wrote them. `stored_names.json` lists the names that format 1 uses."""

import json
from pathlib import Path

import numpy as np
import pytest

from classifiers.estimators import registry
from classifiers.estimators.estimator import Stored
from classifiers.estimators.storage import load_model, save_model
from classifiers.estimators.training import predict, train
from tests.classifiers.tiny_models import tiny_recipe

FORMAT = json.loads(Path(__file__).with_name("stored_names.json").read_text())
STRANDED = "Saved models use these names. Keep them, or raise FORMAT_VERSION and convert older models."


def weight_names(folder):
    """PyTorch names weights after attributes. Those of a pretrained encoder are its library's."""
    if not (path := folder / "weights.safetensors").exists():
        return ""
    from safetensors.numpy import load_file

    names = {name.partition(".")[2] for name in load_file(path)}
    return " ".join(sorted(name for name in names if not name.startswith("body.encoder.")))


def test_classes_declare_the_names_that_saved_models_use():
    for name in registry.MODELS:
        registry.estimator_class(name)
    declared = {name: " ".join(sorted(own.keeps)) for name, own in Stored.CLASSES.items()}
    assert declared == FORMAT["classes"], STRANDED


@pytest.mark.parametrize("name", registry.MODELS)
def test_every_model_is_saved_under_those_names_and_answers_the_same(name, tmp_path, request):
    fixture = "entailment" if name == "zero-shot" else "encoder"
    rows, recipe = tiny_recipe(name, request.getfixturevalue(fixture) if registry.entry(name).neural else "")
    save_model(trained := train(rows, recipe), tmp_path)
    with np.load(tmp_path / "weights.npz") as arrays:
        stored_as, _ = json.loads(arrays["state"].tobytes())["object"]
    assert [stored_as, weight_names(tmp_path)] == FORMAT["models"][name], STRANDED
    assert predict(load_model(tmp_path), rows) == predict(trained, rows)


def test_a_renamed_class_still_opens_and_a_renamed_attribute_is_not_saved(tmp_path):
    trained = train(*tiny_recipe("majority"))
    model = type(trained.estimator)
    name, model.__name__ = model.__name__, "Commonest"
    try:
        save_model(trained, tmp_path)
    finally:
        model.__name__ = name
    assert type(load_model(tmp_path).estimator) is model
    trained.estimator.everyone_ = vars(trained.estimator).pop("overall_")
    with pytest.raises(TypeError, match="everyone_"):
        save_model(trained, tmp_path)

"""Trained models in the data folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import ZIP_STORED

from django.conf import settings

from classifiers.estimators.errors import BadModelFolder
from classifiers.models import TrainedModel
from classifiers.training.queries import require_trained
from gold.formats.streams import file_chunks, zip_chunks
from studies.codes import new_code
from studies.errors import Conflict
from studies.models import Study

if TYPE_CHECKING:
    from classifiers.estimators.training import Trained


def place(*parts: int | str) -> Path:
    """Folders go by the study's id, then the model's, then a code for each attempt at training it."""
    return settings.DATA_DIR.joinpath("models", *map(str, parts))


def pretrained_folder() -> Path:
    """Where an operator puts encoders and word vectors."""
    return settings.DATA_DIR / "pretrained"


def save(model: TrainedModel, trained: "Trained") -> str:
    """The folder, for the model's row."""
    from classifiers.estimators.storage import save_model

    folder = f"{model.study_id}/{model.pk}/{new_code()}"
    save_model(trained, place(folder))
    return folder


def remove(*parts: int | str) -> None:
    if (folder := place(*parts)).exists():
        shutil.rmtree(folder)


def remove_study_models(study: Study, **signal: Any) -> None:
    remove(study.pk)


def load(model: TrainedModel) -> "Trained":
    with _loading(model):
        return _load(model.folder)


def settings_of(model: TrainedModel) -> dict[str, Any]:
    """All of them, with the lexicons that it was trained with."""
    from classifiers.estimators.storage import load_about

    with _loading(model):
        return load_about(place(model.folder))["settings"]


@contextmanager
def _loading(model: TrainedModel) -> Iterator[None]:
    require_trained(model)
    try:
        yield
    except BadModelFolder as error:
        raise Conflict(f"{model} cannot be loaded. {error}") from None


@lru_cache(maxsize=2)
def _load(folder: str) -> "Trained":
    from classifiers.estimators.storage import load_model

    return load_model(place(folder))


def packed(model: TrainedModel) -> Iterator[bytes]:
    """The model's folder as a ZIP file, which `standpoint predict` reads as it is."""
    require_trained(model)
    if not (files := sorted(place(model.folder).glob("*"))):
        raise Conflict(f"The files of {model} are missing from the data folder. Train it again.")
    return zip_chunks(((file.name, file_chunks(file)) for file in files), ZIP_STORED)

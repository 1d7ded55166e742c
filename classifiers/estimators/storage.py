"""A trained model as a folder: `model.json` describes it, and `weights.npz` holds plain arrays.
A neural model adds `weights.safetensors`.

Loading builds only this package's `Stored` classes from JSON and arrays. Nothing is unpickled.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from classifiers.estimators import registry
from classifiers.estimators.errors import BadModelFolder
from classifiers.estimators.estimator import NetworkWeights, Stored
from classifiers.estimators.neural import extra
from classifiers.estimators.training import Trained

# Raise this, and convert older folders in `load_model`, when a `Stored` class or a feature changes meaning.
FORMAT_VERSION = 1
KIND = "standpoint-model"
ABOUT, WEIGHTS, TENSORS = "model.json", "weights.npz", "weights.safetensors"
NETWORK = "network"


def check_folder(folder: Path) -> None:
    """Refuse a place where saving would overwrite something other than a model."""
    try:
        if folder.exists() and not folder.is_dir():
            raise BadModelFolder(f"{folder} is a file. A model is saved as a folder.")
        if (folder / ABOUT).exists():
            _read_about(folder)
    except OSError as error:
        raise BadModelFolder(f"The model cannot be saved in {folder}: {error.strerror}.") from None


def save_model(trained: Trained, folder: Path) -> None:
    check_folder(folder)
    arrays: dict[str, Any] = {}
    state = json.dumps(_encode(trained.estimator, arrays)).encode()
    tensors = {name: arrays.pop(name) for name in list(arrays) if name.startswith(NETWORK)}
    weights = io.BytesIO()
    np.savez_compressed(weights, allow_pickle=False, state=np.frombuffer(state, np.uint8), **arrays)
    about = {
        "kind": KIND,
        "format_version": FORMAT_VERSION,
        **trained.about,
        "weights_sha256": _checksum(weights.getvalue()),
    }
    contents = {WEIGHTS: weights.getvalue()}
    if tensors:
        from safetensors.numpy import save

        contents[TENSORS] = save(tensors)
        about["tensors_sha256"] = _checksum(contents[TENSORS])
    contents[ABOUT] = (json.dumps(about, indent=2) + "\n").encode()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # All files are complete before any replaces an earlier model's.
        for name, content in contents.items():
            (folder / f"{name}.part").write_bytes(content)
        for name in contents:
            (folder / f"{name}.part").replace(folder / name)
        if not tensors:
            (folder / TENSORS).unlink(missing_ok=True)
    except OSError as error:
        raise BadModelFolder(f"The model cannot be saved in {folder}: {error.strerror}.") from None


def load_about(folder: Path) -> dict[str, Any]:
    """What `Trained.about` holds, without the weights."""
    with _reading(folder):
        about = _read_about(folder)
    if about.get("format_version") != FORMAT_VERSION:
        raise BadModelFolder(
            f"The model in {folder} has format {about.get('format_version')}, and this Standpoint reads format "
            f"{FORMAT_VERSION}. Upgrade Standpoint, or train the model again."
        )
    return about


def load_model(folder: Path) -> Trained:
    """From a folder, or from a ZIP file of its contents."""
    about = load_about(folder)
    name = str(about.get("model"))
    damaged = BadModelFolder(f"The model in {folder} is damaged. Copy it afresh, or train it again.")
    if not isinstance(about.get("settings", {}), dict):
        raise damaged
    if registry.needs_extra(about) and not extra.installed():
        raise BadModelFolder(f"The model in {folder} is a {name}, which {extra.MISSING}")
    with _reading(folder):
        weights = _read(folder, WEIGHTS)
        tensors = _read(folder, TENSORS) if "tensors_sha256" in about else None
    if _checksum(weights) != about.get("weights_sha256"):
        raise damaged
    networks = {}
    if tensors is not None:
        from safetensors.numpy import load

        if _checksum(tensors) != about["tensors_sha256"]:
            raise damaged
        networks = load(tensors)
    model = registry.estimator_class(name)
    try:
        with np.load(io.BytesIO(weights), allow_pickle=False) as arrays:
            estimator = _decode(json.loads(arrays["state"].tobytes()), {**arrays, **networks})
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile):
        raise damaged from None
    if type(estimator) is not model:
        raise damaged
    return Trained(estimator, about)


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadModelFolder(
            f"{folder} holds no trained model: {Path(error.filename).name} cannot be read ({error.strerror})."
        ) from None


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read(folder: Path, name: str) -> bytes:
    if not folder.is_file():
        return (folder / name).read_bytes()
    try:
        with zipfile.ZipFile(folder) as archive:
            return archive.read(name)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError, OSError, ValueError):
        raise BadModelFolder(f"{folder} is neither a model's folder nor an intact ZIP file of one.") from None


def _read_about(folder: Path) -> dict[str, Any]:
    content = _read(folder, ABOUT)
    try:
        about = json.loads(content)
    except ValueError:
        about = None
    if not isinstance(about, dict) or about.get("kind") != KIND:
        raise BadModelFolder(f"{folder / ABOUT} is damaged, or does not describe a Standpoint model.")
    return about


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, Stored):
        if not value.stored_as or vars(value).keys() - value.keeps:
            raise TypeError(f"{type(value)} must declare `stored_as`, and that it `keeps` {[*vars(value)]}.")
        return {"object": [value.stored_as, _encode(vars(value), arrays)]}
    if isinstance(value, NetworkWeights):
        prefix = f"{NETWORK}{len(arrays)}."
        arrays |= {
            prefix + name: np.require(tensor, requirements="C") for name, tensor in value.tensors.items()
        }
        return {"weights": prefix}
    if isinstance(value, np.ndarray):
        name = f"array{len(arrays)}"
        arrays[name] = value
        return {"array": name}
    if sparse.issparse(value):
        return {"sparse": _encode([value.data, value.indices, value.indptr, value.shape], arrays)}
    if isinstance(value, dict):
        return {"dict": {key: _encode(part, arrays) for key, part in value.items()}}
    if isinstance(value, list | tuple):
        return [part if isinstance(part, str) else _encode(part, arrays) for part in value]
    return value


def _decode(value: Any, arrays: Any) -> Any:
    match value:
        case list():
            return [part if isinstance(part, str) else _decode(part, arrays) for part in value]
        case {"object": [name, attributes]}:
            stored: Stored = object.__new__(Stored.CLASSES[name])
            vars(stored).update(_decode(attributes, arrays))
            return stored
        case {"weights": prefix}:
            return NetworkWeights(
                {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
            )
        case {"array": name}:
            return arrays[name]
        case {"sparse": parts}:
            *contents, shape = _decode(parts, arrays)
            matrix = sparse.csr_matrix(tuple(contents), shape=tuple(shape))
            matrix.check_format()
            return matrix
        case {"dict": dict(parts)}:
            return {key: _decode(part, arrays) for key, part in parts.items()}
    return value

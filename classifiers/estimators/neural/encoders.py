"""Choosing a pretrained encoder, and finding its files in a folder or on the Hugging Face hub."""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import Field

from classifiers.estimators.errors import BadSetting
from classifiers.estimators.features.cues import words_of

ENTAILMENT = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
SMALL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
SMALL_FILES = ["*.json", "*.txt", "*.model"]
WEIGHT_FILES = ["model*.safetensors", "pytorch_model*.bin"]
HUB_SECONDS = 20
# Frequent in English and rare in its neighbours, unlike "in", "is" or "a".
ENGLISH = {"the", "and", "that", "you", "with", "this", "are", "not", "be", "have", "should", "it", "they"}
LEAST_SHARE = 0.04
SAMPLE = 2000


EncoderName = Annotated[
    str, Field(min_length=1, max_length=500, description="A name on the Hugging Face hub, or a folder.")
]
OptionalEncoder = Annotated[
    str,
    Field(max_length=500, description="A name on the hub, or a folder. By default one that suits the data."),
]
EncoderOrNone = Annotated[
    str,
    Field(
        max_length=500,
        description="A name on the hub, a folder, or none for n-grams alone. By default one that suits the data, "
        "if the neural models are installed.",
    ),
]


class NoEncoder(BadSetting):
    """The encoder cannot be found, downloaded or read."""


def lasting_name(encoder: str) -> str:
    """A name that finds the encoder from any working directory."""
    return str(Path(encoder).absolute()) if _holds_encoder(Path(encoder)) else encoder


def locate(encoder: str) -> Path:
    """The encoder's folder. The hub is asked only for one that has not been downloaded yet."""
    if _holds_encoder(Path(encoder)):
        return Path(encoder)
    if not HUB_NAME.fullmatch(encoder):
        raise NoEncoder(
            f"The encoder '{encoder}' is neither a name on the Hugging Face hub, such as {SMALL}, "
            "nor a folder with config.json and model.safetensors."
        )
    return _downloaded(encoder) or _download(encoder)


def fingerprint(encoder: str) -> str:
    """Equal for encoders whose files are equal, wherever they lie."""
    folder = locate(encoder)
    files = sorted(file for pattern in SMALL_FILES + WEIGHT_FILES for file in folder.glob(pattern))
    telling = [file for file in files if file.match("config.json") or not file.match("*.json")]
    return _digest(tuple((file, file.stat().st_mtime_ns) for file in telling))


def require_same(encoder: str, trained_with: str) -> None:
    if fingerprint(encoder) != trained_with:
        raise NoEncoder(
            f"The encoder '{encoder}' has changed since the model was trained with it. "
            "Put the earlier one back, or train the model again."
        )


@lru_cache(maxsize=16)
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    digest = hashlib.sha256()
    for file, _ in files:
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:32]


def _holds_encoder(folder: Path) -> bool:
    try:
        return (folder / "config.json").is_file() and any(any(folder.glob(name)) for name in WEIGHT_FILES)
    except OSError:
        return False


def _downloaded(encoder: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(encoder, "config.json")
    except ValueError:
        return None
    return Path(config).parent if isinstance(config, str) and _holds_encoder(Path(config).parent) else None


def _download(encoder: str) -> Path:
    from huggingface_hub import repo_info, snapshot_download
    from huggingface_hub.errors import HTTPError

    try:
        # The download itself would wait for ever on a hub that never replies.
        repo_info(encoder, timeout=HUB_SECONDS)
        # The weights come last, so a folder that has them is complete.
        for patterns in (SMALL_FILES, *([name] for name in WEIGHT_FILES)):
            folder = snapshot_download(
                encoder, allow_patterns=patterns, ignore_patterns="*/*", etag_timeout=HUB_SECONDS
            )
            if _holds_encoder(Path(folder)):
                return Path(folder)
    except (OSError, ValueError, HTTPError) as error:
        raise NoEncoder(
            f"The encoder '{encoder}' could not be downloaded from the Hugging Face hub "
            f"({type(error).__name__}). Check its name and the connection, name a folder in the setting "
            "'encoder', or choose a model that needs no download, such as ngram-svm."
        ) from None
    raise NoEncoder(f"'{encoder}' on the Hugging Face hub has no config.json with PyTorch weights.")


def sentence_encoder_for(texts: Sequence[str]) -> str:
    words = [word for text in texts[:: 1 + len(texts) // SAMPLE] for word in words_of(text)]
    return SMALL if sum(word in ENGLISH for word in words) > LEAST_SHARE * len(words) else MULTILINGUAL

"""What a frozen encoder makes of texts, alone or with a hypothesis. Each is read once, and then cached."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from classifiers.estimators.neural import cache, encoders
from classifiers.estimators.neural.cache import Passage
from classifiers.estimators.recipe import Progress, Rows, silent

VIEWS = 6
LEAST_COSINE = 0.85
TARGET = "{target}"
IN_FAVOR = "The author is in favor of this: {target}."
AGAINST = "The author is against this: {target}."

Hypothesis = Annotated[
    str, Field(min_length=1, max_length=500, description="For an entailment model. {target} is filled in.")
]


@dataclass(frozen=True)
class Readings:
    """`states` is passages × views × width. The views are the first token, the mean of the text's tokens and
    the mean of the second text's (or else of all): in the last layer, then at three quarters of the depth.

    `entailment` is the log odds that the second text follows from the first, and 0 for other encoders.
    """

    states: np.ndarray
    entailment: np.ndarray


def entailment_label(encoder: str) -> int | None:
    """The output that means entailment, if the encoder has one."""
    try:
        labels = json.loads((encoders.locate(encoder) / "config.json").read_bytes()).get("id2label", {})
        return next((int(key) for key, name in labels.items() if name.lower().startswith("entail")), None)
    except (OSError, ValueError, AttributeError):
        raise encoders.NoEncoder(f"The config.json of the encoder '{encoder}' cannot be read.") from None


def read(encoder: str, passages: Sequence[Passage], progress: Progress = silent) -> Readings:
    fingerprint, distinct = encoders.fingerprint(encoder), list(dict.fromkeys(passages))
    known = cache.look_up(fingerprint, distinct)
    if new := [passage for passage in distinct if passage not in known]:
        from classifiers.estimators.neural.backend.reading import read_batches

        done = 0
        progress(0, "Loading the encoder")
        for batch in read_batches(encoder, entailment_label(encoder), new):
            packed = {passage: vector.astype("<f2").tobytes() for passage, vector in batch.items()}
            cache.keep(fingerprint, packed)
            known |= packed
            done += len(batch)
            progress(done / len(new), f"Reading texts: {done:,} of {len(new):,}")
    vectors = np.array([np.frombuffer(known[passage], "<f2") for passage in passages])
    return Readings(vectors[:, 1:].reshape(len(passages), VIEWS, -1), vectors[:, 0].astype(float))


def sentence_vectors(texts: Sequence[str], encoder: str, progress: Progress = silent) -> np.ndarray:
    """A vector of length 1 for each of one or more texts. The product of two is their cosine similarity."""
    means = read(encoder, [(text, "") for text in texts], progress).states[:, 2].astype(np.float32)
    return means / np.linalg.norm(means, axis=1, keepdims=True).clip(min=1e-9)


def paraphrase_pairs(vectors: np.ndarray, least: float = LEAST_COSINE) -> list[tuple[int, int]]:
    """The place of each text that repeats an earlier one, and that one's.

    A text is compared only with those that repeat none, so that no chain of small steps joins unlike texts.
    """
    firsts, places, pairs = np.empty_like(vectors), list[int](), []
    for place, vector in enumerate(vectors):
        cosines = firsts[: len(places)] @ vector
        if places and cosines.max() >= least:
            pairs.append((place, places[cosines.argmax()]))
        else:
            firsts[len(places)] = vector
            places.append(place)
    return pairs


def passages(rows: Rows, hypothesis: str) -> list[Passage]:
    """A text is read alone where the hypothesis needs a target and the row has none."""
    targets = (row.get("target", "").strip() for row in rows)
    return [
        (row["text"], hypothesis.replace(TARGET, target) if target or TARGET not in hypothesis else "")
        for row, target in zip(rows, targets, strict=True)
    ]

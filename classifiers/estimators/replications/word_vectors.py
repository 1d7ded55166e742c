"""Reading word vectors in the text format of GloVe, word2vec and fastText."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from classifiers.estimators.errors import BadSetting
from classifiers.estimators.features.cues import normal
from classifiers.estimators.rows import number_in

MOST_FREQUENT = 100_000
LONGEST_LINE = 100_000
LARGEST = 6e4


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, np.ndarray]:
    """The file's first words, which are its most frequent, and the `wanted` ones; all in lower case."""
    vectors: dict[str, np.ndarray] = {}
    width = 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
                cells = line.rstrip().replace("\t", " ").split(" ")
                if cells == [""] or (number == 1 and len(cells) == 2 and all(map(str.isdecimal, cells))):
                    continue
                width = width or max(len(cells) - 1, 2)
                word = normal(cells[0])
                # A few of GloVe's entries are phrases, which no token can be.
                if len(cells) > width + 1 and number_in(cells[-width - 1]) is None:
                    continue
                if word not in vectors and (number <= MOST_FREQUENT or word in wanted):
                    vectors[word] = _vector(cells, width, f"{path.name}, line {number:,}")
    except UnicodeDecodeError:
        raise BadSetting(
            f"The word vectors in {path.name} are not UTF-8 text. Unpack or convert them."
        ) from None
    except OSError as error:
        raise BadSetting(f"The word vectors {path} cannot be read: {error.strerror}.") from None
    if not vectors.keys() & wanted:
        raise BadSetting(f"{path.name} has no vector for any word of the training texts.")
    return vectors


def _vector(cells: list[str], width: int, where: str) -> np.ndarray:
    fault = BadSetting(f"{where}: expected a word and {width} numbers, with a space between each.")
    try:
        vector = np.array(cells[-width:], dtype=float)
    except ValueError:
        raise fault from None
    if len(cells) != width + 1 or not (abs(vector) < LARGEST).all():
        raise fault
    return vector.astype(np.float32)

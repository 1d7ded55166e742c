"""Made-up corpora with a known signal, for the claims about classifiers. No bundled model assumes their shape."""

from collections.abc import Sequence

import numpy as np

Rows = list[dict[str, str]]

LABELS = np.array(["favor", "against", "none"])
WORDS = 400
_letters = np.random.default_rng(0).choice(list("abdefgiklmnoprstu"), (WORDS, 5))
VOCABULARY = np.array(["".join(word) for word in _letters])
ZIPF = 1 / np.arange(3, WORDS + 3) / (1 / np.arange(3, WORDS + 3)).sum()


def _texts(rng: np.random.Generator, codes: np.ndarray, signal: float, cues: int) -> list[str]:
    """Eight words each. With the chance `signal` a word is one of the code's own rare `cues`."""
    words = rng.choice(WORDS, (len(codes), 8), p=ZIPF)
    own = (WORDS - 1 - codes[:, None] * cues - rng.integers(cues, size=words.shape)) % WORDS
    return [" ".join(text) for text in VOCABULARY[np.where(rng.random(words.shape) < signal, own, words)]]


def labelled(
    rng: np.random.Generator,
    count: int,
    signal: float = 0,
    shares: Sequence[float] = (0.5, 0.3, 0.2),
    cues: int = 12,
    mistakes: float = 0.1,
) -> Rows:
    """Some labels are `mistakes`. The columns `a` and `b` are two more coders' guesses, who are equally good."""
    codes = rng.choice(len(shares), count, p=shares)

    def blurred(chance: float) -> list[str]:
        return LABELS[
            np.where(rng.random(count) < chance, rng.choice(len(shares), count, p=shares), codes)
        ].tolist()

    columns = zip(
        _texts(rng, codes, signal, cues), blurred(mistakes), blurred(0.5), blurred(0.5), strict=True
    )
    return [dict(zip(("text", "label", "a", "b"), row, strict=True)) for row in columns]


def flourish(rng: np.random.Generator) -> str:
    """Something for the features of length, shape and punctuation to see, which means nothing."""
    return " ".join(rng.choice(["!", "?!", "...", "WELL", "Hm", "#so", ":)", "42"], rng.integers(5)))


def in_parts(rng: np.random.Generator, column: str, parts: int, each: int) -> Rows:
    """Every part has its own words and its own shares of the labels. Within one, the labels are random."""
    rows = []
    for part in range(parts):
        labels = rng.choice(LABELS, each, p=rng.dirichlet([1.5] * 3))
        texts = _texts(rng, np.full(each, rng.integers(3)), 0.3, 12)
        rows += [
            {"text": text, "label": str(label), column: str(part)}
            for text, label in zip(texts, labels, strict=True)
        ]
    return rows


def scored(rng: np.random.Generator, count: int, signal: float = 0) -> Rows:
    """Skewed scores with outliers."""
    codes = rng.integers(3, size=count)
    scores = codes + rng.exponential(0.8, count)
    texts = _texts(rng, codes, signal, 12)
    return [{"text": text, "score": f"{score:.3f}"} for text, score in zip(texts, scores, strict=True)]


def disputed(rng: np.random.Generator, count: int, signal: float = 0) -> Rows:
    """Four of twelve people judge each text. Most say no, some far more often, and a third read it the other way."""
    codes, leanings = rng.integers(2, size=count), np.linspace(-2.5, 0.5, 12)
    return [
        {
            "item": str(item),
            "text": text,
            "annotator": str(who),
            "label": "yes" if odds > rng.logistic() else "no",
        }
        for item, text in enumerate(_texts(rng, codes, signal, 12))
        for appeal in [rng.normal()]
        for who in rng.permutation(12)[:4]
        for odds in [leanings[who] + appeal + (3 * codes[item] - 1.5) * (1 if who % 3 else -1)]
    ]


def judged(rng: np.random.Generator, heeding: float = 0, agreeing: float = 0.5) -> Rows:
    """Each of 30 people judges half of 40 items, and agrees with those that lie near their own place.

    `heeding` is how often they answer by that, and not at random.
    """
    near = abs(rng.uniform(-1, 1, (30, 1)) - rng.uniform(-1.5, 1.5, 40)) < 0.8
    agrees = np.where(rng.random(near.shape) < heeding, near, rng.random(near.shape) < agreeing)
    return [
        {"annotator": f"p{who}", "item": f"i{item}", "label": "agree" if agrees[who, item] else "disagree"}
        for who, item in np.argwhere(rng.random(near.shape) < 0.5)
    ]

"""Made-up texts, and copies that are only just near-duplicates, for measuring the search for them."""

from itertools import accumulate
from random import Random

from rapidfuzz.distance import Levenshtein


def _vocabulary(letters, sizes, count):
    rng = Random(0)
    often = [1 / (rank + 2) for rank in range(len(letters))]
    return ["".join(rng.choices(letters, often, k=rng.choice(sizes))) for _ in range(count)]


WORDS = _vocabulary("etaoinshrdlcumwfgypbvkjxqz", range(2, 10), 20_000)
HAN = [chr(0x4E00 + n) for n in range(3000)]
CHINESE = _vocabulary(HAN, (1, 2, 2, 3), 20_000)
JAPANESE = _vocabulary([chr(0x3042 + n) for n in range(70)] + HAN[:1500], range(1, 5), 20_000)
ZIPF = list(accumulate(1 / (rank + 3) for rank in range(20_000)))


def prose(rng, length, words=WORDS, space=" "):
    text = ""
    while len(text) < length:
        text += space.join(rng.choices(words, cum_weights=ZIPF[: len(words)], k=length // 5 + 1)) + space
    return text[:length]


TEMPLATE = prose(Random(1), 100)
STYLES = {
    "a few words": lambda rng: prose(rng, rng.randint(7, 30)),
    "posts": lambda rng: prose(rng, rng.randint(40, 280)),
    "posts from 30 words": lambda rng: prose(rng, rng.randint(80, 200), WORDS[:30]),
    "posts from one template": lambda rng: TEMPLATE[:50] + prose(rng, 60) + TEMPLATE[50:],
    "Chinese": lambda rng: prose(rng, rng.randint(10, 140), CHINESE, ""),
    "Japanese": lambda rng: prose(rng, rng.randint(10, 140), JAPANESE, ""),
    "long texts": lambda rng: prose(rng, 4700),
    "long texts from 30 words": lambda rng: prose(rng, 4700, WORDS[:30]),
}


def _at(places, rng, text):
    letters = list(text)
    for place in places:
        new = rng.choice(text)
        letters[place] = rng.choice([new, "", letters[place] + new])
    return "".join(letters)


def scattered(rng, text, count):
    return _at(rng.sample(range(len(text)), count), rng, text)


def evenly_spaced(rng, text, count):
    return _at([int((n + 0.5) * len(text) / count) for n in range(count)], rng, text)


def in_a_block(rng, text, count):
    place, new = (
        rng.choice([0, len(text) - count, rng.randint(0, len(text) - count)]),
        rng.choices(text, k=count),
    )
    cut, added = rng.choice([(count, []), (0, new), (count, new)])
    return text[:place] + "".join(added) + text[place + cut :]


def mixed(rng, text, count):
    return in_a_block(rng, scattered(rng, text, count // 2), count - count // 2)


EDITS = (scattered, evenly_spaced, in_a_block, mixed)


def is_similar(one, other, threshold):
    return Levenshtein.normalized_similarity(one, other) >= threshold - 1e-12


def barely_similar(rng, text, edit, threshold):
    """A copy that reaches the threshold, and would not if `edit` were asked for one edit more."""
    seed, copy = rng.random(), text
    low, high = 0, len(text) // 2 + 1
    while high - low > 1:
        middle = (low + high) // 2
        if is_similar(text, edited := edit(Random(seed), text, middle), threshold):
            low, copy = middle, edited
        else:
            high = middle
    return copy


def planted(rng, texts, count, threshold):
    """Pairs of a text's place and its copy, made by each kind of edit in turn."""
    places = rng.sample(range(len(texts)), count)
    copies = (barely_similar(rng, texts[at], EDITS[n % len(EDITS)], threshold) for n, at in enumerate(places))
    return list(zip(places, copies, strict=True))

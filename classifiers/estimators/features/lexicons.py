"""The user's word lists."""

from collections import Counter, defaultdict

from classifiers.estimators.features.cues import ngrams, words_of

# By category, each word or phrase with its weight.
Lexicons = dict[str, dict[str, float]]


def lexicon_hits(lexicons: Lexicons, texts: list[str]) -> list[dict[str, float]]:
    """Per text and category, the summed weights of the entries that occur as whole words."""
    entries: dict[str, dict[str, float]] = defaultdict(dict)
    for category, weights in lexicons.items():
        for phrase, weight in weights.items():
            entries[" ".join(words_of(phrase))][category] = weight
    longest = max((phrase.count(" ") + 1 for phrase in entries), default=0)
    hits = []
    for text in texts:
        found: Counter[str] = Counter()
        for phrase in ngrams(words_of(text), 1, longest):
            found.update(entries.get(phrase, {}))
        hits.append({category: float(found[category]) for category in lexicons})
    return hits

"""What can be read off one row without training: its terms, counts of cues, and hits in the user's lexicons."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from classifiers.estimators.recipe import Row

TOKEN = re.compile(r"[#@]?\w+(?:'\w+)?|[^\w\s]")
WORD = re.compile(r"\w+(?:'\w+)?")
SENTENCE_END = re.compile(r"[.!?。！？]+(?:\s|$)")
MARKS = {
    "exclamation marks": re.compile("[!！]"),
    "question marks": re.compile("[?？]"),
    "repeated marks": re.compile("[!?]{2,}"),
    "ellipses": re.compile(r"\.{3,}|…"),
    "quotation marks": re.compile('["“”„«»]'),
    "happy emoticons": re.compile(r"[:;=]-?[)\]DP](?!\w)|<3(?!\d)|[😀-😎🙂👍❤]"),
    "sad emoticons": re.compile(r"[:=]'?-?[(\[](?!\w)|[😞-😭🙁👎]"),
    "emoji": re.compile("[\U0001f300-\U0001faff\u2600-\u27bf]"),
    "hashtags": re.compile(r"#\w"),
    "mentions": re.compile(r"(?<!\w)@\w"),
    "links": re.compile("https?://"),
}
# English and German. Other languages' cues can be given as a lexicon.
CUES = {
    "negations": re.compile(
        r"no|not|never|none|nobody|nothing|nowhere|neither|nor|without|cannot|\w+n't"
        r"|nicht|nichts|nie|niemals|niemand|nirgends|weder|ohne|nein|kein(e[mnrs]?)?"
    ),
    "modal verbs": re.compile(
        r"can|cannot|can't|may|shall|ought|(could|might|must|should|would)(n't)?"
        r"|kann|können|könnten?|muss|müssen|müssten?|soll(t?en?)?|darf|dürfen|dürften?|würden?"
    ),
    "conditions": re.compile("if|unless|whether|wenn|falls|sofern"),
}
# By category, each word or phrase with its weight.
Lexicons = dict[str, dict[str, float]]


def normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").lower().split())


def words_of(text: str) -> list[str]:
    return WORD.findall(normal(text))


def ngrams(tokens: Sequence[str], shortest: int, longest: int) -> list[str]:
    return [
        " ".join(tokens[start : start + size])
        for size in range(shortest, longest + 1)
        for start in range(len(tokens) - size + 1)
    ]


def unigrams(row: Row) -> list[str]:
    return words_of(row["text"])


def word_ngrams(row: Row) -> list[str]:
    return ngrams(TOKEN.findall(normal(row["text"])), 1, 3)


def word_bigrams(row: Row) -> list[str]:
    return ngrams(TOKEN.findall(normal(row["text"])), 2, 2)


def character_ngrams(row: Row) -> list[str]:
    text = normal(row["text"])
    return [text[start : start + size] for size in range(2, 6) for start in range(len(text) - size + 1)]


def thread_ngrams(row: Row) -> list[str]:
    return ngrams(words_of(row.get("thread", "")), 1, 2)


def shapes(row: Row) -> list[str]:
    """`#ProLife` has the shape `#XxXx`, and `NEVER` the shape `X`."""

    def shape_of(sign: str) -> str:
        return "X" if sign.isupper() else "x" if sign.isalpha() else "0" if sign.isdigit() else sign

    tokens = TOKEN.findall(row["text"])
    return ngrams(["".join(shape for shape, _ in groupby(token, shape_of)) for token in tokens], 1, 2)


def length(row: Row) -> dict[str, float]:
    words = words_of(row["text"])
    return {
        "words": math.log1p(len(words)),
        "word length": sum(map(len, words)) / max(len(words), 1),
        "sentences": math.log1p(sum(bool(part.strip()) for part in SENTENCE_END.split(row["text"]))),
    }


def punctuation(row: Row) -> dict[str, float]:
    return {name: math.log1p(len(mark.findall(row["text"]))) for name, mark in MARKS.items()}


def negation(row: Row) -> dict[str, float]:
    words = words_of(row["text"])
    found = Counter(name for name, cue in CUES.items() for word in words if cue.fullmatch(word))
    return {name: math.log1p(found[name]) for name in CUES}


def target_mention(row: Row) -> dict[str, float]:
    """The target's longer words are looked for inside others too, as in `#StopHillary`."""
    text, words = normal(row["text"]), words_of(row.get("target", ""))
    own = set(words_of(text))
    telling = [word for word in words if len(word) > 3] or words
    found = [word in (text if len(word) > 3 else own) for word in telling]
    return {"mentioned": float(any(found)), "mentioned in full": float(any(found) and all(found))}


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

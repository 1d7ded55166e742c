"""Suggesting specific targets: what a corpus talks about most, and what goes with each stance."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pydantic import BaseModel, Field
from stop_words import get_stop_words

from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.models import Round, Study
from studies.observations import observations
from studies.preparation.texts import LETTER, LINK, LINK_MARK, UNSPACED, USER, folded

LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "cs", "pl", "ru", "ar", "hi", "zh", "ja")
MOST_TEXTS = 20_000
READ_LENGTH = 2000
FEWEST_TEXTS = 2
HAN, HIRAGANA, KATAKANA = "[\u3400-\u9fff]", "[\u3040-\u309f]", "[\u30a1-\u30fa\u30fc]"
SPACED = rf"(?:(?!{HAN}|{HIRAGANA}|{KATAKANA}){LETTER})+"
# Japanese words mostly end where the script changes.
TOKEN = re.compile(rf"{HAN}+|{HIRAGANA}+|{KATAKANA}+|{SPACED}(?:['-]{SPACED})*|[^\w\s#]")
LONGEST_HAN_WORD = 4
NOISE = re.compile(rf"{LINK.pattern}|{USER.pattern}|{re.escape(LINK_MARK)}|&\w+;|\brt\b")


class Term(BaseModel):
    term: str
    texts: int = Field(description="How many texts have it.")


class Association(Term):
    together: int = Field(description="How many of those have this stance.")
    dice: float


class Suggestions(BaseModel):
    texts: int = Field(description="How many texts were read.")
    labelled: int = Field(description="How many of them have a stance.")
    language: str = Field(description="Whose function words were left out.")
    frequent: list[Term]
    by_stance: dict[str, list[Association]]


def suggest_targets(
    study: Study, round: str = "", column: str = "", target: str = "", most: int = 20
) -> Suggestions:
    """From the study's items, or those with one `target`. Stances come from a `round` or an item `column`."""
    if round and column:
        raise Refusal("Take the stances from a round or from a column, not from both.")
    if column and column not in study.item_columns:
        raise Refusal(f"No item has the column “{column}”. {suggestion(column, study.item_columns)}")
    majority = _majority_labels(study, round) if round else {}
    items = study.items.filter(target=target) if target else study.items
    rows = list(items.values_list("key", "text", "columns")[:MOST_TEXTS])
    stances = [
        majority.get(key, "") if round else columns.get(column, "").strip() for key, _, columns in rows
    ]
    return rank_terms([text for _, text, _ in rows], stances, most)


def rank_terms(texts: Sequence[str], stances: Sequence[str], most: int = 20) -> Suggestions:
    """Words and pairs of words, each counted once per text. A blank stance is unknown.

    Dice(term, stance) = 2 × texts with both / (texts with the term + texts with the stance), among labelled texts.
    """
    tokens = [list(_tokens(text)) for text in texts]
    language = _language(Counter(token for text in tokens for token in text))
    stop_words = set(map(folded, get_stop_words(language)))
    everywhere, labelled, sizes = Counter[str](), Counter[str](), Counter(filter(None, stances))
    if len(sizes) > 20:
        raise Refusal(
            f"There are {len(sizes):,} different stances. Choose a column or round with 20 at most."
        )
    together = defaultdict[str, Counter[str]](Counter)
    for words, stance in zip(tokens, stances, strict=True):
        terms = set(_terms(words, stop_words))
        everywhere.update(terms)
        if stance:
            labelled.update(terms)
            together[stance].update(terms)

    def associations(stance: str) -> list[Association]:
        # A term that is as common under the other stances has a high Dice coefficient for no reason.
        dice = {
            term: 2 * count / (labelled[term] + sizes[stance])
            for term, count in together[stance].items()
            if count >= FEWEST_TEXTS and count * sizes.total() > labelled[term] * sizes[stance]
        }
        return [
            Association(term=term, texts=labelled[term], together=together[stance][term], dice=dice[term])
            for term in sorted(dice, key=lambda term: (-dice[term], term))[:most]
        ]

    common = [term for term, count in everywhere.items() if count >= FEWEST_TEXTS]
    common.sort(key=lambda term: (-everywhere[term], term))
    return Suggestions(
        texts=len(texts),
        labelled=sizes.total(),
        language=language,
        frequent=[Term(term=term, texts=everywhere[term]) for term in common[:most]],
        by_stance={stance: associations(stance) for stance, _ in sizes.most_common()},
    )


def labelled_rounds(study: Study) -> list[Round]:
    """The rounds whose main question gives each item a label."""
    rounds = study.rounds.exclude(opened=None)
    return [one for one in rounds if one.variables[0].shape.traits.is_label]


def _majority_labels(study: Study, slug: str) -> dict[str, str]:
    """An item whose votes are tied has none."""
    rounds = {round.slug: round for round in labelled_rounds(study)}
    if slug not in rounds:
        raise Refusal(f"The study has no round “{slug}” with labels. {suggestion(slug, rounds)}")
    main = rounds[slug].variables[0].key
    votes = defaultdict[str, Counter[str]](Counter)
    for row in observations(rounds[slug]):
        if row.question == main:
            votes[row.item][row.value] += 1
    leaders = {item: counts.most_common(2) for item, counts in votes.items()}
    return {item: top[0][0] for item, top in leaders.items() if len(top) == 1 or top[0][1] > top[1][1]}


def _tokens(text: str) -> Iterator[str]:
    for token in TOKEN.findall(NOISE.sub(".", folded(text[:READ_LENGTH]).replace("’", "'"))):
        if len(token) > LONGEST_HAN_WORD and re.match(HAN, token):
            # Nothing shows where a Chinese word ends, and most have two characters.
            yield from map("".join, pairwise(token))
        else:
            yield token


def _language(counts: Counter[str]) -> str:
    for token in [token for token in counts if token[1:] and re.match(HAN, token)]:
        counts[token[0]] += counts[token]

    def hits(code: str) -> int:
        return sum(counts[word] for word in set(get_stop_words(code)) if word[1:] or UNSPACED.match(word))

    return max(LANGUAGES, key=hits)


def _terms(tokens: list[str], stop_words: set[str]) -> Iterator[str]:
    words = [token.removesuffix("'s") for token in tokens]
    words = [word if len(word) > 1 and word[0].isalpha() and word not in stop_words else "" for word in words]
    # Chinese function words are single characters, and Japanese ones are written in hiragana.
    words = ["" if re.match(HAN, word) and stop_words.intersection(word) else word for word in words]
    yield from (word for word in words if word and not re.match(HIRAGANA, word))
    words = ["" if UNSPACED.match(word) else word for word in words]
    yield from (f"{first} {second}" for first, second in pairwise(words) if first and second)

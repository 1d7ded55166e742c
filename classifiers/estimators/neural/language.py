"""Which sentence encoder suits some texts."""

from collections.abc import Sequence

from classifiers.estimators.cues import words_of
from classifiers.estimators.neural.encoders import MULTILINGUAL, SMALL

# Frequent in English and rare in its neighbours, unlike "in", "is" or "a".
ENGLISH = {"the", "and", "that", "you", "with", "this", "are", "not", "be", "have", "should", "it", "they"}
LEAST_SHARE = 0.04
SAMPLE = 2000


def sentence_encoder_for(texts: Sequence[str]) -> str:
    words = [word for text in texts[:: 1 + len(texts) // SAMPLE] for word in words_of(text)]
    return SMALL if sum(word in ENGLISH for word in words) > LEAST_SHARE * len(words) else MULTILINGUAL

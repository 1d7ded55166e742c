"""Counting negations, so that an assertion is never grouped with its opposite."""

import re

from studies.preparation.texts import LETTER

# All languages at once: a word that negates only in another one merely keeps two assertions apart.
NEGATION = re.compile(
    r"no|not|non|none|never|neither|nobody|nothing|nowhere|without|cannot|cant|wont"
    r"|(do|does|did|is|are|was|were|has|have|should|would|could|must)nt"
    r"|nichts?|nie|niemals|niemand|nirgends|weder|ohne|kein(e[mnrs]?)?"
    r"|pas|jamais|rien|aucune?|sans|ni|nunca|nada|nadie|ningún|ningun[ao]|sin|não|nem|nenhuma?|sem"
    r"|mai|niente|nessun[ao]?|senza|niet|niets|geen|nooit|zonder|ne|není|nelze|nikdy|nigdy|bez"
    r"|не|нет|ни|нельзя|никогда|без|و?(لا|لم|لن|ليس|ليست)|غير|بدون|नहीं|न|मत|बिना"
)
PREFIXED = re.compile(r"(?:un|in|im|il|ir|dis|non|anti|on)(\w{4,})|(?:ne|nie|не)(\w{2,})")
UNSPACED_NEGATION = re.compile("[不没沒无無非未]|ない|なく|なかっ|ません")


def words_of(text: str) -> list[str]:
    """Case and punctuation make no difference."""
    return re.findall(f"{LETTER}+", re.sub(r"n['\u2019]t\b", " not", text.casefold()))


def negations_in(word: str, vocabulary: set[str]) -> int:
    """“Unsafe” has one only where somebody wrote “safe”, which spares “union” and “inside” a dictionary."""
    prefixed = PREFIXED.fullmatch(word)
    if NEGATION.fullmatch(word) or (prefixed and (prefixed[1] or prefixed[2]) in vocabulary):
        return 1
    return len(UNSPACED_NEGATION.findall(word))

"""Whether a ranking is one by support, which support and oppose scores take for granted."""

import re

SUPPORT = re.compile(r"\b(support|agree|favou?r|unterstütz|befürwort|zustimm|stimme)", re.IGNORECASE)
REVERSED = re.compile(r"\b(least|less|not|wenigsten|nicht)\b", re.IGNORECASE)
FEWEST_REVERSED = 10


def why_not_support(best_means: str, asked_together: bool, for_agreed: int, for_rejected: int) -> str | None:
    """`best_means` is the round's own word for best, or its question, if it has either.

    `asked_together` says that the round asked for votes on its tuples, which it does to get these scores. The
    counts are of the answers that put an assertion which the person agrees with above one that they reject, and
    of the reverse.
    """
    if SUPPORT.search(best_means) and not REVERSED.search(best_means):
        return None
    if best_means and not (asked_together and for_agreed >= max(3 * for_rejected, 1)):
        return f"The ranking asks “{best_means}”, and not what people support most."
    if for_rejected >= max(2 * for_agreed, FEWEST_REVERSED):
        return "People mostly pick as best what they disagree with, so best cannot mean most supported."
    return None

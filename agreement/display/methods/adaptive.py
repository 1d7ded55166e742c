"""The methods paragraph's sentences on an adaptive design."""

from collections.abc import Iterator

from agreement.display.words import counted
from agreement.stats.results import AdaptiveDesign


def describe(design: AdaptiveDesign) -> Iterator[str]:
    """The sentences for a methods section."""
    waves = counted(design["waves"], "wave")
    if design["method"] == "best_worst":
        yield (
            f"The design was adaptive, with a budget of {counted(design['budget'] or 0, 'judgment')}: after a balanced "
            f"start, tuples were built in {waves} from the model’s scores, so that close and uncertain items met."
        )
        return
    if design["method"] == "labels":
        rule = f"its majority label had a Dawid–Skene score of {design['confidence']:g} or could not be overturned"
    else:
        rule = f"the 95% interval of the share who agreed was within ±{design['precision']:g}"
    budget = f", within a budget of {counted(design['budget'], 'judgment')}" if design["budget"] else ""
    yield (
        f"Judgments were allotted adaptively in {waves}{budget}: an item got {design['minimum']:,} to "
        f"{design['maximum']:,}, and no more once {rule}, which held for {design['settled']:,} of "
        f"{counted(design['items'], 'item')}."
    )
    yield (
        f"A random sample of {counted(design['full_depth'], 'item')} was given the maximum regardless, and "
        "coefficients of agreement rest on that sample alone."
    )

"""Valid input with one thing wrong, which gets further than noise does."""

import os
from copy import deepcopy

LONG = "FUZZ_EXAMPLES" in os.environ
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 2))
ODD = [
    *(None, True, -1, 0, 1.5, 2**31, 2**63, 10**30, 10**400, 1e300),
    *("", "x", "²", "9" * 150, "9" * 5000, [], {}, [[]], [None], {"a": 1}),
]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoiled(value, chance):
    """The same JSON with one odd value in it."""
    holder, key = chance.choice(list(places(value := deepcopy(value))))
    holder[key] = chance.choice(ODD)
    return value

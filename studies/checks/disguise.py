"""Ids and fields under which a text of the study document passes for one of a round's items."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, cycle, repeat
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from studies.kinds import ShownItem
from studies.schema.arrangement import Example

NUMBERED = re.compile(r"[0-9]{1,18}\Z")
LOOKED_UP_AT_ONCE = 500


class Disguise:
    """Makes items like the `models`, with ids that differ from those in use and from each other."""

    def __init__(
        self,
        models: Sequence[ShownItem],
        in_use: Callable[[list[str]], Iterable[str]],
        *,
        borrows: bool = False,
    ) -> None:
        """`in_use` gives those of some ids that are.

        With `borrows`, each item names a model whose context and image it is shown with.
        """
        self.borrows = borrows and bool(models)
        self.models = models or [ShownItem(id="1000", text="")]
        self.in_use, self.looked_up = in_use, dict[str, bool]()
        self.taken = {model["id"] for model in self.models}
        ids = [model["id"] for model in self.models]
        pairs = enumerate(zip(min(ids), max(ids), strict=False))
        self.stem = next((place for place, (first, last) in pairs if first != last), 0)
        """How many characters all ids begin with."""
        self.highest: dict[str, str] = {}

    def items(self, example: Example, rng: Random) -> list[ShownItem]:
        model = rng.choice(self.models).copy()
        if example.target:
            model["target"] = example.target
        texts = [{"text": text} for text in example.texts]
        if "text2" in model and len(texts) == 2:
            texts = [dict(zip(("text", "text2"), example.texts, strict=True))]
        else:
            model.pop("text2", None)
        items: list[ShownItem] = [
            {**model, **fields, "id": self._new_id(model["id"], rng)}  # type: ignore[typeddict-item]
            for fields in texts
        ]
        if self.borrows:
            others = [one["id"] for one in rng.sample(self.models, min(len(items), len(self.models)))]
            for item, key in zip(items, cycle(dict.fromkeys([model["id"], *others]))):
                item["like"] = key
        return items

    def _new_id(self, key: str, rng: Random) -> str:
        """Where ids are counted up, the next number; any other would stand out. Elsewhere, the same pattern."""
        counted = NUMBERED.search(key) and any(self._is_taken(_moved(key, step)) for step in (1, -1))
        series = NUMBERED.sub("", key)
        key = self.highest.get(series, key) if counted else key
        while self._is_taken(key):
            longer = key + rng.choice(digits) * (rng.random() < 0.02)
            key = _moved(key, 1) if counted else key[: self.stem] + _scrambled(longer[self.stem :], rng)
        self.taken.add(key)
        if counted:
            self.highest[series] = key
        return key

    def _is_taken(self, key: str) -> bool:
        if key in self.taken:
            return True
        if key not in self.looked_up:
            # Counted ids are asked for one after the other.
            ahead = dict.fromkeys(accumulate(repeat(1, LOOKED_UP_AT_ONCE - 1), _moved, initial=key), False)
            self.looked_up = ahead | dict.fromkeys(self.in_use(list(ahead)), True)
        return self.looked_up[key]


def _moved(key: str, step: int) -> str:
    return NUMBERED.sub(lambda number: str(int(number[0]) + step).zfill(len(number[0])), key)


def _scrambled(key: str, rng: Random) -> str:
    """The same pattern with other digits or, if it has none, other letters."""
    alphabets = [digits] if set(key) & set(digits) else [ascii_lowercase, ascii_uppercase]
    return "".join(
        next((rng.choice(alphabet) for alphabet in alphabets if sign in alphabet), sign) for sign in key
    )

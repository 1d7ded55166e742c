from random import Random

import pytest

from agreement.stats import DataError, judgments
from agreement.stats.judgments import encode


@pytest.fixture(autouse=True)
def few_are_many(monkeypatch):
    monkeypatch.setattr(judgments, "MANY_NAMES", 3)


@pytest.mark.parametrize("odd", ["", None, "a\0", "\0", "\ud83d", "long" * 20, "zz"])
@pytest.mark.parametrize("known", [[], ["unused", "b"]])
def test_many_ids_are_numbered_in_the_order_of_their_texts(odd, known):
    chance = Random(0)
    names = ["".join(chance.choices("aaaaaabé\uffff🙂", k=chance.randint(1, 14)))[:10] for _ in range(300)]
    column = [*names[:6], *chance.choices(names, k=900), "a", "b", odd]
    found, codes = encode(column, known)
    assert found == known + sorted(set(filter(None, column)).difference(known))
    assert [found[code] if code >= 0 else None for code in codes] == [cell or None for cell in column]


def test_a_number_among_many_ids_is_refused():
    with pytest.raises(DataError, match="7 is of type int"):
        encode([*"abcdef", 7])

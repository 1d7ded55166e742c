from random import Random

from studies.checks.disguise import LOOKED_UP_AT_ONCE, Disguise
from studies.schema.arrangement import Example


def test_an_id_differs_from_those_outside_the_sample_without_a_query_for_each():
    ids, asked = {f"p{n}" for n in range(1, 1201)}, []

    def in_use(keys):
        asked.append(len(keys))
        return ids.intersection(keys)

    disguise = Disguise([{"id": "p7", "text": "A post"}], in_use)
    items = disguise.items(Example(texts=["One", "Two"], expected={"stance": "favor"}), Random(0))
    assert [item["id"] for item in items] == ["p1201", "p1202"]
    assert len(asked) < 10 and max(asked) == LOOKED_UP_AT_ONCE

"""Whatever the layout, a file gives the judgments that were written into it, or a question."""

import pytest

from studies.judgments import Unclear
from tests.studies.judgments.random_files import RandomFile, units


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_no_wrong_judgments_without_a_question(read, first):
    answered = asked = 0
    for seed in range(first, first + 50):
        file = RandomFile(seed)
        try:
            result = read(file.content, file.name)
        except Unclear as unclear:
            asked += 1
            results = (read(file.content, file.name, layout=one.layout) for one in unclear.readings)
            answered += any(units(one.items, one.labels) == file.truth for one in results)
            continue
        assert units(result.items, result.labels) == file.truth, (seed, file)
        again = read(file.content, file.name, layout=result.layout)
        assert (again.items, again.annotators, again.labels) == (
            result.items,
            result.annotators,
            result.labels,
        )
    assert answered >= 0.9 * asked > 0


def test_clean_files_are_read_without_a_question(read):
    for seed in range(60):
        file = RandomFile(seed, strays=False)
        result = read(file.content, file.name)
        assert units(result.items, result.labels) == file.truth, (seed, file)

import pytest

from tests.support.clients import ok, refusal

TEXT = "🚲 yes,\r\n👨‍👩‍👧 cars no"
CARS = {"start": 14, "end": 18, "quote": "cars", "target": "parking", "stance": "against"}


@pytest.fixture
def marking(first_screen):
    return first_screen("spans", [{"text": TEXT}], targets=["safety", "parking"])


def test_offsets_count_code_points_and_both_signs_of_a_line_break(marking):
    round, person, screen = marking
    assert screen["items"][0]["text"] == TEXT
    spans = [CARS, {**CARS, "start": 0, "end": 9, "quote": "🚲 yes,\r\n👨"}]
    ok(person.answer(screen, {"stance": "favor", "spans": spans, "flags": ["irony", "irony"]}))
    assert round.answers()[0]["value"] == {"stance": "favor", "spans": spans, "flags": ["irony"]}


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([{**CARS, "quote": "Cars"}], "is not the text from 14 to 18, which is “cars”"),
        ([{**CARS, "start": 13, "end": 17}], "Offsets count code points"),
        ([{**CARS, "start": 18, "end": 22}], "≤ 21, the text's length"),
        ([{**CARS, "end": 14, "quote": ""}], "start < end"),
        ([{**CARS, "start": "14"}], "whole-number offsets"),
        ([{**CARS, "target": "parkin"}], "Did you mean “parking”?"),
        ([{**CARS, "stance": "neutral"}], "Unknown span stance"),
        ([CARS, CARS], "given twice"),
        (["cars"], "must be an object"),
    ],
    ids=["case", "CRLF as one", "UTF-16", "empty", "string", "target", "neutral", "twice", "bare"],
)
def test_a_wrong_span_is_refused_with_its_cause(marking, spans, cause):
    round, person, screen = marking
    assert cause in refusal(person.answer(screen, {"stance": "favor", "spans": spans}), 400)
    assert round.answers() == []

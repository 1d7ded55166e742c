"""A new member of `Shape` fails here until every layer knows what to do with it."""

import inspect

import pytest

from agreement.analysis.shapes import ANSWERS
from agreement.display.methods.paragraph import RESULTS
from agreement.display.words import MEASURES
from gold.shapes import GOLD
from studies.kinds import Shape, Variable
from studies.kinds.shapes import TRAITS

REGISTRIES = {
    "TRAITS in studies/kinds/shapes.py": TRAITS,
    "ANSWERS in agreement/analysis/shapes.py": ANSWERS,
    "GOLD in gold/shapes.py": GOLD,
}


@pytest.mark.parametrize("shape", Shape)
def test_every_layer_has_a_class_for_the_shape(shape):
    lacking = [name for name, registry in REGISTRIES.items() if shape not in registry]
    assert not lacking, f"Shape.{shape.name} needs a class in: {'; '.join(lacking)}"
    answers = ANSWERS[shape]
    assert not inspect.isabstract(answers), f"{answers.__name__} lacks {sorted(answers.__abstractmethods__)}"
    assert shape.traits.seconds > 0
    assert {*answers.leading_measures, *answers.part_measures} <= {*MEASURES}


@pytest.mark.parametrize("shape", [one for one in Shape if one.traits.has_majority or one.traits.is_own_view])
def test_a_scored_shape_has_sentences_for_a_methods_section(shape):
    assert shape in RESULTS, (
        f"Shape.{shape.name} is not among RESULTS in agreement/display/methods/paragraph.py"
    )


@pytest.mark.parametrize("shape", Shape)
def test_a_shape_that_settles_items_names_its_method_and_minimum(shape):
    traits = shape.traits
    assert not traits.settled_by or (traits.adaptive_method and traits.adaptive_minimum)


def test_the_stored_names_of_shapes_stay():
    assert {"labels", "agreement", "bws", "spans", "flags", "texts"} <= {shape.value for shape in Shape}


@pytest.mark.parametrize(
    ("shape", "value", "words"),
    [
        (Shape.LABELS, "fee", "Main topic: Parking fees"),
        (Shape.CHOICES, "", "Neither best nor worst"),
        (
            Shape.SPANS,
            {"quote": "dear", "target": "fee", "stance": "against"},
            "“dear”: Parking fees, against",
        ),
    ],
)
def test_a_value_is_put_in_words(shape, value, words):
    question = Variable("main_topic", shape, values=("fee",), names=("Parking fees",))
    assert shape.traits.in_words(question, value, named=True) == words

"""Calderon, Reichart and Dror 2025, The Alternative Annotator Test for LLM-as-a-Judge."""

import pytest

from agreement.stats import alternative_annotator_test
from benchmarks.estimates import read_corpus
from tests.corpora import corpus


@pytest.mark.parametrize(
    ("name", "epsilon", "published"),
    [
        ("cebab", 0.1, {"gpt-4o": (0.9, 0.93), "llama-31": (0.6, 0.89), "mistral-v03": (0.1, 0.81)}),
        ("framing", 0.15, {"gpt-4o": (1, 0.92), "llama-31": (0.5, 0.8), "mistral-v03": (0.25, 0.8)}),
    ],
)
def test_winning_rates_and_advantage_probabilities(name, epsilon, published):
    people, models = read_corpus(corpus("model-labels"), name)
    for model, (rate, advantage) in published.items():
        found = alternative_annotator_test(*people, models[model], epsilon=epsilon)
        assert (found["winning_rate"], round(found["advantage_probability"], 2)) == (rate, advantage)
        assert found["passed"] == (rate >= 0.5)

"""The rules that send people away, in the words that they will read, so that a reversed one is seen before launch."""

from collections.abc import Iterator

from agreement.display.words import one_line
from studies.attribute_names import AttributeNames
from studies.checks.answer_names import answer_name
from studies.models import Study
from studies.schema.study import RoundDocument

MOST_NAMED = 5
QUOTED = 60


def who_gets_in(study: Study) -> str:
    """Empty if nobody is screened."""
    names, rules = AttributeNames(study), []
    for rule in study.spec.screening:
        ends = [
            f"at {word} {end:g}" for word, end in (("least", rule.min), ("most", rule.max)) if end is not None
        ]
        answers = [f"“{names.answer(rule.attribute, value)}”" for value in rule.allow]
        rules.append(f"{' and '.join(ends) or _some(answers, ' or ')} to “{names.question(rule.attribute)}”")
    return f"Only people who answer {', and '.join(rules)} get in." if rules else ""


def what_the_quiz_expects(spec: RoundDocument) -> str:
    """Empty if there is no quiz."""
    expected = list(_expected(spec))
    return f"The quiz expects {_some(expected, '; ')}." if expected else ""


def _expected(spec: RoundDocument) -> Iterator[str]:
    for unit in spec.quiz.units if spec.quiz else ():
        answers = [
            " or ".join(
                f"“{one_line(answer_name(spec, key, one), QUOTED)}”"
                for one in (value if isinstance(value, list) else [value])
            )
            for key, value in sorted(unit.expected.items())
        ]
        if len(shown := [*unit.texts, *unit.items]) == 1:
            yield f"{' and '.join(answers)} for “{one_line(shown[0], QUOTED)}”"


def _some(parts: list[str], between: str) -> str:
    more = len(parts) - MOST_NAMED
    return between.join(parts[:MOST_NAMED] + [f"{more:,} more"] * (more > 0))

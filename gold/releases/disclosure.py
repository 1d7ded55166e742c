"""What a release tells about people: their names, and what they, curators and researchers typed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from agreement.analysis.answers import Answers
from crowd.models import Ruling
from gold.options import ReleaseOptions
from studies.kinds.questions import Text
from studies.models import Study
from studies.pseudonyms import public_name

BY_A_LIMIT, BY_A_RESEARCHER = "quality_limit", "by_researcher"


class Names:
    """Called with a participant's name in the study, it gives their name in the release."""

    def __init__(self, study: Study, options: ReleaseOptions) -> None:
        self.study, self.as_they_are = study, options.names
        self.given: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        if name not in self.given:
            self.given[name] = name if self.as_they_are else public_name(self.study, name)
        return self.given[name]

    def undone(self, answers: Answers) -> Answers:
        """Under the study's own names, which the curators' decisions were made on."""
        own = {released: name for name, released in reversed(self.given.items())}
        return replace(answers, annotators=[own[name] for name in answers.annotators])


def released_exclusions(
    exclusions: Iterable[dict[str, Any]], names: Names, options: ReleaseOptions
) -> list[dict[str, Any]]:
    """A report's excluded people, with a category in place of the reason unless free text is chosen."""
    listed = sorted(exclusions, key=lambda one: one["annotator"])
    if options.free_text or not listed:
        return listed
    rulings = Ruling.objects.filter(participant__study=names.study).order_by("id")
    automatic = {
        names(name): flag for name, flag in rulings.values_list("participant__pseudonym", "automatic")
    }
    return [
        one | {"reason": BY_A_LIMIT if automatic.get(one["annotator"]) else BY_A_RESEARCHER} for one in listed
    ]


def hide_curators(rows: Iterable[dict[str, Any]], options: ReleaseOptions) -> None:
    """Empty their names and their notes in the gold's or the left-out items' rows, each unless it is chosen."""
    for row in rows:
        if not options.names:
            row["curator"] = ""
        if not options.free_text:
            row["detail" if row.get("reason") == "excluded" else "note"] = ""


def withheld_attributes(study: Study, options: ReleaseOptions) -> list[str]:
    """The chosen attributes that stay empty, because people typed them into the questionnaire."""
    if options.free_text or not options.attributes:
        return []
    typed = {question.key for question in study.spec.questionnaire if isinstance(question, Text)}
    return [name for name in options.attributes if name in typed]

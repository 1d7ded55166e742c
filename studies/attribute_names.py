"""People's attributes in the words of the questionnaire, for pages and messages."""

from studies.kinds.questions import Choice, Multiple, Question
from studies.models import Study

TICKED_APART = ";"
"""An attribute is a string. That of a question of the type `multiple` has this between the ticked keys."""


def as_answer(question: Question | None, attribute: str | None) -> list[str] | str | None:
    if isinstance(question, Multiple) and attribute is not None:
        return attribute.split(TICKED_APART) if attribute else []
    return attribute


class AttributeNames:
    """An attribute that no question asks for came by the link or a file, and keeps the name that it has there."""

    def __init__(self, study: Study) -> None:
        questionnaire = study.spec.questionnaire
        self._questions = {question.key: question for question in questionnaire}

    def question(self, attribute: str) -> str:
        asked = self._questions.get(attribute)
        return asked.present()["text"] if asked else attribute

    def answer(self, attribute: str, value: str) -> str:
        asked = self._questions.get(attribute)
        options = asked.options if isinstance(asked, Choice | Multiple) else ()
        names = {one.key.casefold(): one.shown_name for one in reversed(options)}
        if isinstance(ticked := as_answer(asked, value), list):
            return ", ".join(names.get(key.casefold(), key) for key in ticked)
        return names.get(str(value).casefold(), value)

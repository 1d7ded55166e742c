"""People's attributes in the words of the questionnaire, for pages and messages."""

from studies.kinds.questions import Choice
from studies.models import Study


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
        options = asked.options if isinstance(asked, Choice) else ()
        return next((one.shown_name for one in options if one.key.casefold() == str(value).casefold()), value)

"""What a curator sends from the review of assertions."""

from typing import Any

from django import forms

from studies.web.options import BoxesField, option
from surveys.models import Standing
from surveys.review.actions import ReviewChoice

WORDING = "text."


class StandingForm(forms.Form):
    state = forms.ChoiceField(choices=Standing.choices)


class WordingsForm(forms.Form):
    """Wordings that are typed and not yet saved come with every action. They are given by id, as `wordings`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.reworded = [name for name in self.data if name.startswith(WORDING)]
        self.fields |= {name: option(ReviewChoice, "text", "New wording") for name in self.reworded}

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        wordings = {name.removeprefix(WORDING): fields.pop(name, "") for name in self.reworded}
        return fields | {"wordings": wordings}


class AssertionsForm(WordingsForm):
    ids = BoxesField()

    def clean_ids(self) -> list[str]:
        """A group of assertions that are alike sends its ids in one field."""
        return " ".join(self.cleaned_data["ids"]).split()


class MergeForm(AssertionsForm):
    into = option(ReviewChoice, "into", "Merge into")


class RewordForm(AssertionsForm):
    text = option(ReviewChoice, "text", "New wording")

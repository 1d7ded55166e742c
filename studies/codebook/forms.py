import re
from typing import Any

from django import forms

from studies.codebook.plans import CodebookChange
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.web.options import BoxesField, MenuField, filled

LONGEST_KEY = 40


class ChangeForm(forms.Form):
    """The page lays out the controls itself, once for each question."""

    change = MenuField()
    question = MenuField()
    labels = BoxesField()
    into = MenuField()
    name = forms.CharField(required=False, max_length=1000)


class ConfirmationForm(forms.Form):
    version = forms.IntegerField()


def chosen_change(change: str, labels: list[str], into: str, name: str, **rest: Any) -> CodebookChange:
    """A new label's key follows from its name, as in the builder."""
    if not labels:
        raise Refusal("Tick the labels first.")
    if change != "merge":
        into = name = ""
    elif into:
        name = ""
    elif not (into := re.sub(r"\s+", "_", name.lower())[:LONGEST_KEY]):
        raise Refusal("Choose a label to merge into, or name a new one.")
    return validated(
        CodebookChange, filled({"action": change, "labels": labels, "into": into, "name": name, **rest})
    )

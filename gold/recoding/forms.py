from typing import Any

from django import forms

from gold.recoding.queries import RecodingChoice
from studies.documents.reading import validated
from studies.models import Round
from studies.web.forms import MultilineField
from studies.web.options import MenuField, filled


class RecodingForm(forms.Form):
    disputed = forms.BooleanField(label="Only disputed items that no curator has decided", required=False)
    label = MenuField(label="With the label")
    before_version = MenuField(label="Answered before")
    items = MultilineField(
        label="With these ids", help_text="One per line.", required=False, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, round: Round, **options: Any) -> None:
        super().__init__(**options)
        # No question's key has a colon.
        self.fields["label"].widget.choices = [("", "Any")] + [
            (labels.title, [(f"{key}:{one.key}", one.shown_name) for one in labels.options])
            for key, labels in round.label_lists.items()
            if labels.options
        ]
        later = range(2, round.codebook_version + 1)
        self.fields["before_version"].widget.choices = [
            ("", "Any time"),
            *((n, f"Version {n}") for n in later),
        ]


def chosen_recoding(label: str, items: str, **rest: Any) -> RecodingChoice:
    question, _, key = label.partition(":")
    ids = [line.strip() for line in items.splitlines() if line.strip()]
    return validated(
        RecodingChoice, filled({"question": question, "labels": [key] * bool(key), "items": ids, **rest})
    )

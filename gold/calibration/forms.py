"""Choosing the items to open for discussion."""

from typing import Any

from django import forms

from gold.calibration.choosing import ItemChoice
from studies.web.forms import MultilineField
from studies.web.options import option

WHICH = {
    "marked": "Those that coders have marked",
    "disputed": "The most disputed",
    "random": "A random handful",
    "chosen": "These ids",
}


class ItemChoiceForm(forms.Form):
    which = option(
        ItemChoice, "which", "Which items", choices=WHICH, widget=forms.RadioSelect, initial="disputed"
    )
    count = option(ItemChoice, "count", "At most", initial=10)
    ids = MultilineField(
        label="Item ids, one on each line", required=False, widget=forms.Textarea({"rows": 4})
    )

    def clean(self) -> dict[str, Any]:
        """The fields that the choice hides are left out."""
        fields = self.cleaned_data
        if fields.get("which") == "chosen":
            return {"ids": [key for line in fields.get("ids", "").splitlines() if (key := line.strip())]}
        return {
            "which": fields.get("which"),
            "count": None if fields.get("which") == "marked" else fields.get("count"),
        }


class OpeningForm(forms.Form):
    """The ids of the preview travel as JSON, since a post would change their line breaks."""

    ids = forms.JSONField()

from django import forms
from django.http import QueryDict

from studies.models import Item, Study

MOST_CHOSEN = 200


class ChosenItemsForm(forms.Form):
    """Items by their positions. Those are short, and an old page cannot mean a newer item with the same id."""

    item = forms.ModelMultipleChoiceField(Item.objects.none(), to_field_name="position")

    def __init__(self, study: Study, query: QueryDict) -> None:
        # SQLite fails on a list with a number of more than 64 bits.
        super().__init__({"item": [one for one in query.getlist("item")[:MOST_CHOSEN] if len(one) < 19]})
        ever = Item.objects.filter(study=study, position__lt=study.item_count).order_by("position")
        self.fields["item"].queryset = ever  # type: ignore[attr-defined]

    def items(self) -> list[Item]:
        return [item for item in self.cleaned_data["item"] if not item.removed] if self.is_valid() else []

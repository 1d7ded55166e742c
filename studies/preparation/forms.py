from django import forms
from django.http import QueryDict
from django.utils.text import Truncator

from studies.items.queries import filter_values
from studies.models import Study
from studies.preparation.targets import labelled_rounds


class TargetsForm(forms.Form):
    stance = forms.CharField(
        required=False, strip=False, widget=forms.Select({"aria-label": "Where the stances come from"})
    )
    target = forms.CharField(required=False, strip=False, widget=forms.Select({"aria-label": "Target"}))

    def __init__(self, study: Study, query: QueryDict) -> None:
        sources = [("round", round.slug, round.title) for round in labelled_rounds(study)]
        sources += [("column", name, name) for name in study.item_columns]
        likely = (
            f"{place}:{key}"
            for place, key, _ in sources
            if place == "round" or key.casefold() in ("stance", "label")
        )
        super().__init__({"stance": next(likely, ""), **query.dict()})
        self.fields["stance"].widget.choices = [("", "No stances")] + [
            (f"{place}:{key}", f"Stances from the {place} “{Truncator(title).chars(40)}”")
            for place, key, title in sources
        ]
        targets = [(target, Truncator(target).chars(60)) for target in filter_values(study, "target")]
        self.fields["target"].widget.choices = targets and [("", "Any target"), *targets]

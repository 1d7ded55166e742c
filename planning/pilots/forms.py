"""Copying a round, and choosing one to compare it with."""

from typing import Any

from django import forms

from planning.options import CompareOptions, CopyOptions
from planning.pilots.copying import name_copy
from studies.models import Round
from studies.observations import counted_answers
from studies.web.forms import MultilineField
from studies.web.options import MenuField, option


class CopyForm(forms.Form):
    instructions = MultilineField(
        required=False, strip=False, help_text="Markdown.", widget=forms.Textarea({"rows": 8, "dir": "auto"})
    )
    items = MenuField(initial="sample", widget=forms.RadioSelect)
    size = option(CopyOptions, "size", "How many, at most")
    seed = option(CopyOptions, "seed", "Seed of the sample")
    slug = option(CopyOptions, "slug", "Short name of the copy")
    title = option(CopyOptions, "title", "Title of the copy", {"dir": "auto"})

    def __init__(self, round: Round, **options: Any) -> None:
        slug, title = name_copy(round)
        super().__init__(initial={"instructions": round.spec.instructions, "slug": slug}, **options)
        self.fields["title"].widget.attrs["placeholder"] = title
        if round.spec.conditions:
            more = " Conditions keep their own instructions, which can be changed in the builder."
            self.fields["instructions"].help_text += more
        has_more = (
            round.spec.items
            or round.spec.sample
            or (round.opened and round.items_seen < round.study.item_count)
        )
        offers = [
            ("sample", "A random sample", True),
            ("disputed", "The most disputed ones", counted_answers(round).exists()),
            ("all", "All of this round’s", True),
            ("study", "All of the study’s", has_more),
        ]
        self.fields["items"].widget.choices = {value: label for value, label, offered in offers if offered}


class OtherRoundForm(forms.Form):
    other = option(CompareOptions, "other", "Compare with")

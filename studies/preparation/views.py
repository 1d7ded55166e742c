"""The targets that the items suggest."""

from typing import Any

from studies.errors import Refusal
from studies.items.queries import filter_values
from studies.preparation.targets import labelled_rounds
from studies.preparation.tasks import find_targets
from studies.web.pages import Page


class Targets(Page):
    template_name = "studies/preparation/targets.html"

    def context(self) -> dict[str, Any]:
        rounds = labelled_rounds(self.study)
        columns = [name for name in self.study.item_columns if name.casefold() in ("stance", "label")]
        sources = [f"round:{round.slug}" for round in rounds] + [f"column:{name}" for name in columns]
        source = self.request.GET.get("stance", sources[0] if sources else "")
        place, _, name = source.partition(":")
        context = {"rounds": rounds, "source": source, "targets": filter_values(self.study, "target")}
        try:
            round, column = (name if place == wanted else "" for wanted in ("round", "column"))
            findings = find_targets.for_page(
                self.study, self.study.item_total, round=round, column=column, target=self.typed("target")
            )
        except Refusal as refusal:
            return context | {"refusal": refusal}
        return context | {"findings": findings, "found": findings.result}

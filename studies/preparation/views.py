"""The targets that the items suggest."""

from typing import Any

from studies.errors import Refusal
from studies.preparation.forms import TargetsForm
from studies.preparation.tasks import find_targets
from studies.web.forms import cleaned
from studies.web.pages import Page


class TargetsPage(Page):
    template_name = "studies/preparation/targets.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        form = TargetsForm(self.study, self.request.GET)
        try:
            asked = cleaned(form)
            place, _, name = asked["stance"].partition(":")
            round, column = (name if place == wanted else "" for wanted in ("round", "column"))
            findings = find_targets.for_page(
                self.study, self.study.item_total, round=round, column=column, target=asked["target"]
            )
        except Refusal as refusal:
            return {"form": form, "refusal": refusal}
        return {"form": form, "findings": findings, "found": findings.result, "from_round": bool(round)}

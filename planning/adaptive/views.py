"""The card on an adaptive round's page."""

from typing import Any

from planning.adaptive.queries import state_of
from studies.web.pages import Page


class WavesPage(Page):
    template_name = "planning/adaptive/waves.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {"state": state_of(self.round)}

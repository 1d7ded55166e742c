from typing import Any

from crowd.withdrawals.actions import with_releases
from studies.web.pages import Page


class Withdrawals(Page):
    template_name = "crowd/withdrawals/withdrawals.html"

    def context(self) -> dict[str, Any]:
        page = self.paged(self.study.withdrawals.all())
        return {"page": page, "withdrawals": with_releases(self.study, list(page))}

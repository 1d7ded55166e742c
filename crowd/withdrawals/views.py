"""The page of those who have withdrawn."""

from typing import Any

from crowd.withdrawals.queries import with_releases
from studies.web.pages import Page


class WithdrawalsPage(Page):
    template_name = "crowd/withdrawals/withdrawals.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        page = self.paged(self.study.withdrawals.all())
        return {"page": page, "withdrawals": with_releases(self.study, list(page))}

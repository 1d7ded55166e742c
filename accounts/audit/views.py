from typing import Any

from studies.models import Role
from studies.web.pages import Page


class Audit(Page):
    template_name = "accounts/audit.html"
    read_role = Role.OWNER

    def context(self) -> dict[str, Any]:
        return {"page": self.paged(self.study.audit_entries.all())}

from typing import Any

from studies.models import Role
from studies.web.pages import Page


class AuditPage(Page):
    template_name = "accounts/audit.html"
    read_role = Role.OWNER

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {"page": self.paged(self.study.audit_entries.all())}

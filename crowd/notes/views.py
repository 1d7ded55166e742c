from typing import Any

from crowd.notes.actions import mark_note, notes_of, with_items
from studies.models import Role
from studies.web.pages import Page

NOTES_SHOWN = 50


class Notes(Page):
    template_name = "crowd/notes/notes.html"
    write_role = Role.CURATOR

    def context(self) -> dict[str, Any]:
        page = self.paged(notes_of(self.study))
        return {"page": page, "notes": with_items(self.study, list(page))}

    def do_mark(self) -> None:
        """Mark a report or comment."""
        mark_note(self.study, self.typed_id("note"), handled=bool(self.typed("handled")))

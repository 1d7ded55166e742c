"""The page of participants' reports and comments."""

from typing import Any

from crowd.notes.actions import mark_note
from crowd.notes.forms import MarkForm
from crowd.notes.queries import notes_of, with_items
from studies.models import Role
from studies.web.pages import Page, action


class NotesPage(Page):
    template_name = "crowd/notes/notes.html"
    write_role = Role.CURATOR

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        page = self.paged(notes_of(self.study))
        return {"page": page, "notes": with_items(self.study, list(page))}

    @action("mark", MarkForm, log="Mark a report or comment")
    def mark(self, note: int, handled: bool) -> None:
        mark_note(self.study, note, handled=handled)

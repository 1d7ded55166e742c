"""The builder, which edits a study's document. Its script posts the forms, and gets JSON."""

from io import BytesIO
from typing import Any
from urllib.parse import quote

from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from studies.access import holds_role, study_for
from studies.answering.views import work_page
from studies.builder import actions
from studies.builder.forms import CheckForm, ExpectForm, LanguageForm, SaveForm, ValuesForm
from studies.builder.languages import shipped_languages, strings_to_reword
from studies.builder.preview import Rehearsal, as_expected, obstacles, rehearse, round_to_preview
from studies.documents.plain_words import plain_message
from studies.documents.reading import read_document, read_json, validated
from studies.documents.writing import write_yaml
from studies.errors import Fault, Refusal
from studies.items.selection import MOST_VALUES, column_values, filter_columns
from studies.models import Role, Round, Study
from studies.rounds.deepening import added_by_edit
from studies.schema.json_schema import document_schema
from studies.schema.study import StudyDocument
from studies.screens.instructions import add_image
from studies.web.forms import FileForm, NamedFile
from studies.web.pages import Page, action


class BuilderPage(Page):
    template_name = "studies/builder/document.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {
            "boot": {
                **_stored(self.study),
                "schema": document_schema(),
                "columns": filter_columns(self.study),
                "furtherColumns": self.study.item_columns,
                "languages": shipped_languages(),
                "owner": holds_role(self.study, Role.OWNER),
                "check": reverse("document-check", args=[self.study.slug]),
            }
        }

    @action("save", SaveForm, log="Save the document")
    def save(self, document: str, revision: str) -> HttpResponse:
        actions.update_study(self.study, read_document(document), revision)
        return JsonResponse({"stored": _stored(self.study)})

    @action("image", FileForm, log="Upload an image")
    def image(self, file: NamedFile) -> HttpResponse:
        return JsonResponse({"markdown": f"![Description]({quote(add_image(self.study, *file).name)})"})

    def action_refused(self, refusal: Refusal) -> HttpResponse:
        if isinstance(refusal, actions.Outdated):
            self.study.refresh_from_db()
            return _refused(refusal, refusal.status, theirs=_stored(self.study))
        return _refused(refusal, refusal.status)


class DocumentCheckPage(Page):
    """What the builder shows of a document while it is being edited. Faults are its answer, and no failure."""

    http_method_names = ["post"]
    write_role = Role.VIEWER

    @action("check", CheckForm, log=None)
    def check(self, document: str, round: str, screen: str, yaml: bool) -> HttpResponse:
        data = read_document(document)
        edited = validated(StudyDocument, data)
        reply: dict[str, Any] = {"document": edited.model_dump(mode="json")}
        try:
            if yaml:
                reply["yaml"] = write_yaml(edited)
            reply |= self._round(round_to_preview(self.study, edited, round), screen)
            actions.check_document(self.study, data)
            reply["added"] = added_by_edit(self.study, edited)
        except Refusal as refusal:
            return _refused(refusal, 200, **reply)
        return JsonResponse(reply)

    @action("expect", ExpectForm, log=None)
    def expect(self, document: str, round: str, screen: str, value: str) -> HttpResponse:
        previewed = round_to_preview(self.study, validated(StudyDocument, read_document(document)), round)
        return JsonResponse({"expected": as_expected(previewed, screen, read_json(value))})

    @action("strings", LanguageForm, log=None)
    def strings(self, language: str) -> HttpResponse:
        return JsonResponse(strings_to_reword(language))

    @action("values", ValuesForm, log=None)
    def values(self, column: str, query: str) -> HttpResponse:
        values = column_values(self.study, column, query)
        return JsonResponse({"values": list(values.items()), "more": len(values) == MOST_VALUES})

    def action_refused(self, refusal: Refusal) -> HttpResponse:
        return _refused(refusal, 200)

    def _round(self, round: Round | None, screen: str) -> dict[str, Any]:
        """The previewed round's screen and, for a draft, what would keep it from opening."""
        if round is None:
            return {"preview": {"notes": ["Add a round to see what participants get."]}}
        opened = self.study.rounds.filter(slug=round.slug).exclude(state=Round.State.DRAFT).exists()
        found = [] if opened else [fault._asdict() for fault in obstacles(round)]
        try:
            rehearsal = rehearse(round, screen)
        except Refusal as refusal:
            return {"obstacles": found, "preview": {"notes": [str(refusal)]}}
        preview = {
            "html": preview_html(self.request, rehearsal),
            "screens": rehearsal.screens,
            "screen": rehearsal.screen,
            "notes": [],
            "standIns": rehearsal.stand_ins,
        }
        return {"obstacles": found, "preview": preview}


@require_safe
def download(request: HttpRequest, study: str) -> FileResponse:
    content = BytesIO(actions.study_yaml(study_for(request.user, study)).encode())
    return FileResponse(
        content, as_attachment=True, filename=f"{study}.yaml", content_type="application/yaml; charset=utf-8"
    )


def _stored(study: Study) -> dict[str, Any]:
    document, rounds = actions.study_document(study), list(study.rounds.all())
    return {
        "document": StudyDocument.model_validate(document).model_dump(mode="json"),
        "revision": actions.revision_of(document),
        "opened": [round.slug for round in rounds if round.state != Round.State.DRAFT],
        "pages": {round.slug: reverse("round", args=[study.slug, round.slug]) for round in rounds},
    }


def _refused(refusal: Refusal, status: int, **more: Any) -> JsonResponse:
    found = refusal.faults or [Fault("", str(refusal))]
    faults = [{"field": field, "message": plain_message(message)} for field, message in found]
    return JsonResponse({"faults": faults, **more}, status=status)


def preview_html(request: HttpRequest, rehearsal: Rehearsal) -> str:
    steps = rehearsal.steps
    # As for participants, the instructions wait for the steps before them.
    first = {} if steps["before"] else {"round": steps["round"]}
    boot = {"code": "", "attributes": {}, "preview": rehearsal.assignments, "rehearsal": steps, **first}
    return work_page(request, rehearsal.round, None, **boot).content.decode()

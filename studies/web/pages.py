"""What the researcher's pages have in common."""

import re
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core import paginator
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views import View

from studies.access import round_for, study_for
from studies.errors import Forbidden, Missing, Refusal
from studies.models import LastRequest, Role, Round, Study
from studies.web.idempotency import once
from studies.web.routes import IdConverter


class Page(View):
    """Shows a template, and handles the forms on it.

    A form posts to its page with `action=NAME`, which runs the method `do_NAME`. If that returns no response,
    the page is loaded afresh. If it raises a refusal, the page is shown with `refusal`, for
    `shared/refusal.html`, and with `typed`, the form's fields as they were sent.

    A form that is sent twice acts once: see `studies.web.idempotency`.

    The first sentence of the method's docstring is what the audit log says of it.

    The `study` and `round` named in the path are found for the template. Any member may look;
    `write_role` may post.
    """

    template_name: str
    read_role = Role.VIEWER
    write_role = Role.OWNER
    action_roles: dict[str, Role] = {}
    """For actions that take more than `write_role`."""
    audited = True
    """False where posts change nothing, such as a live preview."""
    study: Study
    round: Round

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def context(self) -> dict[str, Any]:
        return {}

    def get(self, request: HttpRequest, **path: Any) -> HttpResponse:
        return self.show()

    def post(self, request: HttpRequest, **path: Any) -> HttpResponse:
        name = request.POST.get("action", "")
        study = self._find(self.action_roles.get(name, self.write_role)).get("study")
        action = getattr(self, f"do_{name}", None)
        if action is None:
            raise Refusal("This page has no such action. Reload it and try again.")

        def act() -> HttpResponse:
            return action() or HttpResponseRedirect(request.get_full_path())

        try:
            if self.audited and request.user.is_authenticated:
                return once(request, self.user, study, act, self._replay)
            return act()
        except (Forbidden, Missing):
            raise
        except Refusal as refusal:
            return self.show(refusal.status, refusal=refusal, typed=request.POST)

    def show(self, status: int = 200, **more: Any) -> HttpResponse:
        context = {**self._find(self.read_role), **self.context(), **more}
        return render(self.request, self.template_name, context, status=status)

    def typed(self, name: str) -> str:
        """A field of the posted form, or else of the query."""
        return self.request.POST.get(name, self.request.GET.get(name, "")).replace("\r\n", "\n")

    def typed_id(self, name: str) -> int:
        """A field that holds a row's id. Anything else gives 0, which no row has."""
        typed = self.typed(name)
        return int(typed) if re.fullmatch(IdConverter.regex, typed) else 0

    def paged(self, rows: Any, size: int = 50) -> "paginator.Page[Any]":
        """The page of these rows that the query asks for, for `shared/pager.html`."""
        return paginator.Paginator(rows, size).get_page(self.typed("page"))

    def uploaded(self) -> tuple[str, UploadedFile]:
        """The name and content of the form's `file`."""
        file = self.request.FILES.get("file")
        if file is None:
            raise Refusal("Choose a file first.")
        return file.name or "upload", file

    def say(self, message: str) -> None:
        """Tell of a success on the next page."""
        messages.success(self.request, message)

    def _replay(self, first: LastRequest) -> HttpResponse:
        messages.info(self.request, "That was sent twice, and done once. To do it again, use the form anew.")
        return HttpResponseRedirect(first.location or self.request.get_full_path())

    def _find(self, role: Role) -> dict[str, Any]:
        if "round" in self.kwargs:
            self.round = round_for(self.user, self.kwargs["study"], self.kwargs["round"], role)
            self.study = self.round.study
            return {"study": self.study, "round": self.round}
        if "study" in self.kwargs:
            self.study = study_for(self.user, self.kwargs["study"], role)
            return {"study": self.study}
        return {}

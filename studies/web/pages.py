"""What the researcher's pages have in common."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core import paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject
from django.views.generic import TemplateView

from studies.access import round_for, study_for
from studies.errors import Forbidden, Missing, Refusal
from studies.models import LastRequest, Role, Round, Study
from studies.web.audit import record_as
from studies.web.forms import cleaned
from studies.web.idempotency import once

Handler = TypeVar("Handler", bound=Callable[..., HttpResponse | None])


class Action(NamedTuple):
    handler: Callable[..., HttpResponse | None]
    form_class: type[forms.BaseForm] | None
    log: str | None
    role: Role | None


def action(
    name: str, form_class: type[forms.BaseForm] | None = None, *, log: str | None, role: Role | None = None
) -> Callable[[Handler], Handler]:
    """Mark the method that handles a form whose button has `name="action" value="NAME"`, as in Django's admin.

    The method gets the form's cleaned fields as keyword arguments. If it returns no response, the page is loaded
    afresh. `log` is what the audit log says, or None if the action changes nothing. `role` replaces `write_role`.
    A method may be marked for several buttons, and tells them apart by `posted`.
    """

    def mark(handler: Handler) -> Handler:
        vars(handler).setdefault("actions", {})[name] = Action(handler, form_class, log, role)
        return handler

    return mark


class Page(TemplateView):
    """A page of the `study` or `round` that its path names. Any member may look, and `write_role` may post.

    Its forms post back to it, so a refused one is shown where it was filled in. The template has them in `forms`
    by their action's name, and the reason in `refusal`. A form that is sent twice acts once.
    """

    # Django would otherwise take an action's method that is named `delete` for the HTTP method's.
    http_method_names = ["get", "head", "post", "options"]
    read_role = Role.VIEWER
    write_role = Role.OWNER
    actions: dict[str, Action] = {}
    study: Study
    round: Round
    posted = ""
    """The name of the action that this request asks for."""
    refused_form: forms.BaseForm | None = None

    def __init_subclass__(cls) -> None:
        for method in list(vars(cls).values()):
            cls.actions = cls.actions | getattr(method, "actions", {})

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def get(self, request: HttpRequest, *arguments: Any, **path: Any) -> HttpResponse:
        return self.show()

    def post(self, request: HttpRequest, **path: Any) -> HttpResponse:
        self.posted = request.POST.get("action", "")
        chosen = self.actions.get(self.posted)
        study = self._find((chosen and chosen.role) or self.write_role).get("study")
        if chosen is None:
            raise Refusal("This page has no such action. Reload it and try again.")
        form = self.get_form(self.posted, data=request.POST, files=request.FILES)

        def act() -> HttpResponse:
            fields = cleaned(form) if form is not None else {}
            return chosen.handler(self, **fields) or HttpResponseRedirect(request.get_full_path())

        record_as(request, self.posted, chosen.log)
        try:
            if chosen.log is None or not request.user.is_authenticated:
                return act()
            return once(request, self.user, study, act, self._replay)
        except Refusal as refusal:
            self.refused_form = form
            return self.action_refused(refusal)

    def action_refused(self, refusal: Refusal) -> HttpResponse:
        if isinstance(refusal, Forbidden | Missing):
            raise refusal
        return self.show(refusal.status, refusal=refusal)

    def get_form(self, name: str, **data: Any) -> forms.BaseForm | None:
        """Its element ids begin with the action's name, since two forms may have fields of one name."""
        form_class, options = self.actions[name].form_class, {"auto_id": f"{name}-%s", **data}
        return None if form_class is None else form_class(**options | self.get_form_kwargs(name))

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        """What the form of this action needs, such as `initial`."""
        return {}

    def show(self, status: int = 200, **more: Any) -> HttpResponse:
        """The study is read again, since a refused action may have changed the object and not its row."""
        context = {**self._find(self.read_role), "view": self, **self.get_context_data(), **more}
        context["forms"] = {name: SimpleLazyObject(partial(self.get_form, name)) for name in self.actions}
        if self.refused_form is not None:
            context["forms"][self.posted] = self.refused_form
        return render(self.request, self.get_template_names(), context, status=status)

    def paged(self, rows: Any, size: int = 50) -> "paginator.Page[Any]":
        """The page of these rows that the query asks for, for `shared/pager.html`."""
        return paginator.Paginator(rows, size).get_page(self.request.GET.get("page"))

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

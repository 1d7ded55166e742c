"""The annotator's page, for participants and as a preview."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from studies.access import round_for
from studies.answering.admission import TICKET, TICKET_LASTS, admission
from studies.answering.joining import NotBegun, round_with_code
from studies.models import Image, Round
from studies.rounds.actions import preview_assignments
from studies.screens.presenting import present_round
from studies.screens.static_files import MAIN, START, STEP_PARTS, STYLES, catalogue_module, edition


@login_not_required
@require_safe
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        round = round_with_code(code)
    except NotBegun as early:
        shown = {"title": early.round.study.title, "wording": early.round.spec.wording}
        return render(request, "studies/answering/not_begun.html", shown)
    condition = None if round.has_entrance or round.spec.conditions else ""
    attributes = request.GET.dict()
    if ticket := admission().arrive(round, {**attributes, TICKET: request.COOKIES.get(TICKET, "")}):
        attributes[TICKET] = ticket
    coder = admission().coder_screen(round, attributes)
    page = work_page(request, round, condition, code=code, attributes=attributes, preview=None, coder=coder)
    if ticket:
        path, secure = settings.SESSION_COOKIE_PATH, settings.SESSION_COOKIE_SECURE
        page.set_cookie(TICKET, ticket, TICKET_LASTS, path=path, secure=secure, httponly=True, samesite="Lax")
    return page


@require_safe
def preview(request: HttpRequest, study: str, round: str) -> HttpResponse:
    shown = round_for(request.user, study, round)
    condition = request.GET.get("condition", "")
    assignments, steps = preview_assignments(shown, condition), admission().preview(shown)
    rehearsal = {**steps, "round": present_round(shown, condition)}
    # As for participants, the instructions wait for the steps before them.
    first = None if steps["before"] else condition
    return work_page(request, shown, first, code="", attributes={}, preview=assignments, rehearsal=rehearsal)


@login_not_required
@require_safe
@cache_control(private=True, max_age=86_400)
def image(request: HttpRequest, code: str) -> HttpResponse:
    picture = get_object_or_404(Image, code=code)
    return HttpResponse(bytes(picture.content), content_type=picture.content_type)


def work_page(request: HttpRequest, round: Round, condition: str | None, /, **boot: Any) -> HttpResponse:
    page = {
        "api": reverse("api:root"),
        "study": {"slug": round.study.slug, "title": round.study.title},
        "round": present_round(round, condition),
    }
    if boot["preview"] is not None:
        page["images"] = reverse("item-image", args=[round.study.slug, "-"]).removesuffix("-")
    files, steps = edition(), [STEP_PARTS] if round.has_entrance else []
    shown = {
        "boot": page | boot,
        "title": round.study.title,
        "wording": round.spec.wording,
        "icon": files.address("standpoint/icon.svg"),
        "styles": files.address(STYLES),
        "start": files.address(START),
        "modules": [
            *files.addresses_for(MAIN, round.kind.module, *steps),
            files.address(catalogue_module(round.spec.wording.catalogue)),
        ],
    }
    return render(request, "studies/answering/work.html", shown)

"""Signing in."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from studies.accounts import user_of_sign_in_link


@login_not_required
@require_GET
def sign_in_link(request: HttpRequest, user: int, key: str) -> HttpResponse:
    if request.user.pk != user:
        login(request, user_of_sign_in_link(user, key))
    return redirect("home")

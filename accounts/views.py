"""Signing in, accepting an invitation, and one's own password and tokens."""

import time
from typing import Any

from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import RedirectURLMixin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from django_htmx.http import HttpResponseClientRefresh

from accounts import actions
from accounts.audit.queries import own_entries
from accounts.forms import AcceptForm, PasswordForm, RevokeForm, SignInForm, TokenForm
from accounts.members.actions import accept_invitation, accept_invitation_as_holder, invitation_of
from accounts.throttle import remember_browser, user_with_password
from studies.errors import Refusal
from studies.web.audit import note, record_as
from studies.web.pages import Page, action

RESET_SECONDS = 30 * 60
"""For this long after following a sign-in link, a forgotten password can be replaced."""


@login_not_required
@require_GET
def sign_in_link(request: HttpRequest, user: int, key: str) -> HttpResponse:
    try:
        login(request, actions.user_of_sign_in_link(user, key))
        request.session["followed_link"] = time.time()
        record_as(request, "get", "Sign in by link")
    except Refusal:
        if request.user.pk != user:
            raise
    return remember_browser(request, redirect("home"))


@method_decorator([login_not_required, never_cache], name="dispatch")
class SignInPage(RedirectURLMixin, Page):
    template_name = "accounts/sign_in.html"
    next_page = "home"

    def get(self, request: HttpRequest, **path: Any) -> HttpResponse:
        if "HX-Request" in request.headers:
            # The session ended under a page that polls. This form must not land inside it.
            return HttpResponseClientRefresh()
        return HttpResponseRedirect(self.get_success_url()) if request.user.is_authenticated else self.show()

    @action("sign_in", SignInForm, log="Sign in")
    def sign_in(self, name: str, password: str) -> HttpResponse:
        user = user_with_password(self.request, name, password)
        if user is None:
            raise Refusal("The name or the password is wrong.")
        login(self.request, user)
        return remember_browser(self.request, HttpResponseRedirect(self.get_success_url()))


@method_decorator([login_not_required, never_cache], name="dispatch")
class InvitationPage(Page):
    """Only the form uses the link up, so a chat program that looks at it does no harm."""

    template_name = "accounts/invitation.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        membership = invitation_of(self.kwargs["user"], self.kwargs["key"])
        return {"membership": membership, "unclaimed": actions.is_unclaimed(membership.user)}

    @action("accept", AcceptForm, log="Accept the invitation")
    def accept(self, name: str, password: str, again: str) -> HttpResponse:
        link = self.kwargs["user"], self.kwargs["key"]
        named = invitation_of(*link).user
        if name or actions.is_unclaimed(named):
            membership = accept_invitation(*link, password, again, name)
        elif self.request.user == named or user_with_password(self.request, named.username, password):
            membership = accept_invitation_as_holder(*link)
        else:
            raise Refusal(f"That is not the password of “{named}”.")
        login(self.request, membership.user)
        note(self.request, study=membership.study)
        return remember_browser(self.request, redirect("study", membership.study.slug))


@method_decorator(never_cache, name="dispatch")
class AccountPage(Page):
    template_name = "accounts/account.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {
            "tokens": actions.tokens_of(self.user),
            "asks_current": self.asks_current(),
            "entries": own_entries(self.user)[:10],
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {"user": self.user} if name == "token" else {}

    def asks_current(self) -> bool:
        just_followed_link = time.time() - self.request.session.get("followed_link", 0) < RESET_SECONDS
        return self.user.has_usable_password() and not just_followed_link

    @action("password", PasswordForm, log="Set the password")
    def change_password(self, current: str, password: str, again: str) -> HttpResponse:
        if self.asks_current() and not user_with_password(self.request, self.user.username, current):
            raise Refusal("The current password is wrong.")
        actions.set_password(self.user, password, again)
        update_session_auth_hash(self.request, self.user)
        self.request.session.pop("followed_link", None)
        self.say("Your password is set. Other browsers have been signed out.")
        return remember_browser(self.request, redirect("account"))

    @action("token", TokenForm, log="Create an API token")
    def create_token(self, name: str, access: str, study: str | None) -> HttpResponse:
        token = actions.issue_token(self.user, name, read_only=access == "read", study=study)
        note(self.request, name=name)
        return self.show(new_token=token)

    @action("revoke", RevokeForm, log="Revoke an API token")
    def revoke(self, token: int) -> None:
        revoked = actions.revoke_token(self.user, token)
        note(self.request, name=revoked.name)
        self.say("The token is revoked.")

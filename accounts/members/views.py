from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from accounts.members.actions import change_role, invite_member, members_of, remove_member
from studies.models import Role
from studies.web.audit import note
from studies.web.links import public_url
from studies.web.pages import Page


@method_decorator(never_cache, name="dispatch")
class Members(Page):
    template_name = "accounts/members.html"

    def context(self) -> dict[str, Any]:
        return {"members": members_of(self.study), "roles": Role.choices}

    def do_invite(self) -> HttpResponse | None:
        """Add a colleague by name."""
        membership, path = invite_member(self.study, self.typed("name"), self.typed("role"), self.user)
        note(self.request, name=membership.user, role=membership.role)
        if path:
            return self.show(invited=membership.user, link=public_url(self.request, path))
        self.say(f"{membership.user} has an account already, and finds this study on signing in.")
        return None

    def do_role(self) -> None:
        """Change a member's role."""
        membership = change_role(self.study, self.typed("member"), self.typed("role"))
        note(self.request, name=membership.user, role=membership.role)
        self.say(f"{membership.user} now has the role of {membership.role}.")

    def do_remove(self) -> HttpResponse | None:
        """Remove a member."""
        name = self.typed("member")
        remove_member(self.study, name)
        note(self.request, name=name)
        self.say(f"{name} is no longer a member of “{self.study.title}”.")
        return redirect("home") if name == self.user.username else None

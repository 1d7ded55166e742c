from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from accounts.members.actions import change_role, invite_member, members_of, remove_member
from accounts.members.forms import InviteForm, MemberForm, RoleForm
from studies.models import Role
from studies.web.addresses import public_url
from studies.web.audit import note
from studies.web.pages import Page, action


@method_decorator(never_cache, name="dispatch")
class MembersPage(Page):
    template_name = "accounts/members.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {"members": members_of(self.study), "roles": Role.choices}

    @action("invite", InviteForm, log="Add a colleague by name")
    def invite(self, name: str, role: str) -> HttpResponse | None:
        membership, path = invite_member(self.study, name, role, self.user)
        note(self.request, name=membership.user, role=membership.role)
        if path:
            return self.show(invited=membership.user, link=public_url(self.request, path))
        self.say(f"{membership.user} has an account already, and finds this study on signing in.")
        return None

    @action("role", RoleForm, log="Change a member's role")
    def change_role(self, member: str, role: str) -> None:
        membership = change_role(self.study, member, role)
        note(self.request, name=membership.user, role=membership.role)
        self.say(f"{membership.user} now has the role of {membership.role}.")

    @action("remove", MemberForm, log="Remove a member")
    def remove(self, member: str) -> HttpResponse | None:
        remove_member(self.study, member)
        note(self.request, name=member)
        self.say(f"{member} is no longer a member of “{self.study.title}”.")
        return redirect("home") if member == self.user.username else None

"""A study's members in the API."""

from pydantic import Field
from rest_framework import serializers
from rest_framework.response import Response

from accounts.members.actions import change_role, invite_member, members_of, remove_member
from studies.documents.section import Section
from studies.models import Membership, Role, Study
from studies.web.addresses import public_url
from studies.web.api.base import ResearcherApi, action, reads
from studies.web.audit import note


class NewRole(Section):
    role: str = Field(description="`viewer`, `curator` or `owner`.")


class NewMember(Section):
    name: str
    role: str = Field(Role.VIEWER.value, description="`viewer`, `curator` or `owner`.")


class MemberSerializer(serializers.ModelSerializer[Membership]):
    name = serializers.CharField(source="user.username")

    class Meta:
        model = Membership
        fields = ["name", "role"]


class InvitedSerializer(MemberSerializer):
    invitation_url = serializers.CharField(
        allow_null=True, help_text="The link by which the colleague joins. Null if they are in already."
    )

    class Meta(MemberSerializer.Meta):
        fields = [*MemberSerializer.Meta.fields, "invitation_url"]


class MembersApi(ResearcherApi):
    tag = "members"

    @reads(MemberSerializer)
    def index(self, study: Study) -> list[Membership]:
        """The study's members and their roles."""
        return self.page(members_of(study))

    @action(InvitedSerializer, log="Add a colleague by name", status=201)
    def invite(self, study: Study, wanted: NewMember) -> Response:
        """If the reply has a link, the study opens to whoever follows it."""
        membership, path = invite_member(study, wanted.name, wanted.role, self.user)
        note(self.request, name=membership.user, role=membership.role)
        link = path and public_url(self.request, path)
        return Response({**MemberSerializer(membership).data, "invitation_url": link}, 201)

    @action(MemberSerializer, log="Change a member's role")
    def change(self, study: Study, wanted: NewRole) -> Membership:
        """The last owner stays."""
        membership = change_role(study, self.kwargs["name"], wanted.role)
        note(self.request, role=membership.role)
        return membership

    @action(log="Remove a member")
    def remove(self, study: Study) -> None:
        """The last owner stays."""
        remove_member(study, self.kwargs["name"])

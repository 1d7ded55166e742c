from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.members.actions import change_role, invite_member, members_of, remove_member
from studies.documents.section import Section
from studies.models import Membership, Role
from studies.web.api.base import ResearcherView, body
from studies.web.audit import note
from studies.web.links import public_url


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


class InvitedSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)
    invitation_url = serializers.CharField(
        allow_null=True, help_text="The link by which the colleague joins. Null if they are in already."
    )


@extend_schema(tags=["members"])
class MembersView(ResearcherView):
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's members and their roles."""
        return self.page(members_of(self.study()))

    @extend_schema(request=NewMember, responses={201: InvitedSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Add a colleague by name. If the reply has a link, the study opens to whoever follows it."""
        found, wanted = self.study(), body(request, NewMember)
        membership, path = invite_member(found, wanted.name, wanted.role, self.user)
        note(request, name=membership.user, role=membership.role)
        link = path and public_url(request, path)
        return Response({**MemberSerializer(membership).data, "invitation_url": link}, 201)


@extend_schema(tags=["members"])
class MemberView(ResearcherView):
    serializer_class = MemberSerializer

    @extend_schema(request=NewRole)
    def put(self, request: Request, study: str, name: str) -> Response:
        """Change a member's role. The last owner stays."""
        membership = change_role(self.study(), name, body(request, NewRole).role)
        note(request, role=membership.role)
        return Response(MemberSerializer(membership).data)

    def delete(self, request: Request, study: str, name: str) -> Response:
        """Remove a member. The last owner stays."""
        remove_member(self.study(), name)
        return Response(status=204)

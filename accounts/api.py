"""A researcher's API tokens."""

from django.contrib.auth.models import User
from pydantic import Field
from rest_framework import serializers
from rest_framework.response import Response

from accounts.actions import issue_token, revoke_token, tokens_of
from studies.codes import digest_of
from studies.documents.section import Section
from studies.models import ApiToken
from studies.web.api.base import ResearcherApi, action, reads
from studies.web.audit import note


class NewToken(Section):
    name: str
    read_only: bool = Field(False, description="It may only read and download.")
    study: str | None = Field(None, description="The slug of the only study that it opens.")


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    study = serializers.CharField(source="study.slug", allow_null=True)

    class Meta:
        model = ApiToken
        fields = ["id", "name", "read_only", "study", "created", "last_used"]


class IssuedTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="It cannot be shown again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class TokensApi(ResearcherApi):
    tag = "account"

    @reads(TokenSerializer)
    def index(self, user: User) -> list[ApiToken]:
        """Your API tokens, newest first."""
        return self.page(tokens_of(user))

    @action(IssuedTokenSerializer, log="Create an API token", status=201)
    def issue(self, user: User, wanted: NewToken) -> Response:
        """A token that is limited itself cannot."""
        secret = issue_token(user, wanted.name, read_only=wanted.read_only, study=wanted.study)
        token = tokens_of(user).get(digest=digest_of(secret))
        note(self.request, name=token.name)
        issued = {**TokenSerializer(token).data, "token": secret}
        return Response(issued, 201, headers={"Cache-Control": "no-store"})

    @action(log="Revoke an API token")
    def revoke(self, user: User) -> None:
        note(self.request, name=revoke_token(user, self.kwargs["token"]).name)

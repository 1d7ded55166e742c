from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.actions import issue_token, revoke_token, tokens_of
from studies.codes import digest_of
from studies.documents.section import Section
from studies.models import ApiToken
from studies.web.api.base import ResearcherView, body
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


@extend_schema(tags=["account"])
class TokensView(ResearcherView):
    serializer_class = TokenSerializer

    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your API tokens, newest first."""
        return self.page(tokens_of(self.user))

    @extend_schema(request=NewToken, responses={201: IssuedTokenSerializer})
    def post(self, request: Request) -> Response:
        """Create an API token. A token that is limited itself cannot."""
        wanted = body(request, NewToken)
        secret = issue_token(self.user, wanted.name, read_only=wanted.read_only, study=wanted.study)
        token = tokens_of(self.user).get(digest=digest_of(secret))
        note(request, name=token.name)
        return Response(
            {**TokenSerializer(token).data, "token": secret}, 201, headers={"Cache-Control": "no-store"}
        )


@extend_schema(tags=["account"])
class TokenView(ResearcherView):
    serializer_class = TokenSerializer

    def delete(self, request: Request, token: int) -> Response:
        """Revoke an API token."""
        note(request, name=revoke_token(self.user, token).name)
        return Response(status=204)

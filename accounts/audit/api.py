from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.audit.queries import own_entries
from studies.models import AuditEntry, Role
from studies.web.api.base import ResearcherView


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    details = serializers.DictField(child=serializers.CharField())

    class Meta:
        model = AuditEntry
        fields = ["id", "created", "researcher", "token", "action", "summary", "details"]


@extend_schema(tags=["studies"], responses=AuditEntrySerializer(many=True))
class AuditView(ResearcherView):
    serializer_class = AuditEntrySerializer
    read_role = Role.OWNER

    def get(self, request: Request, study: str) -> Response:
        """What members changed and downloaded, newest first. For owners."""
        return self.page(self.study().audit_entries.all())


@extend_schema(tags=["account"], responses=AuditEntrySerializer(many=True))
class OwnAuditView(ResearcherView):
    serializer_class = AuditEntrySerializer

    def get(self, request: Request) -> Response:
        """What you did outside any study, newest first: sign-ins, passwords, tokens and deleted studies."""
        return self.page(own_entries(self.user))

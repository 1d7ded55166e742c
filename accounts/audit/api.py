"""The audit log in the API."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from accounts.audit.queries import own_entries
from studies.models import AuditEntry, Role
from studies.web.api.base import ListView


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    details = serializers.DictField(child=serializers.CharField())

    class Meta:
        model = AuditEntry
        fields = ["id", "created", "researcher", "token", "action", "summary", "details"]


@extend_schema(tags=["studies"])
class AuditView(ListView):
    """What members changed and downloaded, newest first. For owners."""

    serializer_class = AuditEntrySerializer
    read_role = Role.OWNER

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return self.study().audit_entries.all()


@extend_schema(tags=["account"])
class OwnAuditView(ListView):
    """What you did outside any study, newest first: sign-ins, passwords, tokens and deleted studies."""

    serializer_class = AuditEntrySerializer

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return own_entries(self.user)

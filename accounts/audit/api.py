"""The audit log in the API."""

from django.contrib.auth.models import User
from rest_framework import serializers

from accounts.audit.queries import own_entries
from studies.models import AuditEntry, Role, Study
from studies.web.api.base import ResearcherApi, reads


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    details = serializers.DictField(child=serializers.CharField())

    class Meta:
        model = AuditEntry
        fields = ["id", "created", "researcher", "token", "action", "summary", "details"]


class AuditApi(ResearcherApi):
    @reads(AuditEntrySerializer, role=Role.OWNER)
    def index(self, study: Study) -> list[AuditEntry]:
        """What members changed and downloaded, newest first. For owners."""
        return self.page(study.audit_entries.all())

    @reads(AuditEntrySerializer, tags=["account"])
    def own(self, user: User) -> list[AuditEntry]:
        """What you did outside any study, newest first: sign-ins, passwords, tokens and deleted studies."""
        return self.page(own_entries(user))

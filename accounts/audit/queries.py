from django.contrib.auth.models import User
from django.db.models import QuerySet

from studies.models import AuditEntry


def own_entries(user: User) -> QuerySet[AuditEntry]:
    """What the researcher did outside any study: signing in, passwords, tokens, deleting a study."""
    return AuditEntry.objects.filter(study=None, researcher=user.username)

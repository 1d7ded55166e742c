"""An invitation that is out opens its own study, and no other that has added the same name since."""

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Q

ADDING = ("members:invite", "api:members:post")


def hold_back_memberships(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    users, memberships, entries, accounts, invitations = (
        apps.get_model(label).objects.using(schema_editor.connection.alias)
        for label in (
            settings.AUTH_USER_MODEL,
            "studies.Membership",
            "studies.AuditEntry",
            "studies.InvitedAccount",
            "studies.Invitation",
        )
    )
    accepted = entries.filter(action="invitation:accept").values("researcher")
    for user in list(users.filter(Q(memberships__invited=True) | Q(username__in=accepted)).distinct()):
        theirs, claimed = memberships.filter(user=user), not user.password.startswith("!")
        waiting = not (claimed or user.last_login or user.api_tokens.exists())
        if claimed or waiting:
            accounts.create(user=user)
        for membership in theirs if waiting else theirs.filter(invited=True):
            added = entries.filter(study=membership.study_id, action__in=ADDING, details__name=user.username)
            inviter = users.filter(
                username=added.order_by("-id").values_list("researcher", flat=True).first()
            )
            secret = {"secret": ""} if membership.invited else {}
            invitations.create(membership=membership, inviter=inviter.first(), **secret)
        theirs.update(invited=waiting)


class Migration(migrations.Migration):
    dependencies = [("studies", "0004_invitations_and_browsers")]
    operations = [migrations.RunPython(hold_back_memberships, migrations.RunPython.noop)]

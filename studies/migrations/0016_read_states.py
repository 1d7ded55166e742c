"""A hidden study's state was a prefix of its slug, and a job was cancelled if its error said so."""

from typing import Any

from django.conf import settings
from django.db import migrations


def read_states(apps: Any, editor: Any) -> None:
    database = editor.connection.alias
    apps.get_model("studies", "Job").objects.using(database).filter(error="Cancelled.").update(cancelled=True)
    users = apps.get_model(settings.AUTH_USER_MODEL).objects.using(database)
    for study in apps.get_model("studies", "Study").objects.using(database).filter(slug__contains=" "):
        prefix, *parts = study.slug.split()
        study.state = "staging" if prefix == "import" else prefix
        if prefix == "import":
            study.staged_by = [int(part) for part in parts]
        elif prefix == "inbox":
            study.inbox_of = users.filter(pk=parts[0]).first()
        study.save()


class Migration(migrations.Migration):
    dependencies = [("studies", "0015_states")]
    operations = [migrations.RunPython(read_states, migrations.RunPython.noop)]

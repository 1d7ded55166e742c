import hashlib
import hmac
import re

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import studies.codes

ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def keep_pseudonyms(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Existing studies get the key that the installation's secret stood for, so their pseudonyms stay."""
    database = schema_editor.connection.alias
    key = hashlib.sha256(f"annotator{settings.SECRET_KEY}".encode()).digest()
    apps.get_model("studies", "Study").objects.using(database).update(pseudonym_key=key.hex())
    ours = re.compile(f"unnamed|p-(?:[{ALPHABET}]{{8}}|[{ALPHABET}]{{12}})")
    for withdrawal in apps.get_model("studies", "Withdrawal").objects.using(database):
        if not ours.fullmatch(withdrawal.pseudonym):
            digest = hmac.digest(key, f"{withdrawal.study_id}|{withdrawal.pseudonym}".encode(), "sha256")
            withdrawal.pseudonym = "p-" + "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:12])
            withdrawal.save()


class Migration(migrations.Migration):
    dependencies = [("studies", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="item",
            name="removed",
            field=models.DateTimeField(help_text="When it was taken back. Only its id remains.", null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="pseudonym_key",
            field=models.CharField(
                default=studies.codes.new_key,
                help_text="Turns imported annotators' ids into pseudonyms.",
                max_length=64,
            ),
        ),
        migrations.RunPython(keep_pseudonyms, migrations.RunPython.noop),
    ]

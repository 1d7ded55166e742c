from typing import Any

from django.db import migrations, models


def forget_disputes(apps: Any, schema_editor: Any) -> None:
    """They are worked out again when a curator next asks for them."""
    curations = apps.get_model("gold", "Curation").objects.using(schema_editor.connection.alias)
    curations.update(disputes=None, outdated=[], stamp="")


class Migration(migrations.Migration):
    dependencies = [("gold", "0005_prepare_amendments")]

    operations = [
        migrations.AlterField(
            model_name="curation",
            name="disputes",
            field=models.JSONField(help_text="As `gold.curation.disputes.Disputes`.", null=True),
        ),
        migrations.RunPython(forget_disputes, forget_disputes),
    ]

import zlib

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

PIECE = 1_000_000


def pack_contents(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Their tables are stored when they are first opened, since their outlines are of an earlier version."""
    reports, parts = (
        apps.get_model("agreement", name).objects.using(schema_editor.connection.alias)
        for name in ("Report", "ReportPart")
    )
    for pk in list(reports.values_list("pk", flat=True)):
        content = reports.values_list("content", flat=True).get(pk=pk)
        for number, at in enumerate(range(0, len(content), PIECE)):
            packed = zlib.compress(content[at : at + PIECE].encode(), 1)
            parts.create(report_id=pk, name="content", number=number, packed=packed)


class Migration(migrations.Migration):
    dependencies = [("agreement", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="ReportPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("number", models.PositiveIntegerField()),
                ("packed", models.BinaryField(help_text="Compressed with zlib.")),
                (
                    "report",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="agreement.report",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("report", "name", "number"), name="report_parts")
                ]
            },
        ),
        migrations.RunPython(pack_contents),
        migrations.RemoveField(model_name="report", name="content"),
    ]

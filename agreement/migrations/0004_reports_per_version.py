"""A round can have a report on each version of its codebook."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agreement", "0003_labellers"),
        ("studies", "0018_codebook_versions"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="codebook_version",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="The only one whose answers it covers, or 0 for all."
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="studies.round",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                fields=("round", "codebook_version"), name="one_report_per_version"
            ),
        ),
    ]

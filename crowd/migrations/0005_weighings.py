import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0004_batches_and_status"),
        ("studies", "0014_totals"),
    ]

    operations = [
        migrations.CreateModel(
            name="Weighing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(help_text="The round's.")),
                ("changes", models.PositiveIntegerField(help_text="The enrolment's.")),
                ("done", models.PositiveIntegerField(help_text="The enrolment's.")),
                ("evidence", models.JSONField()),
                ("flagged", models.BooleanField()),
                (
                    "enrolment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="weighing",
                        to="studies.enrolment",
                    ),
                ),
            ],
        ),
    ]

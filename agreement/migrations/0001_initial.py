import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "content",
                    models.TextField(
                        help_text="The result as JSON text, which keeps its order and is sent as it is."
                    ),
                ),
                ("summary", models.JSONField(help_text="The verdict, its figure and the counts.")),
                (
                    "outline",
                    models.JSONField(
                        help_text="What the page shows: the first rows of each table, and the charts' data."
                    ),
                ),
                ("options", models.JSONField(help_text="The researcher's choices, the seed among them.")),
                ("exclusions", models.JSONField(help_text="The participants left out, with the reasons.")),
                ("answers_stamp", models.TextField(help_text="Taken before the answers were read.")),
                ("seconds", models.FloatField(help_text="How long it took to compute.")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="report", to="studies.round"
                    ),
                ),
            ],
        ),
    ]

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
        migrations.CreateModel(
            name="Waves",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "count",
                    models.PositiveIntegerField(
                        default=0, help_text="Plans that changed the unclaimed work."
                    ),
                ),
                (
                    "changes",
                    models.PositiveBigIntegerField(
                        help_text="The sum of the enrolments' changes before the last plan, if that was carried out.",
                        null=True,
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(default=0, help_text="The round's version at the last plan."),
                ),
                (
                    "settled",
                    models.PositiveIntegerField(
                        help_text="Items that needed no more judgments then.", null=True
                    ),
                ),
                (
                    "seconds",
                    models.FloatField(default=0, help_text="The processor time that the last plan took."),
                ),
                ("planned", models.DateTimeField(null=True)),
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="waves", to="studies.round"
                    ),
                ),
            ],
        ),
    ]

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0019_item_images"),
    ]

    operations = [
        migrations.CreateModel(
            name="Share",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "binding",
                    models.BooleanField(
                        default=False, help_text="They get nothing but what is allotted to them."
                    ),
                ),
                (
                    "total",
                    models.PositiveIntegerField(
                        default=0, help_text="The units that they have done or are to do."
                    ),
                ),
                (
                    "enrolment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="share",
                        to="studies.enrolment",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="shares", to="studies.round"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Allotment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.IntegerField(help_text="Where it comes in the person's queue.")),
                (
                    "origin",
                    models.CharField(
                        choices=[("dealt", "Dealt"), ("moved", "Moved"), ("given", "Given")],
                        default="dealt",
                        max_length=10,
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allotments",
                        to="studies.unit",
                    ),
                ),
                (
                    "share",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allotments",
                        to="studies.share",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["share", "position", "id"], name="allotments_in_order")],
                "constraints": [
                    models.UniqueConstraint(fields=("share", "unit"), name="no_unit_allotted_twice")
                ],
            },
        ),
    ]

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def spare_begun_rounds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A round that people have entered must not begin to wait for an invited person who never came."""
    begun = apps.get_model("studies", "Round").objects.filter(enrolments__isnull=False, imported=False)
    invited = begun.filter(study__recruits__source="invitation").order_by().values_list("pk", flat=True)
    team = apps.get_model("crowd", "Team")
    team.objects.bulk_create(team(round_id=pk, first_come=True) for pk in invited.distinct())


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0005_weighings"),
        ("studies", "0020_shares"),
    ]

    operations = [
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_come", models.BooleanField(default=False, help_text="Sharing is switched off.")),
                (
                    "design",
                    models.TextField(
                        blank=True, help_text="A stamp of the people and places at the last deal."
                    ),
                ),
                (
                    "activity",
                    models.TextField(
                        blank=True, help_text="A stamp of the answers and leases at the last deal."
                    ),
                ),
                ("dealt", models.DateTimeField(null=True)),
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="team", to="studies.round"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Coder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "off",
                    models.BooleanField(default=False, help_text="An owner has taken them off the round."),
                ),
                (
                    "taking",
                    models.BooleanField(
                        default=False, help_text="At the last deal they could be given work."
                    ),
                ),
                (
                    "credit",
                    models.IntegerField(
                        default=0,
                        help_text="Units that dealing counts as theirs: for coming late, or for work that was moved.",
                    ),
                ),
                (
                    "recruit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="coders",
                        to="crowd.recruit",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="coders", to="studies.round"
                    ),
                ),
                (
                    "share",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="coder", to="studies.share"
                    ),
                ),
            ],
            options={
                "ordering": ["recruit_id"],
                "constraints": [
                    models.UniqueConstraint(fields=("recruit", "round"), name="one_share_per_round")
                ],
            },
        ),
        migrations.RunPython(spare_begun_rounds, migrations.RunPython.noop),
    ]

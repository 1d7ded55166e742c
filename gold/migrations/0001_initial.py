import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Curation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rule", models.JSONField(default=dict)),
                (
                    "disputes",
                    models.JSONField(
                        help_text="Rows of `gold.curation.queue.Dispute`, worst first.", null=True
                    ),
                ),
                (
                    "outdated",
                    models.JSONField(
                        default=list, help_text="The ids of the decisions whose answers have changed."
                    ),
                ),
                (
                    "stamp",
                    models.TextField(
                        blank=True, help_text="Of the answers and the rule behind the disputes."
                    ),
                ),
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="curation",
                        to="studies.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "job",
                    models.BigIntegerField(
                        help_text="The job that built it, which may run twice.", unique=True
                    ),
                ),
                (
                    "replaces",
                    models.PositiveIntegerField(
                        help_text="The number of the release that it succeeds.", null=True
                    ),
                ),
                ("manifest", models.JSONField(help_text="As in manifest.json.")),
                ("files", models.JSONField(help_text="The name, size and SHA-256 of each stored file.")),
                ("checksum", models.CharField(help_text="The SHA-256 of SHA256SUMS.", max_length=64)),
                (
                    "placements",
                    models.JSONField(help_text="By split, every item placed now or earlier.", null=True),
                ),
                ("created", models.DateTimeField()),
                ("retracted", models.DateTimeField(null=True)),
                ("retraction", models.TextField(blank=True, help_text="Why it was retracted.")),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Contributor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(max_length=200)),
                (
                    "release",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contributors",
                        to="gold.release",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item", models.TextField()),
                ("revision", models.PositiveIntegerField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("accept", "Accept"),
                            ("edit", "Edit"),
                            ("exclude", "Exclude"),
                            ("reopen", "Reopen"),
                        ],
                        max_length=10,
                    ),
                ),
                ("labels", models.JSONField(default=dict, help_text="By question.")),
                ("spans", models.JSONField(help_text="Null leaves them to the rule.", null=True)),
                ("note", models.TextField(blank=True)),
                ("curator", models.CharField(max_length=150)),
                (
                    "basis",
                    models.CharField(
                        help_text="A digest of the answers that the curator saw.", max_length=32
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="studies.round",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("round", "item", "revision"), name="one_decision_per_revision"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="releases_are_numbered"),
        ),
        migrations.AddConstraint(
            model_name="contributor",
            constraint=models.UniqueConstraint(
                fields=("release", "pseudonym"), name="contributors_are_unique"
            ),
        ),
    ]

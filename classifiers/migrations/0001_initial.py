import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("gold", "0001_initial"),
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("options", models.JSONField(help_text="What was asked for, with every default filled in.")),
                (
                    "items_seen",
                    models.PositiveIntegerField(help_text="The study's item count then, for self-training."),
                ),
                (
                    "folder",
                    models.CharField(blank=True, help_text="Empty until it is trained.", max_length=100),
                ),
                (
                    "about",
                    models.JSONField(
                        help_text="From model.json, without lexicons and reference texts.", null=True
                    ),
                ),
                ("evaluation", models.TextField(blank=True, help_text="JSON text, which keeps its order.")),
                (
                    "summary",
                    models.JSONField(help_text="The evaluation's verdict and headline figures.", null=True),
                ),
                (
                    "labelled",
                    models.JSONField(
                        help_text="Counts and warnings of its last labelling of items.", null=True
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "job",
                    models.ForeignKey(
                        help_text="Its latest job.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="studies.job",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained_models",
                        to="gold.release",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained_models",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Resource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "use",
                    models.CharField(
                        choices=[("lexicon", "Lexicon"), ("reference", "Reference corpus")], max_length=10
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "content",
                    models.JSONField(help_text="By category, each entry's weight; or a list of texts."),
                ),
                ("size", models.PositiveIntegerField(help_text="How many entries or texts it has.")),
                ("warnings", models.JSONField(default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="resources",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["use", "name"],
                "constraints": [
                    models.UniqueConstraint(fields=("study", "use", "name"), name="resource_names_are_unique")
                ],
            },
        ),
        migrations.CreateModel(
            name="ModelLabel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField(help_text="The item's.")),
                ("item", models.TextField(help_text="The item's key.")),
                ("label", models.TextField()),
                ("confidence", models.FloatField()),
                (
                    "self_trained",
                    models.BooleanField(default=False, help_text="The model learned from this label."),
                ),
                (
                    "model",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="classifiers.trainedmodel",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(fields=("model", "position"), name="one_label_per_model")
                ],
            },
        ),
    ]

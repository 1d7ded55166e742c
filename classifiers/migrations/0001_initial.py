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
            name="Exchange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(help_text="Of the request's body.", max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unsent", "Not sent, or turned down without being worked on"),
                            ("sent", "Sent, and no reply is known"),
                            ("replied", "Replied"),
                        ],
                        default="unsent",
                        max_length=10,
                    ),
                ),
                (
                    "reply",
                    models.BinaryField(default=b"", help_text="The body as it came, whatever it holds."),
                ),
                ("trouble", models.TextField(blank=True, help_text="Why there is no reply.")),
                ("sent", models.DateTimeField(null=True)),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exchanges",
                        to="studies.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelAnnotator",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "model",
                    models.TextField(
                        help_text="Such as `trained:3`, `bundled:zero-shot` or `endpoint:NAME`."
                    ),
                ),
                ("title", models.TextField()),
                (
                    "prompt",
                    models.TextField(blank=True, help_text="Empty for a model that reads no instructions."),
                ),
                ("digest", models.CharField(help_text="Of the model and the prompt.", max_length=64)),
                ("instructions_version", models.PositiveIntegerField()),
                (
                    "runs",
                    models.JSONField(
                        default=list, help_text="When each began, with its options and its requests."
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
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_annotators",
                        to="studies.round",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ModelAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("items", models.JSONField(help_text="Item keys, in the order shown.")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("answered", "Answered"),
                            ("malformed", "Malformed"),
                            ("declined", "Declined"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=10,
                    ),
                ),
                ("value", models.JSONField(help_text="As the round's kind has validated it.", null=True)),
                ("fault", models.TextField(blank=True, help_text="Why there is no value.")),
                (
                    "learned",
                    models.BooleanField(
                        default=False, help_text="The model was trained on a text of this unit."
                    ),
                ),
                (
                    "answered_by",
                    models.TextField(blank=True, help_text="The model's name as the endpoint gave it."),
                ),
                ("created", models.DateTimeField()),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="classifiers.modelannotator",
                    ),
                ),
                (
                    "exchange",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="classifiers.exchange",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="studies.unit"
                    ),
                ),
            ],
            options={
                "ordering": ["unit_id"],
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
            },
        ),
        migrations.CreateModel(
            name="Retraining",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "examples",
                    models.PositiveIntegerField(help_text="The labelled items that it learned from."),
                ),
                ("placed", models.PositiveIntegerField(help_text="The units that it brought forward.")),
                ("similarity", models.CharField(help_text="`ngrams` or `embeddings`.", max_length=20)),
                (
                    "predictions",
                    models.JSONField(
                        help_text="Its labels for the hold-out, in order, while it is a point of the curve.",
                        null=True,
                    ),
                ),
                (
                    "curve",
                    models.JSONField(help_text="The learning curve, on the latest training only.", null=True),
                ),
                ("warnings", models.JSONField(default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="retrainings",
                        to="studies.round",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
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
            },
        ),
        migrations.AddConstraint(
            model_name="exchange",
            constraint=models.UniqueConstraint(fields=("round", "digest"), name="one_exchange_per_request"),
        ),
        migrations.AddConstraint(
            model_name="modelannotator",
            constraint=models.UniqueConstraint(fields=("round", "digest"), name="one_annotator_per_prompt"),
        ),
        migrations.AddConstraint(
            model_name="modelanswer",
            constraint=models.UniqueConstraint(
                fields=("annotator", "unit"), name="one_model_answer_per_unit"
            ),
        ),
        migrations.AddConstraint(
            model_name="resource",
            constraint=models.UniqueConstraint(
                fields=("study", "use", "name"), name="resource_names_are_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="modellabel",
            constraint=models.UniqueConstraint(fields=("model", "position"), name="one_label_per_model"),
        ),
    ]

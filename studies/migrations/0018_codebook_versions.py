"""Answers keep their codebook version and original value. Those that exist are of version 1."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0017_blind_answers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Codebook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                (
                    "settings",
                    models.JSONField(help_text="The round's settings, as last worded under this version."),
                ),
                (
                    "changes",
                    models.JSONField(default=list, help_text="What sets it apart from the version before."),
                ),
                ("created", models.DateTimeField()),
            ],
            options={
                "ordering": ["version"],
            },
        ),
        migrations.AddField(
            model_name="answer",
            name="codebook_version",
            field=models.PositiveIntegerField(
                db_default=1, default=1, help_text="The version that the person's screen had."
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="original",
            field=models.JSONField(
                help_text="The value as it was given, if a merge has changed it.", null=True
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="recoded",
            field=models.BooleanField(
                db_default=False, default=False, help_text="It replaced an answer that had been sent back."
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="recode",
            field=models.PositiveIntegerField(
                help_text="While it waits to be recoded: the earliest codebook version that will do.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="codebook_version",
            field=models.PositiveIntegerField(
                db_default=1,
                default=1,
                help_text="Counts the changes to its labels and questions since it opened.",
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="recoding",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Answers have been sent back for recoding."
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="unoffered",
            field=models.JSONField(
                help_text="By question and label, the codebook versions that did not offer it. The empty label stands for the whole question.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("recode__isnull", False)), fields=["enrolment", "id"], name="sent_back"
            ),
        ),
        migrations.AddField(
            model_name="codebook",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="codebooks",
                to="studies.round",
            ),
        ),
        migrations.AddConstraint(
            model_name="codebook",
            constraint=models.UniqueConstraint(fields=("round", "version"), name="codebooks_are_numbered"),
        ),
    ]

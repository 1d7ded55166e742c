import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import studies.codes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ConsentForm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consent_forms",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
            },
        ),
        migrations.CreateModel(
            name="ConsentRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("agreed", models.BooleanField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "form",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="records",
                        to="crowd.consentform",
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to="studies.participant",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Exercise",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "attempt",
                    models.PositiveSmallIntegerField(help_text="Which try at the quiz; 0 in training."),
                ),
                (
                    "number",
                    models.PositiveSmallIntegerField(help_text="The unit, from 1; 0 for beginning a try."),
                ),
                ("value", models.JSONField(null=True)),
                ("correct", models.BooleanField(default=False)),
                (
                    "explained",
                    models.BooleanField(default=False, help_text="They have read the explanation."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "enrolment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exercises",
                        to="studies.enrolment",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "sealed_token",
                    models.TextField(blank=True, help_text="Encrypted with the installation's secret key."),
                ),
                (
                    "remote_id",
                    models.CharField(blank=True, help_text="Prolific's id of the study.", max_length=100),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("none", "Not created"),
                            ("draft", "Draft"),
                            ("published", "Published"),
                            ("paused", "Paused"),
                            ("stopped", "Stopped"),
                        ],
                        default="none",
                        max_length=10,
                    ),
                ),
                (
                    "round",
                    models.CharField(
                        blank=True, help_text="The slug of the round that it links to.", max_length=50
                    ),
                ),
                (
                    "terms",
                    models.JSONField(
                        default=dict, help_text="What Prolific was sent when the draft was created."
                    ),
                ),
                (
                    "strays",
                    models.JSONField(
                        default=dict, help_text="By status, the submissions of people unknown here."
                    ),
                ),
                (
                    "followed",
                    models.DateTimeField(help_text="When the submissions were last fetched.", null=True),
                ),
                (
                    "follow_after",
                    models.DateTimeField(help_text="When they may next be fetched unasked.", null=True),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listing",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("handled", models.BooleanField(default=False, help_text="A researcher has dealt with it.")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="studies.assignment",
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="studies.enrolment",
                    ),
                ),
            ],
            options={
                "ordering": ["handled", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "remote_id",
                    models.CharField(
                        help_text="The study on Prolific that it was quoted for.", max_length=100
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[("publish", "Publish"), ("approve", "Approve"), ("bonus", "Bonus")],
                        max_length=10,
                    ),
                ),
                ("reason", models.CharField(blank=True, help_text="What a bonus is for.", max_length=100)),
                ("people", models.PositiveIntegerField()),
                ("total_cents", models.PositiveBigIntegerField(help_text="Before Prolific's fees and tax.")),
                ("currency", models.CharField(max_length=3)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("quoted", "Not confirmed"),
                            ("confirmed", "Confirmed"),
                            ("sent", "Sent"),
                            ("done", "Done"),
                            ("failed", "Failed, nothing spent"),
                            ("unknown", "Outcome unknown"),
                        ],
                        default="quoted",
                        max_length=10,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("confirmed_by", models.CharField(blank=True, max_length=150)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("sent", models.DateTimeField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="studies.job",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="orders", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Recruit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(help_text="invitation, prolific or platform.", max_length=20)),
                (
                    "identifier",
                    models.CharField(help_text="The platform's id, or the invitee's name.", max_length=200),
                ),
                (
                    "session",
                    models.CharField(
                        blank=True, help_text="What a link must carry to resume.", max_length=200
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=studies.codes.new_code,
                        help_text="The seed of their token, and an invitee's code.",
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("revoked", models.BooleanField(default=False)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "earned",
                    models.BooleanField(
                        default=False, help_text="They had completed, unexcluded, when they withdrew."
                    ),
                ),
                (
                    "submission",
                    models.CharField(
                        blank=True, help_text="Prolific's id of their submission.", max_length=200
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        blank=True, help_text="The submission's, as last fetched.", max_length=50
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "participant",
                    models.OneToOneField(
                        help_text="Null until an invitee comes, and after a withdrawal.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recruit",
                        to="studies.participant",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recruits",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("purpose", models.TextField(help_text="The reward, or a bonus with its reason.")),
                ("cents", models.PositiveIntegerField()),
                (
                    "claimed",
                    models.BooleanField(default=False, help_text="Confirmed, and not known to have failed."),
                ),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="payments", to="crowd.order"
                    ),
                ),
                (
                    "recruit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payments",
                        to="crowd.recruit",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.TextField(
                        blank=True, help_text="Why they were excluded. Empty for a reinstatement."
                    ),
                ),
                (
                    "automatic",
                    models.BooleanField(default=False, help_text="A limit of the study document made it."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="studies.participant",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("done", models.PositiveIntegerField(help_text="How many screens they had answered.")),
                ("closed", models.BooleanField(help_text="The round had closed.")),
                (
                    "enrolment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdict",
                        to="studies.enrolment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "warned",
                    models.DateTimeField(help_text="When they went on after the content warning.", null=True),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("completed", "Completed"),
                            ("no_consent", "No consent"),
                            ("screened_out", "Screened out"),
                            ("failed_quiz", "Failed the quiz"),
                            ("failed_checks", "Failed checks"),
                        ],
                        help_text="Empty while under way.",
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it ended so, for the researcher.")),
                (
                    "final",
                    models.BooleanField(
                        default=False, help_text="They get no more work in the rounds they entered."
                    ),
                ),
                ("ended", models.DateTimeField(null=True)),
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visit",
                        to="studies.participant",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="consentform",
            constraint=models.UniqueConstraint(
                fields=("study", "version"), name="consent_forms_are_numbered"
            ),
        ),
        migrations.AddConstraint(
            model_name="consentrecord",
            constraint=models.UniqueConstraint(fields=("participant", "form"), name="one_decision_per_form"),
        ),
        migrations.AddConstraint(
            model_name="exercise",
            constraint=models.UniqueConstraint(
                fields=("enrolment", "attempt", "number"), name="one_answer_per_exercise"
            ),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("action", "publish"), models.Q(("state__in", ["quoted", "failed"]), _negated=True)
                ),
                fields=("study",),
                name="published_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="recruit",
            constraint=models.UniqueConstraint(
                fields=("study", "source", "identifier"), name="one_recruit_per_person"
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("claimed", True)), fields=("recruit", "purpose"), name="paid_once"
            ),
        ),
    ]

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import studies.codes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Guess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        db_index=True, help_text="A keyed digest of the name tried.", max_length=64
                    ),
                ),
                (
                    "address",
                    models.CharField(
                        db_index=True, help_text="A keyed digest of the address.", max_length=64
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(default=studies.codes.new_pseudonym, max_length=200)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("attributes", models.JSONField(default=dict)),
                ("simulated", models.BooleanField(default=False)),
                (
                    "exclusion",
                    models.TextField(
                        blank=True, help_text="Why their work does not count. Empty while it does."
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.CharField(max_length=50)),
                ("position", models.PositiveIntegerField()),
                (
                    "document",
                    models.JSONField(help_text="This round's part of the study document, defaults included."),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=1, help_text="Counts edits, so that copies can tell their age."
                    ),
                ),
                ("instructions_version", models.PositiveIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("join_code", models.CharField(default=studies.codes.new_code, max_length=32, unique=True)),
                ("seed", models.PositiveIntegerField(default=studies.codes.new_seed)),
                ("building", models.BooleanField(default=False, help_text="A job is still writing units.")),
                (
                    "imported",
                    models.BooleanField(default=False, help_text="Its units and answers came from a file."),
                ),
                ("unit_count", models.PositiveIntegerField(default=0)),
                (
                    "pools",
                    models.JSONField(
                        default=dict, help_text="By pool, its units' first position, end and number."
                    ),
                ),
                (
                    "items_seen",
                    models.PositiveIntegerField(
                        default=0, help_text="The study's item count at the last build."
                    ),
                ),
                ("opened", models.DateTimeField(null=True)),
                ("closed", models.DateTimeField(null=True)),
                (
                    "closed_by",
                    models.JSONField(
                        help_text="The rule by which it closed itself, and what was reached.", null=True
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.CharField(max_length=50, unique=True)),
                ("title", models.TextField()),
                (
                    "document",
                    models.JSONField(
                        help_text="The study document without its rounds, which hold their own."
                    ),
                ),
                ("item_count", models.PositiveIntegerField(default=0)),
                (
                    "item_columns",
                    models.JSONField(default=list, help_text="The names of the items' further columns."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("archived", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pool",
                    models.TextField(
                        help_text="Whose places they fill; see Quota. Null until dealt.", null=True
                    ),
                ),
                (
                    "cleared",
                    models.PositiveIntegerField(
                        default=0, help_text="The round's version when they passed the way in."
                    ),
                ),
                (
                    "finished",
                    models.FloatField(
                        help_text="Unix time since which there is no work left for them.", null=True
                    ),
                ),
                ("entered", models.DateTimeField(help_text="When they last followed this round's link.")),
                (
                    "cursor",
                    models.PositiveIntegerField(
                        default=0, help_text="The position where the next search starts."
                    ),
                ),
                (
                    "done",
                    models.PositiveIntegerField(default=0, help_text="Assignments answered or skipped."),
                ),
                ("checks", models.PositiveIntegerField(default=0, help_text="Checks handed out.")),
                ("repeats", models.PositiveIntegerField(default=0, help_text="Repeats handed out.")),
                ("breaks", models.PositiveIntegerField(default=0, help_text="Breaks begun.")),
                (
                    "resting_until",
                    models.FloatField(default=0, help_text="Unix time at which the last break ends."),
                ),
                (
                    "changes",
                    models.PositiveIntegerField(
                        default=0, help_text="Grows with all that could change a report."
                    ),
                ),
                (
                    "leased_until",
                    models.FloatField(help_text="Unix time at which all their leases run out.", null=True),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="studies.participant",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="enrolments",
                        to="studies.round",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="round",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="studies.study"
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="participants", to="studies.study"
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("curator", "Curator"), ("owner", "Owner")],
                        max_length=10,
                    ),
                ),
                (
                    "invited",
                    models.BooleanField(default=False, help_text="The account was made for this membership."),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.CharField(help_text="The name of the Celery task that does it.", max_length=50),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "lane",
                    models.CharField(help_text="Jobs in one lane run one after another.", max_length=100),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("result", models.JSONField(null=True)),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "sent",
                    models.DateTimeField(help_text="When a message last went to the broker.", null=True),
                ),
                ("started", models.DateTimeField(null=True)),
                ("heartbeat", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "round",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="studies.round",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("key", models.TextField(help_text="The id that researchers and participants see.")),
                ("text", models.TextField()),
                (
                    "original",
                    models.TextField(
                        blank=True, help_text="The text as uploaded, if a preparation changed it."
                    ),
                ),
                ("text2", models.TextField(blank=True, help_text="The second text of a pair.")),
                ("target", models.TextField(blank=True)),
                ("topic", models.TextField(blank=True)),
                (
                    "parent",
                    models.TextField(blank=True, help_text="The key of the item that this one replies to."),
                ),
                ("columns", models.JSONField(default=dict)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("code", models.CharField(default=studies.codes.new_code, max_length=32, unique=True)),
                ("content_type", models.CharField(max_length=20)),
                ("content", models.BinaryField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="images", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("researcher", models.CharField(db_index=True, max_length=150)),
                (
                    "token",
                    models.CharField(
                        blank=True, help_text="Its name; empty for the browser.", max_length=100
                    ),
                ),
                (
                    "action",
                    models.TextField(help_text="The route's name and the form's action or the method."),
                ),
                ("summary", models.TextField()),
                (
                    "details",
                    models.JSONField(default=dict, help_text="What it was done to, such as the round."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_entries",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("read_only", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateTimeField(help_text="To the minute.", null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        help_text="The only study that it opens.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.IntegerField(help_text="Checks count down from −1, in the order of the document."),
                ),
                ("items", models.JSONField(help_text="Item keys.")),
                (
                    "thread",
                    models.JSONField(default=list, help_text="The keys of the items above it, oldest first."),
                ),
                (
                    "own_items",
                    models.JSONField(
                        help_text="Its items as shown, if they are not among the study's.", null=True
                    ),
                ),
                (
                    "expected",
                    models.JSONField(
                        help_text="For a check: the values allowed for each key of the answer.", null=True
                    ),
                ),
                (
                    "predicted",
                    models.TextField(
                        help_text="The label expected by the classifier that brought it forward, if one did.",
                        null=True,
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="studies.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Quota",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pool", models.TextField(blank=True)),
                ("position", models.PositiveIntegerField()),
                ("places", models.PositiveIntegerField()),
                ("taken", models.PositiveIntegerField(default=0)),
                (
                    "reserve",
                    models.PositiveIntegerField(
                        db_default=0,
                        default=0,
                        help_text="Further places, for people who find no free one in the round.",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="quotas", to="studies.round"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="quotas",
                        to="studies.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("leased", "Leased"),
                            ("expired", "Expired"),
                            ("answered", "Answered"),
                            ("skipped", "Skipped"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("work", "Work"), ("check", "Check"), ("repeat", "Repeat")],
                        default="work",
                        max_length=10,
                    ),
                ),
                (
                    "surplus",
                    models.BooleanField(
                        default=False, help_text="Answered when its place was no longer free."
                    ),
                ),
                (
                    "imported",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="Answered elsewhere, with the items in the unit's own order.",
                    ),
                ),
                ("revision", models.BigIntegerField(help_text="That of the answer which stands.", null=True)),
                (
                    "suggestion",
                    models.TextField(
                        help_text="The label that a model suggested on its screen. Empty once it is settled that none does.",
                        null=True,
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="studies.enrolment",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="studies.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(default=studies.codes.new_code, max_length=32, unique=True)),
                (
                    "files",
                    models.JSONField(
                        default=dict, help_text="By part (file, items, participants): name, size, sha256."
                    ),
                ),
                ("choices", models.JSONField(default=dict, help_text="See studies.uploads.choices.")),
                ("preview", models.JSONField(help_text="See studies.uploads.previews.", null=True)),
                (
                    "result",
                    models.JSONField(help_text="What the import added. Null until it is done.", null=True),
                ),
                ("changed", models.DateTimeField(auto_now=True)),
                (
                    "job",
                    models.ForeignKey(
                        help_text="The latest one.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="studies.job",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="withdrawals",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.BigIntegerField()),
                ("value", models.JSONField(null=True)),
                ("skip", models.TextField(blank=True, help_text="Why the unit was skipped.")),
                (
                    "milliseconds",
                    models.PositiveIntegerField(help_text="How long the unit was on screen.", null=True),
                ),
                ("instructions_version", models.PositiveIntegerField()),
                ("created", models.DateTimeField()),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="studies.assignment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("assignment", "revision"), name="one_answer_per_revision")
                ],
            },
        ),
        migrations.CreateModel(
            name="Instructions",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="instruction_versions",
                        to="studies.round",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
                "constraints": [
                    models.UniqueConstraint(fields=("round", "version"), name="instructions_are_numbered")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="enrolment",
            index=models.Index(
                condition=models.Q(("leased_until__isnull", False)), fields=["leased_until"], name="leases"
            ),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(
                fields=("participant", "round"), name="one_enrolment_per_round"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("study", "slug"), name="round_slugs_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(fields=("study", "pseudonym"), name="pseudonyms_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="one_role_per_study"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state"], name="jobs_by_state"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")), fields=("lane",), name="one_job_per_lane"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="item_ids_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "position"), name="items_are_ordered"),
        ),
        migrations.AddConstraint(
            model_name="image",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="image_names_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(fields=("round", "position"), name="units_are_ordered"),
        ),
        migrations.AddIndex(
            model_name="quota",
            index=models.Index(
                condition=models.Q(("taken__lt", models.F("places"))),
                fields=["round", "pool", "position"],
                name="free_places",
            ),
        ),
        migrations.AddIndex(
            model_name="quota",
            index=models.Index(
                condition=models.Q(("reserve__gt", 0)), fields=["round", "pool", "position"], name="reserves"
            ),
        ),
        migrations.AddConstraint(
            model_name="quota",
            constraint=models.UniqueConstraint(fields=("unit", "pool"), name="one_quota_per_unit_and_pool"),
        ),
        migrations.AddConstraint(
            model_name="quota",
            constraint=models.CheckConstraint(
                condition=models.Q(("taken__lte", models.F("places"))), name="quota_is_kept"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["enrolment", "state", "id"], name="assignments_by_state"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("enrolment", "unit", "purpose"), name="no_unit_twice"),
        ),
    ]

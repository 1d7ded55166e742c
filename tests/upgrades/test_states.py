from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from accounts.actions import ensure_researcher
from standpoint.jobs import WORK
from studies.jobs import start_job
from studies.models import Job, Study

RELEASED_JOBS = """
annotate_round answer_rows ask_on_ties build_release build_units compare_rounds copy_round
create_prolific_draft erase_copies erase_study evaluate_model examine_draft export_study find_disputes
find_paraphrases find_targets find_undo_effects follow_prolific group_assertions import_items
import_judgments import_study label_items place_prolific_order plan_waves preview_upload retrain_round
run_dry steer_prolific train_model undo_upload update_flags write_forecast write_report
"""


def test_states_are_read_from_the_slugs_and_errors_that_held_them(db):
    ada = ensure_researcher("ada")
    for slug in ("deleted", "deleted 7", "import 12 2", "arriving abc", f"inbox {ada.pk}"):
        study = Study.objects.create(slug=slug, document={})
    for error in ("Cancelled.", "No memory."):
        Job.objects.filter(pk=start_job("write_report", study).pk).update(error=error)

    migration = import_module("studies.migrations.0016_read_states")
    migration.read_states(apps, SimpleNamespace(connection=connection))

    assert list(Study.objects.order_by("pk").values_list("state", "staged_by", "inbox_of")) == [
        ("live", None, None),
        ("deleted", None, None),
        ("staging", [12, 2], None),
        ("arriving", None, None),
        ("inbox", None, ada.pk),
    ]
    assert list(Job.objects.order_by("pk").values_list("cancelled", flat=True)) == [True, False]


def test_every_job_that_an_earlier_version_may_have_queued_has_its_work():
    assert set(RELEASED_JOBS.split()) <= WORK.keys()

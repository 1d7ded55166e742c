"""The work behind each job, by the name that `start_job` is given.

Queued rows hold these names and the API shows them, so they never change. The functions may.
"""

from collections.abc import Mapping
from typing import Any

from agreement.estimates.tasks import estimate_round
from agreement.labellers.annotators import declare_model
from agreement.labellers.uploading import import_predictions
from agreement.reports.tasks import write_report
from classifiers.active.tasks import retrain_round
from classifiers.annotating.tasks import annotate_round
from classifiers.errors import refusing
from classifiers.labelling.tasks import label_corpus, label_items
from classifiers.paraphrases import find_paraphrases
from classifiers.scoring.scores import find_model_scores
from classifiers.training.predicting import answer_rows
from classifiers.training.tasks import evaluate_model, train_model
from classifiers.training.vectors import with_own_cache
from crowd.prolific.tasks import create_prolific_draft, follow_prolific, place_prolific_order, steer_prolific
from crowd.quality.tasks import update_flags
from crowd.teams.tasks import give_units, move_units, share_work
from gold.curation.tasks import ask_on_ties, find_disputes
from gold.recoding.actions import send_back
from gold.recoding.tasks import preview_recoding
from gold.releases.tasks import build_release
from planning.adaptive.tasks import plan_waves
from planning.launch.tasks import dry_run, examine_draft
from planning.pilots.tasks import compare_rounds, copy_round, write_forecast
from standpoint.transfer.exporting.actions import export_study
from standpoint.transfer.importing.actions import import_study
from studies.actions import erase_study
from studies.codebook.actions import change_codebook
from studies.codebook.tasks import preview_change
from studies.erasure.actions import erase_copies
from studies.jobs import JobFunction, Progress
from studies.models import Job
from studies.preparation.tasks import find_targets
from studies.removal.tasks import find_undo_effects
from studies.removal.undoing import undo_upload
from studies.rounds.deepening import add_judgments
from studies.rounds.units import build_units
from studies.uploads.items.images import import_images
from studies.uploads.items.importing import import_items
from studies.uploads.judgments.importing import import_judgments
from studies.uploads.previews import preview_upload
from surveys.review.tasks import group_assertions

WORK: dict[str, JobFunction] = {
    "preview_upload": preview_upload,
    "import_items": import_items,
    "import_images": import_images,
    "import_judgments": import_judgments,
    "undo_upload": undo_upload,
    "build_units": build_units,
    "add_judgments": add_judgments,
    "share_work": share_work,
    "give_units": give_units,
    "move_units": move_units,
    "erase_copies": erase_copies,
    "erase_study": erase_study,
    "group_assertions": group_assertions,
    "update_flags": update_flags,
    "create_prolific_draft": create_prolific_draft,
    "steer_prolific": steer_prolific,
    "follow_prolific": follow_prolific,
    "place_prolific_order": place_prolific_order,
    "write_report": write_report,
    "estimate_round": estimate_round,
    "run_dry": dry_run,
    "copy_round": copy_round,
    "compare_rounds": compare_rounds,
    "write_forecast": write_forecast,
    "plan_waves": plan_waves,
    "find_disputes": find_disputes,
    "ask_on_ties": ask_on_ties,
    "change_codebook": change_codebook,
    "send_back": send_back,
    "build_release": build_release,
    "export_study": export_study,
    "import_study": import_study,
    "train_model": with_own_cache(train_model),
    "evaluate_model": with_own_cache(evaluate_model),
    "answer_rows": with_own_cache(answer_rows),
    "label_items": with_own_cache(label_items),
    "label_corpus": with_own_cache(label_corpus),
    "import_predictions": import_predictions,
    "declare_model": declare_model,
    "find_paraphrases": with_own_cache(find_paraphrases),
    "annotate_round": with_own_cache(annotate_round),
    "retrain_round": retrain_round,
    **{
        one.task: one.work
        for one in (
            find_targets,
            find_undo_effects,
            examine_draft,
            preview_change,
            preview_recoding,
            find_model_scores,
        )
    },
}


def do_work(job: Job, progress: Progress) -> Mapping[str, Any]:
    with refusing():
        return WORK[job.task](job, progress)

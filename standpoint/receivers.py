"""Who hears each signal, in the order in which they are called. No other module connects one.

A signal lets an app tell the apps above it, which it may not import. Its `signals.py` says what is sent and when.
"""

from collections.abc import Callable
from typing import Any

from django.dispatch import Signal

from accounts.members.actions import end_access
from agreement import signals as agreement
from agreement.labellers.actions import erase_labels_of_items
from agreement.labellers.annotators import (
    delete_models_of_upload,
    erase_declared_model,
    keep_models_of_upload,
)
from agreement.labellers.merging import foresee_labellers, merge_labellers
from agreement.labellers.queries import predictions_for_strata
from agreement.labellers.uploading import remove_prediction_file, remove_prediction_files
from agreement.reports.actions import erase_reports, erase_reports_on_items, replace_report
from classifiers.active.reporting import add_active_learning
from classifiers.annotating.actions import erase_model_answers
from classifiers.annotating.merging import foresee_model_answers, merge_model_answers
from classifiers.annotating.queries import add_model_annotators
from classifiers.labelling.actions import discount_removed_items
from classifiers.paraphrases import request_paraphrases
from classifiers.training.erasure import erase_models_of_items, erase_models_of_person, remove_erased_models
from classifiers.training.storage import remove_study_models
from classifiers.training.vectors import erase_vectors, remove_vectors
from crowd import signals as crowd
from crowd.admission.erasing import erase_notes_and_exercises
from crowd.admission.exercises import merge_exercises
from crowd.coders.actions import erase_marks
from crowd.participants.notices import notices_of_people
from crowd.prolific.status import look_before_retiring, require_not_live
from crowd.recruitment.actions import keep_payee
from crowd.teams.tasks import keep_shared, keep_study_shared
from crowd.withdrawals.actions import withdraw_again
from gold.curation.actions import erase_decisions
from gold.curation.queries import excluded_items
from gold.recoding.decisions import foresee_decisions, merge_decisions
from gold.releases.actions import remove_files
from gold.releases.amending.release import amend_releases
from gold.releases.queries import require_unreleased, withdrawn_by_release
from planning.adaptive.report import analyze_adaptive
from standpoint.backups.earlier_states import erase_in_archives, finish_erasing
from standpoint.transfer.copies import withdraw_from_copies
from standpoint.transfer.exporting.actions import clear_exports
from studies import signals as studies
from studies.answering.browsers import remember_withdrawal
from studies.erasure.actions import erase_after
from studies.jobs.deferred import forget_results
from studies.samples.drawing import erase_names_of_strata
from studies.web.idempotency import remember_job
from surveys import signals as surveys
from surveys.review.erasing import erase_assertions, remove_their_items
from surveys.review.queries import notices_of_reviews

RECEIVERS: dict[Signal, list[Callable[..., Any]]] = {
    studies.job_started: [remember_job],
    studies.job_stopped: [erase_after, remove_prediction_file],
    studies.collecting_notices: [notices_of_people, notices_of_reviews],
    studies.places_added: [keep_shared],
    studies.finding_predictions: [predictions_for_strata],
    studies.judgments_changed: [replace_report],
    studies.importing_models: [keep_models_of_upload],
    studies.upload_undone: [delete_models_of_upload],
    studies.dropping_round: [require_unreleased],
    studies.foreseeing_change: [foresee_decisions, foresee_model_answers, foresee_labellers],
    studies.merging_labels: [merge_decisions, merge_exercises, merge_model_answers, merge_labellers],
    studies.labels_merged: [replace_report],
    studies.items_removed: [
        erase_assertions,
        erase_notes_and_exercises,
        erase_marks,
        erase_reports_on_items,
        erase_decisions,
        erase_model_answers,
        discount_removed_items,
        erase_labels_of_items,
        erase_names_of_strata,
        erase_models_of_items,
    ],
    studies.before_withdrawal: [remove_their_items],
    studies.withdrawn: [
        withdraw_from_copies,
        keep_payee,
        remember_withdrawal,
        erase_reports,
        erase_models_of_person,
        erase_declared_model,
    ],
    studies.tracing_withdrawals: [withdrawn_by_release],
    studies.erasing_copies: [
        withdraw_again,
        forget_results,
        clear_exports,
        erase_in_archives,
        amend_releases,
        remove_erased_models,
        erase_vectors,
    ],
    studies.before_archiving: [look_before_retiring],
    studies.archiving: [require_not_live],
    studies.deleting: [end_access],
    studies.study_deleted: [
        clear_exports,
        finish_erasing,
        remove_files,
        remove_study_models,
        remove_vectors,
        remove_prediction_files,
    ],
    crowd.invitations_changed: [keep_study_shared],
    surveys.listing_assertions: [request_paraphrases],
    agreement.collecting_exclusions: [excluded_items],
    agreement.analyzing: [analyze_adaptive],
    agreement.report_computed: [add_active_learning, add_model_annotators],
}

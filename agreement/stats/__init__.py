"""Reliability, scores and gold from long tables of judgments. It needs no Django; see docs/methods.md."""

from .bws import bws_report, bws_scores
from .coefficients import krippendorff_alpha
from .debate import coverage, topicality
from .errors import DataError
from .judgments import Question
from .label_gold import dawid_skene_labels, majority_labels, scale_scores
from .labels import labels_report
from .opinions import agreement_report, agreement_scores
from .population import weight_to_population
from .privacy import groups_to_suppress, suppress_small_groups
from .report import FORMAT_VERSION, Context
from .rounds import correlate_rounds, support_and_oppose
from .span_answers import span_gold
from .spans import spans_report

__all__ = [
    "FORMAT_VERSION",
    "Context",
    "DataError",
    "Question",
    "agreement_report",
    "agreement_scores",
    "bws_report",
    "bws_scores",
    "correlate_rounds",
    "coverage",
    "dawid_skene_labels",
    "groups_to_suppress",
    "krippendorff_alpha",
    "labels_report",
    "majority_labels",
    "scale_scores",
    "span_gold",
    "spans_report",
    "support_and_oppose",
    "suppress_small_groups",
    "topicality",
    "weight_to_population",
]

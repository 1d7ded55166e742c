"""What `agreement.stats` offers to a notebook."""
# ruff: noqa: F401

from agreement.stats.aggregation import dawid_skene_labels, majority_labels, scale_scores
from agreement.stats.bws.report import bws_report, bws_scores
from agreement.stats.context import Context
from agreement.stats.errors import DataError
from agreement.stats.estimates.alt_test import alternative_annotator_test
from agreement.stats.estimates.corpus import corpus_estimates
from agreement.stats.estimates.precision import labels_needed
from agreement.stats.groups.privacy import groups_to_suppress, suppress_small_groups
from agreement.stats.judgments import Question
from agreement.stats.labels.report import labels_report
from agreement.stats.opinions.population import weight_to_population
from agreement.stats.opinions.report import agreement_report, agreement_scores
from agreement.stats.reliability.coefficients import krippendorff_alpha
from agreement.stats.report import FORMAT_VERSION
from agreement.stats.rounds.joining import correlate_rounds, support_and_oppose
from agreement.stats.sets.answers import SetQuestion, majority_sets
from agreement.stats.sets.report import masi_alpha, sets_report
from agreement.stats.spans.answers import span_gold
from agreement.stats.spans.debate import coverage, topicality
from agreement.stats.spans.report import spans_report

"""The jobs that train, evaluate and label. Workers load this module, and so remove deleted models."""

from classifiers import paraphrases
from classifiers.active import retraining, scheduling
from classifiers.annotating import actions as annotating
from classifiers.labelling import actions as labelling
from classifiers.training import actions as training
from classifiers.training import predicting
from classifiers.training.erasure import remove_erased_models
from classifiers.training.storage import remove_study_models
from classifiers.training.vectors import erase_vectors, remove_vectors, with_own_cache
from studies.jobs import tick
from studies.jobs.registry import job_task
from studies.signals import erasing, study_deleted

train_model = job_task(with_own_cache(training.train_model))
evaluate_model = job_task(with_own_cache(training.evaluate_model))
answer_rows = job_task(with_own_cache(predicting.answer_rows))
label_items = job_task(with_own_cache(labelling.label_items))
find_paraphrases = job_task(with_own_cache(paraphrases.find_paraphrases))
annotate_round = job_task(with_own_cache(annotating.annotate_round))
retrain_round = job_task(with_own_cache(retraining.retrain_round))
tick.connect(scheduling.retrain_due_rounds)
study_deleted.connect(remove_study_models)
study_deleted.connect(remove_vectors)
erasing.connect(remove_erased_models)
erasing.connect(erase_vectors)

"""The jobs that train, evaluate and label. Workers load this module, and so remove deleted models."""

from classifiers import labelling, paraphrases, predicting, trainings
from classifiers.active import retraining, scheduling
from classifiers.annotating import runs
from classifiers.erasure import remove_erased_models
from classifiers.saved import remove_study_models
from classifiers.vectors import erase_vectors, remove_vectors, with_own_cache
from studies.erasure.actions import erasing
from studies.jobs import tick
from studies.retiring import study_deleted
from studies.tasks import job_task

train_model = job_task(with_own_cache(trainings.train_model))
evaluate_model = job_task(with_own_cache(trainings.evaluate_model))
answer_rows = job_task(with_own_cache(predicting.answer_rows))
label_items = job_task(with_own_cache(labelling.label_items))
find_paraphrases = job_task(with_own_cache(paraphrases.find_paraphrases))
annotate_round = job_task(with_own_cache(runs.annotate_round))
retrain_round = job_task(with_own_cache(retraining.retrain_round))
tick.connect(scheduling.retrain_due_rounds)
study_deleted.connect(remove_study_models)
study_deleted.connect(remove_vectors)
erasing.connect(remove_erased_models)
erasing.connect(erase_vectors)

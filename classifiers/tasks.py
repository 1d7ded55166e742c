"""The Celery tasks that train, evaluate and label. Workers load this module, and so remove deleted models."""

from classifiers import labelling, paraphrases, predicting, trainings
from classifiers.active import retraining, scheduling
from classifiers.annotating import runs
from classifiers.saved import remove_study_models
from studies.jobs import tick
from studies.retiring import study_deleted
from studies.tasks import job_task

train_model = job_task(trainings.train_model)
evaluate_model = job_task(trainings.evaluate_model)
answer_rows = job_task(predicting.answer_rows)
label_items = job_task(labelling.label_items)
find_paraphrases = job_task(paraphrases.find_paraphrases)
annotate_round = job_task(runs.annotate_round)
retrain_round = job_task(retraining.retrain_round)
tick.connect(scheduling.retrain_due_rounds)
study_deleted.connect(remove_study_models)

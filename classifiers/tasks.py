"""The Celery tasks that train, evaluate and label. Workers load this module, and so remove deleted models."""

from classifiers import labelling, trainings
from classifiers.saved import remove_study_models
from studies.retiring import study_deleted
from studies.tasks import job_task

train_model = job_task(trainings.train_model)
evaluate_model = job_task(trainings.evaluate_model)
label_items = job_task(labelling.label_items)
study_deleted.connect(remove_study_models)

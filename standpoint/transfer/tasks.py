from standpoint.transfer.exporting import actions as exporting
from standpoint.transfer.importing import actions as importing
from standpoint.transfer.staging import clear_hidden_studies
from studies.jobs import tick
from studies.jobs.registry import job_task
from studies.signals import erasing, study_deleted

export_study = job_task(exporting.export_study)
import_study = job_task(importing.import_study)

tick.connect(clear_hidden_studies)
tick.connect(importing.clear_imports)
tick.connect(exporting.clear_exports)
erasing.connect(exporting.clear_exports)
study_deleted.connect(exporting.clear_exports)

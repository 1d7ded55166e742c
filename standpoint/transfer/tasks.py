from standpoint.transfer import exports, imports
from standpoint.transfer.staging import clear_hidden_studies
from studies.erasure.actions import erasing
from studies.jobs import tick
from studies.retiring import study_deleted
from studies.tasks import job_task

export_study = job_task(exports.export_study)
import_study = job_task(imports.import_study)

tick.connect(clear_hidden_studies)
tick.connect(imports.clear_imports)
tick.connect(exports.clear_exports)
erasing.connect(exports.clear_exports)
study_deleted.connect(exports.clear_exports)

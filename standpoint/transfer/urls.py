from django.urls import path

from standpoint.transfer import api, views
from studies.web.routes import STUDY

api_patterns = [
    path(STUDY + "exports/", api.ExportsView.as_view(), name="exports"),
    path(STUDY + "exports/<id:job>/study.zip", api.ExportFileView.as_view(), name="export-file"),
    path("imports/", api.ImportsView.as_view(), name="imports"),
]

urlpatterns = [
    path(STUDY + "settings/export/", views.ExportPage.as_view(), name="export-study"),
    path(STUDY + "settings/export/<id:job>/study.zip", views.file, name="export-file"),
    path("import-study/", views.ImportPage.as_view(), name="import-study"),
]

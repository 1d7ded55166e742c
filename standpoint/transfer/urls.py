from django.urls import path

from standpoint.transfer import views
from standpoint.transfer.api import TransferApi
from studies.web.addresses import STUDY

api_patterns = [
    path(STUDY + "exports/", TransferApi.route(post="export"), name="exports"),
    path(STUDY + "exports/<id:job>/study.zip", TransferApi.route(get="file"), name="export-file"),
    path("imports/", TransferApi.route(post="take_in"), name="imports"),
]

urlpatterns = [
    path(STUDY + "settings/export/", views.ExportPage.as_view(), name="export-study"),
    path(STUDY + "settings/export/<id:job>/study.zip", views.file, name="export-file"),
    path("import-study/", views.ImportPage.as_view(), name="import-study"),
]

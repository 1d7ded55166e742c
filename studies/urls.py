from django.urls import path

from studies import views
from studies.answering import api as answering_api
from studies.answering import views as answering_views
from studies.api import StudiesApi
from studies.builder import views as builder_views
from studies.builder.api import DocumentsApi
from studies.codebook import views as codebook_views
from studies.codebook.api import CodebookApi
from studies.creation import views as creation_views
from studies.images import views as images_views
from studies.images.api import AssignedImageView, ItemImagesApi
from studies.items import views as items_views
from studies.items.api import ItemsApi
from studies.jobs import views as jobs_views
from studies.jobs.api import JobsApi
from studies.preparation import views as preparation_views
from studies.preparation.api import TargetsApi
from studies.removal import views as removal_views
from studies.removal.api import RemovalApi
from studies.rounds import views as rounds_views
from studies.rounds.api import RoundsApi
from studies.samples.api import SampleApi
from studies.shortfalls.api import ShortfallsApi
from studies.uploads import views as uploads_views
from studies.uploads.api import UploadsApi
from studies.web.addresses import ROUND, STUDY

urlpatterns = [
    path("join/<slug:code>/", answering_views.join, name="join"),
    path("images/<slug:code>", answering_views.image, name="image"),
    path(ROUND + "preview/", answering_views.preview, name="preview"),
    path("jobs/<id:job>/", jobs_views.job_state, name="job"),
    path("jobs/<id:job>/cancel/", jobs_views.cancel, name="cancel-job"),
    path("", views.HomePage.as_view(), name="home"),
    path("new-study/", creation_views.NewStudyPage.as_view(), name="new-study"),
    path("new-study/<slug:template>/", creation_views.TemplatePage.as_view(), name="from-template"),
    path(STUDY, views.StudyPage.as_view(), name="study"),
    path(STUDY + "items/", items_views.ItemsPage.as_view(), name="items"),
    path(STUDY + "items/targets/", preparation_views.TargetsPage.as_view(), name="targets"),
    path(STUDY + "items/uploads/<id:upload>/", uploads_views.UploadPage.as_view(), name="upload"),
    path(STUDY + "items/uploads/<id:upload>/original", uploads_views.original, name="upload-original"),
    path(STUDY + "items/uploads/<id:upload>/layout.json", uploads_views.layout, name="upload-layout"),
    path(
        STUDY + "items/uploads/<id:upload>/undo/", removal_views.UndoUploadPage.as_view(), name="undo-upload"
    ),
    path(STUDY + "items/remove/", removal_views.RemoveItemsPage.as_view(), name="remove-items"),
    path(STUDY + "items/one/", items_views.ItemPage.as_view(), name="item"),
    path(STUDY + "items/images/<slug:image>", images_views.item_image, name="item-image"),
    path(STUDY + "document/", builder_views.BuilderPage.as_view(), name="document"),
    path(STUDY + "document/check/", builder_views.DocumentCheckPage.as_view(), name="document-check"),
    path(STUDY + "document.yaml", builder_views.download, name="document-file"),
    path(STUDY + "settings/", views.SettingsPage.as_view(), name="study-settings"),
    path(ROUND, rounds_views.RoundPage.as_view(), name="round"),
    path(ROUND + "progress/", rounds_views.ProgressPage.as_view(), name="round-progress"),
    path(ROUND + "feedback/", rounds_views.SkipsPage.as_view(), name="skips"),
    path(ROUND + "feedback/comments/", rounds_views.CommentsPage.as_view(), name="comments"),
    path(ROUND + "instructions/", rounds_views.InstructionsPage.as_view(), name="instructions"),
    path(ROUND + "codebook/", codebook_views.CodebookPage.as_view(), name="codebook"),
    path(ROUND + "codebook/change/", codebook_views.CodebookChangePage.as_view(), name="change-codebook"),
]

api_patterns = [
    path("work/assignments/<id:assignment>/", answering_api.AssignmentView.as_view(), name="assignment"),
    path(
        "work/assignments/<id:assignment>/images/<slug:image>",
        AssignedImageView.as_view(),
        name="assigned-image",
    ),
    path("work/next/", answering_api.NextView.as_view(), name="next"),
    path("work/history/", answering_api.HistoryView.as_view(), name="history"),
    path("work/rounds/<slug:round>/", answering_api.ShownRoundView.as_view(), name="shown-round"),
    path("join/<slug:code>/", answering_api.JoinView.as_view(), name="join"),
    path("join/<slug:code>/work/", answering_api.StartView.as_view(), name="start"),
    path("jobs/<id:job>/", JobsApi.route(get="read"), name="job"),
    path("jobs/<id:job>/cancel/", JobsApi.route(post="cancel"), name="cancel-job"),
    path("templates/", DocumentsApi.route(get="templates"), name="templates"),
    path("templates/<slug:template>/", DocumentsApi.route(get="template"), name="template"),
    path("templates/<slug:template>/items.csv", DocumentsApi.route(get="samples"), name="template-items"),
    path("templates/<slug:template>/items.zip", DocumentsApi.route(get="archive"), name="template-archive"),
    path("document-schema/", DocumentsApi.route(get="json_schema"), name="document-schema"),
    path("studies/", StudiesApi.route(get="index", post="create"), name="studies"),
    path(STUDY, StudiesApi.route(get="read", put="replace", delete="remove"), name="study"),
    path(STUDY + "validate/", DocumentsApi.route(post="validate"), name="validate"),
    path(STUDY + "items/", ItemsApi.route(get="index", post="upload"), name="items"),
    path(STUDY + "items/remove/", RemovalApi.route(post="remove"), name="remove-items"),
    path(STUDY + "items/images/", ItemImagesApi.route(post="upload"), name="item-images"),
    path(STUDY + "items/images/<slug:image>", ItemImagesApi.route(get="read"), name="item-image"),
    path(STUDY + "items/answers/", ItemsApi.route(get="answers"), name="item-answers"),
    path(STUDY + "attention/", StudiesApi.route(get="attention"), name="attention"),
    path(STUDY + "targets/", TargetsApi.route(get="suggest"), name="targets"),
    path(STUDY + "uploads/", UploadsApi.route(get="index", post="receive"), name="uploads"),
    path(STUDY + "uploads/pseudonym/", UploadsApi.route(post="pseudonym"), name="upload-pseudonym"),
    path(
        STUDY + "uploads/<id:upload>/",
        UploadsApi.route(get="read", put="revise", delete="discard"),
        name="upload",
    ),
    path(STUDY + "uploads/<id:upload>/import/", UploadsApi.route(post="take_in"), name="upload-import"),
    path(
        STUDY + "uploads/<id:upload>/undo/", RemovalApi.route(get="foresee", post="undo"), name="undo-upload"
    ),
    path(STUDY + "uploads/<id:upload>/original", UploadsApi.route(get="original"), name="upload-original"),
    path(STUDY + "uploads/<id:upload>/layout.json", UploadsApi.route(get="layout"), name="upload-layout"),
    path(STUDY + "images/", StudiesApi.route(get="images", post="upload_image"), name="images"),
    path(STUDY + "archive/", StudiesApi.route(post="archive"), name="archive"),
    path(STUDY + "restore/", StudiesApi.route(post="restore"), name="restore"),
    path(STUDY + "jobs/", JobsApi.route(get="index"), name="jobs"),
    path(STUDY + "rounds/", RoundsApi.route(get="index"), name="rounds"),
    path(ROUND, RoundsApi.route(get="read"), name="round"),
    path(ROUND + "open/", RoundsApi.route(post="open"), name="open"),
    path(ROUND + "pause/", RoundsApi.route(post="pause"), name="pause"),
    path(ROUND + "close/", RoundsApi.route(post="close"), name="close"),
    path(ROUND + "waived/", ShortfallsApi.route(post="waive", delete="restore"), name="waived"),
    path(ROUND + "add-items/", RoundsApi.route(post="add_items"), name="add-items"),
    path(ROUND + "added-work/", RoundsApi.route(get="added_work"), name="added-work"),
    path(ROUND + "sample/", SampleApi.route(get="read", post="draw"), name="sample"),
    path(ROUND + "sample.csv", SampleApi.route(get="file"), name="sample-file"),
    path(ROUND + "preview/", RoundsApi.route(get="preview"), name="preview"),
    path(ROUND + "instructions/", RoundsApi.route(get="instructions"), name="instructions"),
    path(ROUND + "codebook/", CodebookApi.route(get="read"), name="codebook"),
    path(ROUND + "codebook/preview/", CodebookApi.route(post="preview"), name="codebook-preview"),
    path(ROUND + "codebook/changes/", CodebookApi.route(post="change"), name="codebook-changes"),
    path(ROUND + "comments/", RoundsApi.route(get="comments"), name="comments"),
    path(ROUND + "answers.jsonl", RoundsApi.route(get="answers"), name="answers"),
    path(ROUND + "skips.jsonl", RoundsApi.route(get="skips"), name="skips"),
]

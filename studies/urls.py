from django.urls import path

from studies import api, views
from studies.answering import api as answering_api
from studies.answering import views as answering_views
from studies.builder import api as builder_api
from studies.builder import views as builder_views
from studies.creation import views as creation_views
from studies.items import api as items_api
from studies.items import views as items_views
from studies.jobs import api as jobs_api
from studies.jobs import views as jobs_views
from studies.preparation import api as preparation_api
from studies.preparation import views as preparation_views
from studies.removal import api as removal_api
from studies.removal import views as removal_views
from studies.rounds import api as rounds_api
from studies.rounds import views as rounds_views
from studies.shortfalls import api as shortfalls_api
from studies.uploads import api as uploads_api
from studies.uploads import views as uploads_views
from studies.web.routes import ROUND, STUDY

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
    path(STUDY + "document/", builder_views.BuilderPage.as_view(), name="document"),
    path(STUDY + "document/check/", builder_views.DocumentCheckPage.as_view(), name="document-check"),
    path(STUDY + "document.yaml", builder_views.download, name="document-file"),
    path(STUDY + "settings/", views.SettingsPage.as_view(), name="study-settings"),
    path(ROUND, rounds_views.RoundPage.as_view(), name="round"),
    path(ROUND + "progress/", rounds_views.ProgressPage.as_view(), name="round-progress"),
    path(ROUND + "feedback/", rounds_views.SkipsPage.as_view(), name="skips"),
    path(ROUND + "feedback/comments/", rounds_views.CommentsPage.as_view(), name="comments"),
    path(ROUND + "instructions/", rounds_views.InstructionsPage.as_view(), name="instructions"),
]

api_patterns = [
    path("work/assignments/<id:assignment>/", answering_api.AssignmentView.as_view(), name="assignment"),
    path("work/next/", answering_api.NextView.as_view(), name="next"),
    path("work/history/", answering_api.HistoryView.as_view(), name="history"),
    path("work/rounds/<slug:round>/", answering_api.ShownRoundView.as_view(), name="shown-round"),
    path("join/<slug:code>/", answering_api.JoinView.as_view(), name="join"),
    path("join/<slug:code>/work/", answering_api.StartView.as_view(), name="start"),
    path("jobs/<id:job>/", jobs_api.JobView.as_view(), name="job"),
    path("jobs/<id:job>/cancel/", jobs_api.CancelView.as_view(), name="cancel-job"),
    path("templates/", builder_api.TemplatesView.as_view(), name="templates"),
    path("templates/<slug:template>/", builder_api.TemplateView.as_view(), name="template"),
    path(
        "templates/<slug:template>/items.csv", builder_api.TemplateItemsView.as_view(), name="template-items"
    ),
    path("document-schema/", builder_api.DocumentSchemaView.as_view(), name="document-schema"),
    path("studies/", api.StudiesView.as_view(), name="studies"),
    path(STUDY, api.StudyView.as_view(), name="study"),
    path(STUDY + "validate/", builder_api.ValidateView.as_view(), name="validate"),
    path(STUDY + "items/", items_api.ItemsView.as_view(), name="items"),
    path(STUDY + "items/remove/", removal_api.RemoveView.as_view(), name="remove-items"),
    path(STUDY + "items/answers/", items_api.ItemAnswersView.as_view(), name="item-answers"),
    path(STUDY + "attention/", api.AttentionView.as_view(), name="attention"),
    path(STUDY + "targets/", preparation_api.TargetsView.as_view(), name="targets"),
    path(STUDY + "uploads/", uploads_api.UploadsView.as_view(), name="uploads"),
    path(STUDY + "uploads/pseudonym/", uploads_api.PseudonymView.as_view(), name="upload-pseudonym"),
    path(STUDY + "uploads/<id:upload>/", uploads_api.UploadView.as_view(), name="upload"),
    path(STUDY + "uploads/<id:upload>/import/", uploads_api.ImportView.as_view(), name="upload-import"),
    path(STUDY + "uploads/<id:upload>/undo/", removal_api.UndoView.as_view(), name="undo-upload"),
    path(STUDY + "uploads/<id:upload>/original", uploads_api.OriginalView.as_view(), name="upload-original"),
    path(STUDY + "uploads/<id:upload>/layout.json", uploads_api.LayoutView.as_view(), name="upload-layout"),
    path(STUDY + "images/", api.ImagesView.as_view(), name="images"),
    path(STUDY + "archive/", api.ArchiveView.as_view(), name="archive"),
    path(STUDY + "restore/", api.RestoreView.as_view(), name="restore"),
    path(STUDY + "jobs/", jobs_api.JobsView.as_view(), name="jobs"),
    path(STUDY + "rounds/", rounds_api.RoundsView.as_view(), name="rounds"),
    path(ROUND, rounds_api.RoundView.as_view(), name="round"),
    path(ROUND + "open/", rounds_api.OpenView.as_view(), name="open"),
    path(ROUND + "pause/", rounds_api.PauseView.as_view(), name="pause"),
    path(ROUND + "close/", rounds_api.CloseView.as_view(), name="close"),
    path(ROUND + "waived/", shortfalls_api.WaivedView.as_view(), name="waived"),
    path(ROUND + "add-items/", rounds_api.AddItemsView.as_view(), name="add-items"),
    path(ROUND + "preview/", rounds_api.PreviewView.as_view(), name="preview"),
    path(ROUND + "instructions/", rounds_api.InstructionsView.as_view(), name="instructions"),
    path(ROUND + "comments/", rounds_api.CommentsView.as_view(), name="comments"),
    path(ROUND + "answers.jsonl", rounds_api.AnswersView.as_view(), name="answers"),
    path(ROUND + "skips.jsonl", rounds_api.AnswersView.as_view(skips=True), name="skips"),
]

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from studies.items.views import RemoveItems, UndoUpload
from studies.pages import accounts, documents, items, jobs, members, rounds, studies, targets, uploads, work
from studies.routes import ROUND, STUDY

urlpatterns = [
    path("join/<slug:code>/", work.join, name="join"),
    path("images/<slug:code>", work.image, name="image"),
    path("sign-in/<id:user>/<slug:key>/", accounts.sign_in_link, name="sign-in-link"),
    path(ROUND + "preview/", work.preview, name="preview"),
    path("jobs/<id:job>/", jobs.job_state, name="job"),
    path("jobs/<id:job>/cancel/", jobs.cancel, name="cancel-job"),
    path("", studies.Home.as_view(), name="home"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("invitation/<id:user>/<slug:key>/", accounts.Invitation.as_view(), name="invitation"),
    path("account/", accounts.Account.as_view(), name="account"),
    path("new-study/", documents.NewStudy.as_view(), name="new-study"),
    path("new-study/<slug:template>/", documents.FromTemplate.as_view(), name="from-template"),
    path(STUDY, studies.Overview.as_view(), name="study"),
    path(STUDY + "items/", items.Items.as_view(), name="items"),
    path(STUDY + "items/targets/", targets.Targets.as_view(), name="targets"),
    path(STUDY + "items/uploads/<id:upload>/", uploads.OneUpload.as_view(), name="upload"),
    path(STUDY + "items/uploads/<id:upload>/original", uploads.original, name="upload-original"),
    path(STUDY + "items/uploads/<id:upload>/layout.json", uploads.layout, name="upload-layout"),
    path(STUDY + "items/uploads/<id:upload>/undo/", UndoUpload.as_view(), name="undo-upload"),
    path(STUDY + "items/remove/", RemoveItems.as_view(), name="remove-items"),
    path(STUDY + "items/one/", items.OneItem.as_view(), name="item"),
    path(STUDY + "document/", documents.Builder.as_view(), name="document"),
    path(STUDY + "document/check/", documents.Check.as_view(), name="document-check"),
    path(STUDY + "document.yaml", documents.download, name="document-file"),
    path(STUDY + "members/", members.Members.as_view(), name="members"),
    path(STUDY + "settings/", studies.Settings.as_view(), name="study-settings"),
    path(STUDY + "settings/audit/", studies.Audit.as_view(), name="audit"),
    path(ROUND, rounds.Overview.as_view(), name="round"),
    path(ROUND + "progress/", rounds.LiveProgress.as_view(), name="round-progress"),
    path(ROUND + "feedback/", rounds.Skips.as_view(), name="skips"),
    path(ROUND + "feedback/comments/", rounds.Comments.as_view(), name="comments"),
    path(ROUND + "instructions/", rounds.Instructions.as_view(), name="instructions"),
]

from django.urls import path

from studies.api import audit, jobs, members, rounds, studies, tokens, work
from studies.routes import ROUND, STUDY

urlpatterns = [
    path("work/assignments/<id:assignment>/", work.AssignmentView.as_view(), name="assignment"),
    path("work/next/", work.NextView.as_view(), name="next"),
    path("work/history/", work.HistoryView.as_view(), name="history"),
    path("work/rounds/<slug:round>/", work.ShownRoundView.as_view(), name="shown-round"),
    path("join/<slug:code>/", work.JoinView.as_view(), name="join"),
    path("jobs/<id:job>/", jobs.JobView.as_view(), name="job"),
    path("jobs/<id:job>/cancel/", jobs.CancelView.as_view(), name="cancel-job"),
    path("account/tokens/", tokens.TokensView.as_view(), name="tokens"),
    path("account/tokens/<id:token>/", tokens.TokenView.as_view(), name="token"),
    path("account/audit/", audit.OwnAuditView.as_view(), name="own-audit"),
    path("studies/", studies.StudiesView.as_view(), name="studies"),
    path(STUDY, studies.StudyView.as_view(), name="study"),
    path(STUDY + "items/", studies.ItemsView.as_view(), name="items"),
    path(STUDY + "images/", studies.ImagesView.as_view(), name="images"),
    path(STUDY + "archive/", studies.ArchiveView.as_view(), name="archive"),
    path(STUDY + "restore/", studies.RestoreView.as_view(), name="restore"),
    path(STUDY + "members/", members.MembersView.as_view(), name="members"),
    path(STUDY + "members/<str:name>/", members.MemberView.as_view(), name="member"),
    path(STUDY + "audit/", audit.AuditView.as_view(), name="audit"),
    path(STUDY + "jobs/", jobs.JobsView.as_view(), name="jobs"),
    path(STUDY + "rounds/", rounds.RoundsView.as_view(), name="rounds"),
    path(ROUND, rounds.RoundView.as_view(), name="round"),
    path(ROUND + "open/", rounds.OpenView.as_view(), name="open"),
    path(ROUND + "pause/", rounds.PauseView.as_view(), name="pause"),
    path(ROUND + "close/", rounds.CloseView.as_view(), name="close"),
    path(ROUND + "add-items/", rounds.AddItemsView.as_view(), name="add-items"),
    path(ROUND + "preview/", rounds.PreviewView.as_view(), name="preview"),
    path(ROUND + "instructions/", rounds.InstructionsView.as_view(), name="instructions"),
    path(ROUND + "answers.jsonl", rounds.AnswersView.as_view(), name="answers"),
    path(ROUND + "skips.jsonl", rounds.AnswersView.as_view(skips=True), name="skips"),
]

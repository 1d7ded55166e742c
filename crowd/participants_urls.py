from django.urls import path

from crowd import care_api, participants_api, participants_pages
from studies.routes import ROUND, STUDY

# An imported participant's name may hold slashes.
PERSON = STUDY + "participants/<path:participant>/"

api_patterns = [
    path("work/notes/", care_api.LeaveNoteView.as_view(), name="leave-note"),
    path("work/withdraw/", care_api.WithdrawView.as_view(), name="withdraw"),
    path(STUDY + "notes/", care_api.NotesView.as_view(), name="notes"),
    path(STUDY + "notes/<id:note>/", care_api.NoteView.as_view(), name="note"),
    path(STUDY + "withdrawals/", care_api.WithdrawalsView.as_view(), name="withdrawals"),
    path(STUDY + "participants/", participants_api.ParticipantsView.as_view(), name="participants"),
    path(
        STUDY + "participants.csv", participants_api.ParticipantsFileView.as_view(), name="participants-file"
    ),
    path(PERSON + "exclude/", participants_api.ExcludeView.as_view(), name="exclude"),
    path(PERSON + "reinstate/", participants_api.ReinstateView.as_view(), name="reinstate"),
    path(PERSON + "withdraw/", participants_api.WithdrawForView.as_view(), name="withdraw-for"),
    path(PERSON, participants_api.ProfileView.as_view(), name="participant"),
    path(ROUND + "apply-limits/", participants_api.ApplyLimitsView.as_view(), name="apply-limits"),
]

urlpatterns = [
    path(STUDY + "participants/", participants_pages.Participants.as_view(), name="participants"),
    path(STUDY + "participants/one/", participants_pages.OneParticipant.as_view(), name="participant"),
    path(STUDY + "participants/notes/", participants_pages.Notes.as_view(), name="notes"),
    path(STUDY + "participants/withdrawals/", participants_pages.Withdrawals.as_view(), name="withdrawals"),
]

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import api, views
from accounts.audit import api as audit_api
from accounts.audit import views as audit_views
from accounts.members import api as members_api
from accounts.members import views as members_views
from studies.web.routes import STUDY

urlpatterns = [
    path("sign-in/<id:user>/<slug:key>/", views.sign_in_link, name="sign-in-link"),
    path("sign-in/", views.SignInPage.as_view(), name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("invitation/<id:user>/<slug:key>/", views.InvitationPage.as_view(), name="invitation"),
    path("account/", views.AccountPage.as_view(), name="account"),
    path(STUDY + "members/", members_views.MembersPage.as_view(), name="members"),
    path(STUDY + "settings/audit/", audit_views.AuditPage.as_view(), name="audit"),
]

api_patterns = [
    path("account/tokens/", api.TokensView.as_view(), name="tokens"),
    path("account/tokens/<id:token>/", api.TokenView.as_view(), name="token"),
    path("account/audit/", audit_api.OwnAuditView.as_view(), name="own-audit"),
    path(STUDY + "members/", members_api.MembersView.as_view(), name="members"),
    path(STUDY + "members/<str:name>/", members_api.MemberView.as_view(), name="member"),
    path(STUDY + "audit/", audit_api.AuditView.as_view(), name="audit"),
]

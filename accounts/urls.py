from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import views
from accounts.api import TokensApi
from accounts.audit import views as audit_views
from accounts.audit.api import AuditApi
from accounts.members import views as members_views
from accounts.members.api import MembersApi
from studies.web.addresses import STUDY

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
    path("account/tokens/", TokensApi.route(get="index", post="issue"), name="tokens"),
    path("account/tokens/<id:token>/", TokensApi.route(delete="revoke"), name="token"),
    path("account/audit/", AuditApi.route(get="own"), name="own-audit"),
    path(STUDY + "members/", MembersApi.route(get="index", post="invite"), name="members"),
    path(STUDY + "members/<str:name>/", MembersApi.route(put="change", delete="remove"), name="member"),
    path(STUDY + "audit/", AuditApi.route(get="index"), name="audit"),
]

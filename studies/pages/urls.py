from django.urls import path

from studies.pages import accounts, jobs, work
from studies.routes import ROUND

urlpatterns = [
    path("join/<slug:code>/", work.join, name="join"),
    path("images/<slug:code>", work.image, name="image"),
    path("sign-in/<id:user>/<slug:key>/", accounts.sign_in_link, name="sign-in-link"),
    path(ROUND + "preview/", work.preview, name="preview"),
    path("jobs/<id:job>/", jobs.job_state, name="job"),
]

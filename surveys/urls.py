from django.urls import path

from studies.web.addresses import ROUND
from surveys.review import views
from surveys.review.api import ReviewApi

api_patterns = [
    path(ROUND + "review/", ReviewApi.route(get="index", post="review"), name="review"),
    path(ROUND + "review/items/", ReviewApi.route(post="items"), name="reviewed-items"),
]

urlpatterns = [path(ROUND + "review/", views.ReviewPage.as_view(), name="review")]

from django.urls import path

from studies.web.routes import ROUND
from surveys.review import api, views

api_patterns = [
    path(ROUND + "review/", api.ReviewView.as_view(), name="review"),
    path(ROUND + "review/items/", api.ReviewedItemsView.as_view(), name="reviewed-items"),
]

urlpatterns = [path(ROUND + "review/", views.ReviewPage.as_view(), name="review")]

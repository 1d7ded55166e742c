from django.urls import path

from studies.routes import ROUND
from surveys import api, pages

api_patterns = [
    path(ROUND + "review/", api.ReviewView.as_view(), name="review"),
    path(ROUND + "review/items/", api.ReviewedItemsView.as_view(), name="reviewed-items"),
]

urlpatterns = [path(ROUND + "review/", pages.Review.as_view(), name="review")]

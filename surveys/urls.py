from django.urls import path

from studies.web.routes import ROUND
from surveys.review import api
from surveys.review import views as review_views

api_patterns = [
    path(ROUND + "review/", api.ReviewView.as_view(), name="review"),
    path(ROUND + "review/items/", api.ReviewedItemsView.as_view(), name="reviewed-items"),
]

urlpatterns = [path(ROUND + "review/", review_views.Review.as_view(), name="review")]

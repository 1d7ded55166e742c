from django.urls import URLPattern, path

from crowd import participants_urls, steps_api

api_patterns: list[URLPattern] = [
    path("work/steps/<slug:step>/", steps_api.StepView.as_view(), name="step"),
    *participants_urls.api_patterns,
]

urlpatterns: list[URLPattern] = [
    *participants_urls.urlpatterns,
]

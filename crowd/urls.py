from django.urls import URLPattern, path

from crowd import steps_api

api_patterns: list[URLPattern] = [
    path("work/steps/<slug:step>/", steps_api.StepView.as_view(), name="step"),
]

urlpatterns: list[URLPattern] = []

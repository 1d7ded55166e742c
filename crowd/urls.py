from django.urls import URLPattern

from crowd import participants_urls, recruitment_urls

api_patterns: list[URLPattern] = [
    *recruitment_urls.api_patterns,
    *participants_urls.api_patterns,
]

urlpatterns: list[URLPattern] = [
    *recruitment_urls.urlpatterns,
    *participants_urls.urlpatterns,
]

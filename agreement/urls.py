from django.urls import path

from agreement.reports import api
from agreement.reports import views as reports_views
from studies.web.routes import ROUND

REPORT = ROUND + "report/"

api_patterns = [
    path(REPORT, api.ReportView.as_view(), name="report"),
    path(ROUND + "report.html", api.HtmlView.as_view(), name="report-html"),
    path(REPORT + "contents/", api.ContentsView.as_view(), name="report-contents"),
    path(REPORT + "tables/<slug:table>.<slug:suffix>", api.TableView.as_view(), name="report-table"),
    path(REPORT + "charts/<slug:chart>.<slug:suffix>", api.ReportChartView.as_view(), name="report-chart"),
]

urlpatterns = [
    path(REPORT, reports_views.ReportPage.as_view(), name="report"),
    path(REPORT + "summary/", reports_views.SummaryPage.as_view(), name="report-summary"),
    path(REPORT + "tables/<slug:table>/", reports_views.TablePage.as_view(), name="report-table"),
]

from django.urls import path

from agreement.estimates.api import EstimatesApi
from agreement.estimates.views import EstimatesPage
from agreement.reports import views as reports_views
from agreement.reports.api import ReportApi
from studies.web.addresses import ROUND

REPORT = ROUND + "report/"
ESTIMATES = ROUND + "estimates/"
ESTIMATE = ESTIMATES + "<id:estimate>/"

api_patterns = [
    path(ESTIMATES, EstimatesApi.route(post="compute"), name="estimates"),
    path(ESTIMATE, EstimatesApi.route(get="read"), name="estimate"),
    path(
        ESTIMATE + "tables/<slug:table>.<slug:suffix>", EstimatesApi.route(get="table"), name="estimate-table"
    ),
    path(
        ESTIMATE + "charts/<slug:chart>.<slug:suffix>", EstimatesApi.route(get="chart"), name="estimate-chart"
    ),
    path(REPORT, ReportApi.route(get="read", post="compute"), name="report"),
    path(ROUND + "report.html", ReportApi.route(get="html"), name="report-html"),
    path(REPORT + "contents/", ReportApi.route(get="contents"), name="report-contents"),
    path(REPORT + "tables/<slug:table>.<slug:suffix>", ReportApi.route(get="table"), name="report-table"),
    path(REPORT + "charts/<slug:chart>.<slug:suffix>", ReportApi.route(get="chart"), name="report-chart"),
]

urlpatterns = [
    path(ESTIMATES, EstimatesPage.as_view(), name="estimates"),
    path(REPORT, reports_views.ReportPage.as_view(), name="report"),
    path(REPORT + "pictures/<slug:chart>/", reports_views.PicturePage.as_view(), name="report-picture"),
    path(REPORT + "summary/", reports_views.SummaryPage.as_view(), name="report-summary"),
    path(REPORT + "tables/<slug:table>/", reports_views.TablePage.as_view(), name="report-table"),
]

from django.urls import path

from nerboard.analysis.views import browser, downloads, runs, sections, suspects

# Below /tasks/<slug>/analysis/
urlpatterns = [
    path("", sections.section, name="analysis"),
    path("overall/", sections.overall, name="analysis-overall"),
    path("browser/", browser.browser, name="error-browser"),
    path("runs/<int:run_id>/", runs.run_analysis, name="run-analysis"),
    path("suspects/", suspects.suspects, name="suspect-gold"),
    path("downloads/", downloads.downloads, name="analysis-downloads"),
    path("downloads/report.html", downloads.report, name="report"),
    path("downloads/paper-kit.zip", downloads.kit, name="paper-kit"),
    path("<slug:section>/", sections.section, name="analysis-section"),
    path("<slug:part>/<slug:exhibit>.<slug:style>", sections.table, name="analysis-table"),
]

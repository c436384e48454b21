from django.contrib import admin
from django.templatetags.static import static
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from nerboard.api.site import api
from nerboard.bundles.views import export_task, import_task
from nerboard.competitions.views.tasks import home
from nerboard.organizing.views.tasks import new_task
from nerboard.serving.health import healthz
from nerboard.serving.metrics import metrics

handler500 = "nerboard.serving.errors.server_error"

task_patterns: list[URLPattern | URLResolver] = [
    path("", include("nerboard.competitions.urls")),
    path("", include("nerboard.runs.urls")),
    path("", include("nerboard.results.urls")),
    path("analysis/", include("nerboard.analysis.urls")),
    path("manage/exports/bundle.zip", export_task, name="export-task"),
    path("manage/", include("nerboard.organizing.urls")),
]

urlpatterns = [
    path("", home, name="home"),
    path("", include("nerboard.accounts.urls")),
    path("tasks/new/", new_task, name="new-task"),
    path("tasks/new/import/", import_task, name="import-task"),
    path("tasks/<slug:slug>/", include(task_patterns)),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("favicon.ico", RedirectView.as_view(url=static("nerboard/icon.svg")), name="favicon"),
]

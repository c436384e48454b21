from django.urls import path

from nerboard.runs import views

# Below /tasks/<slug>/
urlpatterns = [
    path("submit/", views.submit, name="submit"),
    path("runs/<int:run_id>/file/", views.download, name="run-file"),
    path("runs/<int:run_id>/choose/", views.choose, name="choose-run"),
    path("runs/<int:run_id>/withdraw/", views.withdraw, name="withdraw-run"),
]

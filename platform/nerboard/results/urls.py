from django.urls import path

from nerboard.results.views import boards, runs

# Below /tasks/<slug>/
urlpatterns = [
    path("leaderboard/", boards.leaderboard, name="leaderboard"),
    path("leaderboard/changes/", boards.changes, name="board-changes"),
    path("leaderboard/export.<slug:extension>", boards.export, name="export"),
    path("history/", runs.history, name="history"),
    path("runs/<int:run_id>/", runs.run, name="run"),
]

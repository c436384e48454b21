"""The pages of a task with subtasks, by who reads them, for counting their queries and timing them."""

SECTIONS = ("results", "significance", "classes", "overlap", "combinations", "errors", "data", "downloads")


def pages_of(slug, run_id, subtask, overall=None):
    """Each as a reader and a path. The run is the team's own, and counts. The phase is `test`."""
    task, api, one = f"/tasks/{slug}/", f"/api/v1/tasks/{slug}", f"?subtask={subtask}"
    boards = [one, *([f"?overall={overall}"] if overall else [])]
    visitor = [
        "",
        "questions/",
        "leaderboard/",
        *(f"leaderboard/{each}" for each in boards),
        f"leaderboard/changes/{one}",
        f"runs/{run_id}/",
        f"analysis/{one}",
        *(f"analysis/{section}/{one}" for section in SECTIONS),
        *([f"analysis/overall/?overall={overall}"] if overall else []),
    ]
    team = [
        "",
        *(f"leaderboard/{each}" for each in boards),
        *("data/", "submit/", "history/", "team/", "questions/"),
        f"runs/{run_id}/",
        f"analysis/runs/{run_id}/",
    ]
    team_api = ["", "/data", "/runs", *(f"/leaderboard{each}" for each in boards)]
    managing = [
        *("", "settings/", "subtasks/", "phases/", "teams/", "runs/", "runs/upload/", "log/", "exports/"),
        *(f"{each}{one}" for each in ("data/", "phases/test/", "phases/test/references/")),
        *("phases/test/results/", "questions/"),
    ]
    return [
        ("visitor", "/"),
        *(("visitor", task + path) for path in visitor),
        *(("team", task + path) for path in team),
        *(("team", api + path) for path in team_api),
        *(("organizer", f"{task}analysis/{path}/{one}") for path in ("browser", "suspects")),
        *(("organizer", f"{task}manage/{path}") for path in managing),
        *(("organizer", f"{api}/exports/results.csv{each}") for each in boards),
    ]

import threading

from tests.live.servers import site_on
from tests.live.site import Site, wait_until
from tests.texts import GOLD, run_missing

PUBLISH = """
from datetime import timedelta
from django.utils import timezone
from nerboard.results.publication import publish
Phase.objects.filter(task__slug="final").update(deadline=timezone.now() - timedelta(hours=1))
assert publish(Phase.objects.get(task__slug="final"), User.objects.get(username="admin"))
"""


def seen_by(site, token):
    runs = site.get("/api/v1/tasks/final/runs", token).json()["runs"]
    files = [site.get(f"/api/v1/runs/{run['id']}/file", token).content for run in runs]
    board, text = (
        site.get(f"/api/v1/tasks/final/{path}", token) for path in ("leaderboard", "data/text-test")
    )
    return runs, files, board.json(), text.content


def folder(tmp_path, name):
    (tmp_path / name).mkdir()
    return tmp_path / name


def test_a_live_site_moves_from_sqlite_to_postgresql_and_an_object_store_and_back(tmp_path):
    first_backup, second_backup = tmp_path / "first.zip", tmp_path / "second.zip"
    with site_on("embedded", folder(tmp_path, "old")) as old:
        old.start()
        for slug in ("final", "busy"):
            old.command("createtask", slug, "--scheme", "germeval", "--gold", old.file("gold.tsv", GOLD))
        token, busy = old.new_team("final", "Žluťoučký"), old.new_team("busy", "Busy")
        for count in (1, 2):
            old.submit("final", token, run_missing(count))
        old.python(PUBLISH)
        before, done = seen_by(old, token), threading.Event()

        def keep_uploading():
            while not done.wait(0.05):
                assert old.submit("busy", busy, GOLD, wait=False).status_code == 201

        uploader = threading.Thread(target=keep_uploading)
        uploader.start()
        old.command("backup", first_backup)
        done.set()
        uploader.join()
        assert "exists" in old.call("backup", first_backup).stderr
        assert "overwrites nothing" in old.call("restore", first_backup).stderr
        assert seen_by(old, token) == before

    with site_on("machines", folder(tmp_path, "new")) as new:
        cut = new.file("cut.zip", first_backup.read_bytes()[:-200])
        assert "not a complete nerboard backup" in new.call("restore", cut).stderr
        new.command("restore", first_backup)
        new.start()
        assert seen_by(new, token) == before
        assert new.submit("busy", busy, GOLD).json()["status"] == "scored"
        wait_until(
            lambda: (
                {run["status"] for run in new.get("/api/v1/tasks/busy/runs", busy).json()["runs"]}
                == {"scored"}
            )
        )
        new.command("backup", second_backup)

    with Site(folder(tmp_path, "again")) as again:
        again.command("prepare")
        again.command("restore", second_backup)
        assert seen_by(again.start(), token) == before


def test_a_backup_names_an_upload_that_is_damaged_and_a_restore_mends_it(tmp_path):
    with site_on("embedded", tmp_path) as site:
        site.command("createtask", "task", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
        site.command("backup", tmp_path / "whole.zip")
        (file,) = [each for each in tmp_path.glob("data/files/*/*") if each.read_bytes() == GOLD]
        file.write_bytes(GOLD.swapcase())
        answer = site.call("backup", tmp_path / "damaged.zip")
        assert (answer.returncode, file.name in answer.stderr) == (1, True)
        for database in tmp_path.glob("data/nerboard.sqlite3*"):
            database.unlink()
        site.command("restore", tmp_path / "whole.zip")
        assert file.read_bytes() == GOLD

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import copy

from tests.live.servers import site_on
from tests.live.site import Site, free_port, wait_until
from tests.texts import GOLD


def test_two_web_servers_and_two_workers_share_one_database_broker_and_storage(tmp_path):
    with site_on("postgresql-redis", tmp_path) as site, ExitStack() as running:

        def start(name, *arguments):
            log = running.enter_context((tmp_path / f"{name}.log").open("w"))
            process = subprocess.Popen([*site.program, *arguments], env=site.environment, stderr=log)
            running.enter_context(process)
            running.callback(process.terminate)

        assert "Password:" in site.command("prepare")
        other = copy(site)
        other.port = free_port()
        for web in (site, other):
            start(f"web-{web.port}", "web", "--bind", f"127.0.0.1:{web.port}", "--processes", "1")
        for name in ("first", "second"):
            start(name, "worker", "--queues", "score", "bulk", "train")
        start("scheduler", "scheduler")
        site.command("createtask", "shared", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
        token = site.new_team("shared", "A")
        wait_until(lambda: site.is_healthy() and other.is_healthy())

        def scored_by(name):
            return (tmp_path / f"{name}.log").read_text().count("is scored")

        runs = []
        with ThreadPoolExecutor(4) as pool:

            def both_workers_have_scored():
                runs.extend(pool.map(lambda web: web.submit("shared", token, GOLD).json(), [site, other] * 2))
                return scored_by("first") and scored_by("second")

            wait_until(both_workers_have_scored)
        assert {run["status"] for run in runs} == {"scored"}
        wait_until(lambda: scored_by("first") + scored_by("second") == len(runs))
        assert other.get(f"/api/v1/runs/{runs[0]['id']}/file", token).content == GOLD
        assert site.rows("shared") == other.rows("shared")


def test_behind_tls_the_deployment_check_is_clean(tmp_path):
    site = Site(tmp_path, NERBOARD_URL="https://tasks.example.org")
    assert "no issues (2 silenced)" in site.command("check", "--deploy", "--fail-level", "WARNING")

import itertools

import pytest

from tests.live.servers import site_on
from tests.live.site import wait_until
from tests.texts import GOLD

RECOVERY_SECONDS = 60
_numbers = itertools.count()


@pytest.fixture(scope="module", params=["embedded", "machines"])
def site(request, tmp_path_factory):
    with site_on(request.param, tmp_path_factory.mktemp("site"), settings="tests.faults.settings") as site:
        site.start()
        site.command("createtask", "night", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
        site.python("Phase.objects.update(total_quota=100)")
        yield site


@pytest.fixture
def night(site):
    wait_until(site.is_healthy)
    return Night(site)


class Night:
    """A new team on the running site, and the receipts that it holds."""

    def __init__(self, site):
        self.site, self.receipts = site, []
        self.token = site.new_team("night", f"Team {next(_numbers)}")

    def submit(self):
        answer = self.site.submit("night", self.token, GOLD, wait=False)
        assert answer.status_code == 201, answer.text
        self.receipts.append(answer.json()["id"])
        return self.receipts[-1]

    def value(self, column, table, row_id):
        return self.site.query(f"SELECT {column} FROM {table} WHERE id = {row_id}")[0][0]

    def assert_each_receipt_is_scored_once(self):
        def all_scored():
            return all(self.value("status", "runs_run", run) == "scored" for run in self.receipts)

        assert self.receipts
        wait_until(all_scored, RECOVERY_SECONDS)
        wait_until(self.site.is_healthy, RECOVERY_SECONDS)
        for run in self.receipts:
            assert self.site.query(f"SELECT COUNT(*) FROM runs_score WHERE run_id = {run}") == [(1,)]
            assert self.site.get(f"/api/v1/runs/{run}", self.token).json()["metrics"]["strict"]["f1"] == 100
        (phase,) = self.site.get("/api/v1/tasks/night", self.token).json()["phases"]
        assert phase["runs_left_in_total"] == 100 - len(self.receipts)

import stat

import psutil

from tests.live.site import Site, wait_until
from tests.texts import GOLD


def test_the_first_start_sets_the_site_up_and_ctrl_c_stops_all_of_it(tmp_path):
    with Site(tmp_path) as site:
        site.start()
        key = tmp_path / "data" / "secret-key"
        first_key = key.read_text()
        assert len(site.password) >= 16
        assert stat.S_IMODE(key.stat().st_mode) == 0o600
        page = site.get("/no/such/page/")
        assert (page.status_code, "DEBUG" in page.text) == (404, False)
        assert "script-src" not in page.headers["Content-Security-Policy"]
        sockets = psutil.Process(site.process.pid).net_connections()
        assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
        assert "Choose another with --port" in site.call("serve", "--port", site.port).stderr
        children = site.processes()
        assert len(children) >= 5
        site.stop()
        assert site.process.returncode == 0
        wait_until(lambda: not any(child.is_running() for child in children), seconds=10)
        assert ("Traceback" in site.log, "ERROR" in site.log) == (False, False)

        site.start()
        assert "Password" not in site.log
        assert key.read_text() == first_key


def test_only_a_command_that_starts_a_site_creates_one(tmp_path):
    site = Site(tmp_path)
    for command in (["backup", "site.zip"], ["exportresults", "task"], ["changepassword"], ["scheduler"]):
        done = site.call(*command)
        assert (done.returncode, f"There is no site in {tmp_path}/data" in done.stderr) == (1, True)
    assert "--demo" in site.command("serve", "--help")
    assert not list(tmp_path.iterdir())
    site.command("createtask", "first", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
    site.command("backup", "site.zip")
    site.environment["DATABASE_URL"] = f"sqlite:///{tmp_path}/empty.sqlite3"
    assert "The database holds no site" in site.call("backup", "empty.zip").stderr

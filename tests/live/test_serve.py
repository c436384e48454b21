import stat

import psutil

from tests.live.site import Site, wait_until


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
        assert "Traceback" not in site.log

        site.start()
        assert "Password" not in site.log
        assert key.read_text() == first_key

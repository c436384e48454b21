"""Many clients at once, with no proxy in front."""

import http.client
import os
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime

import psutil
import pytest
import requests

from tests.live.servers import site_on
from tests.live.site import disk_full, paused, wait_until
from tests.texts import GOLD

CROWD = 200


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with site_on("embedded", tmp_path_factory.mktemp("site"), NERBOARD_UPLOAD_MB="5") as site:
        site.start()
        site.command("createtask", "crowded", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
        site.token = site.new_team("crowded", "Crowd")
        yield site


@pytest.fixture
def connect(site):
    """Opens connections, which stay open until the test ends."""
    with ExitStack() as opened:
        yield lambda: opened.enter_context(
            closing(http.client.HTTPConnection("127.0.0.1", site.port, timeout=60))
        )


def send_run(connection, site, content=GOLD, only_bytes=None):
    request = requests.Request("POST", site.url, files={"file": ("run.tsv", content)}).prepare()
    headers = {**request.headers, "Authorization": f"Bearer {site.token}"}
    connection.request("POST", "/api/v1/tasks/crowded/runs", request.body[:only_bytes], headers)
    return connection


def test_stalled_uploads_and_downloads_stop_nothing(site, connect):
    for _ in range(CROWD):
        send_run(connect(), site, GOLD * 1000, only_bytes=20_000)
        download = connect()
        download.connect()
        download.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        download.request("GET", "/static/plotly/plotly.min.js")
    assert site.submit("crowded", site.token, GOLD).json()["status"] == "scored"
    assert site.is_healthy()
    download.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    assert download.getresponse().read(200) in site.get("/static/plotly/plotly.min.js").content


def test_a_client_that_sends_too_much_without_listening_still_gets_the_answer(site, connect):
    answer = send_run(connect(), site, bytes(30_000_000)).getresponse()
    assert (answer.status, b"larger than 5 MB" in answer.read()) == (413, True)


def test_an_upload_that_cannot_be_spooled_gets_503(site):
    with disk_full(site.processes("web")):
        assert site.submit("crowded", site.token, os.urandom(2_000_000)).status_code == 503
    assert site.submit("crowded", site.token, GOLD).status_code == 201


def test_a_double_click_on_sign_up_signs_in(site):
    page = site.get("/accounts/signup/")
    fields = {"username": "twice", "email": "twice@example.org"}
    fields |= dict.fromkeys(["password1", "password2"], "a long one")
    fields["csrfmiddlewaretoken"] = re.search(r'"csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: requests.post(page.url, fields, cookies=page.cookies), range(2)))
    assert [(each.status_code, each.url) for each in answers] == [(200, site.url + "/")] * 2


def test_a_web_process_that_dies_is_replaced(site):
    before = site.processes("web")
    for process in before:
        process.kill()
    psutil.wait_procs(before, timeout=30)
    wait_until(site.is_healthy)


def test_a_web_process_reports_the_uploads_that_it_holds(site):
    def processes_behind():
        return site.query("SELECT process FROM jobs_backlog")

    site.query("DELETE FROM jobs_backlog")  # a process that another test killed may have left its row
    with ThreadPoolExecutor(1) as pool, paused(site.processes("worker", "score")):
        answer = pool.submit(site.submit, "crowded", site.token, GOLD)
        wait_until(processes_behind)
        site.processes("worker", "score")[0].resume()
    assert answer.result().status_code == 201
    wait_until(lambda: not processes_behind())


def test_uploads_that_were_sent_in_time_are_accepted_however_late_the_server_gets_to_them(site, connect):
    with paused(site.processes("web")):
        punctual = [send_run(connect(), site) for _ in range(CROWD)]
        time.sleep(0.1)  # the kernel's clock for arrivals ticks every few milliseconds
        site.python(f"Phase.objects.update(deadline={datetime.now(UTC).isoformat()!r})")
        late = send_run(connect(), site)
    assert [each.getresponse().status for each in punctual] == [201] * CROWD
    assert late.getresponse().status == 403

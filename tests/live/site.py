"""A real `nerboard serve`, with its own data folder, on a free loopback port."""

import contextlib
import os
import re
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import psutil
import psycopg
import requests

from tests.needs import ROOT


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=90):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


@contextlib.contextmanager
def paused(processes):
    assert processes
    for process in processes:
        process.suspend()
    try:
        yield processes
    finally:
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.resume()


@contextlib.contextmanager
def disk_full(processes):
    assert processes
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    try:
        yield
    finally:
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


class Site:
    def __init__(self, folder, program=(sys.executable, "-m", "nerboard"), settings=None, **environment):
        self.folder, self.program, self.port = folder, list(program), free_port()
        self.environment = {**os.environ, "NERBOARD_DATA": str(folder / "data"), **environment}
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        if settings:
            self.environment |= {
                "DJANGO_SETTINGS_MODULE": settings,
                "PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])),
            }
        self.process = None
        self.ahead = timedelta()

    def launch(self, command):
        with (self.folder / "serve.log").open("w") as log:
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=subprocess.STDOUT
            )

    def start(self, *options):
        self.launch([*self.program, "serve", "--port", str(self.port), *options])
        wait_until(lambda: "is running at" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        if found := re.search(r"^Password: (\S+)$", self.log, re.MULTILINE):
            self.password = found[1]
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        print(self.log if self.process else "")  # pytest shows it when a test fails

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def is_healthy(self):
        with contextlib.suppress(requests.ConnectionError):
            return self.get("/healthz").ok

    @property
    def log(self):
        return (self.folder / "serve.log").read_text()

    def call(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)

    def command(self, *arguments):
        done = self.call(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def python(self, code):
        """Run code in the site's shell, where the models are imported."""
        return self.command("shell", "--verbosity", "0", "--command", code).strip()

    def query(self, statement):
        """Run SQL without going through the processes under test, and return its rows."""
        if hasattr(self, "database"):
            connection = psycopg.connect(self.database.url)
        else:
            connection = sqlite3.connect(self.folder / "data" / "nerboard.sqlite3", timeout=30)
        with contextlib.closing(connection), connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def processes(self, *words):
        """The site's processes whose command line has all of these words."""
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                found += [child] if set(words) <= set(" ".join(child.cmdline()).split()) else []
        return found

    def file(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def new_team(self, slug, name):
        """The team's token."""
        return self.command("createteam", slug, name).split()[-1]

    def get(self, path, token=None, **parameters):
        return requests.get(self.url + path, parameters, headers=_authorization(token), timeout=60)

    def submit(self, slug, token, content, wait=True, **fields):
        return requests.post(
            f"{self.url}/api/v1/tasks/{slug}/runs",
            params={"wait": str(wait).lower()},
            data=fields,
            files={"file": ("run.txt", content)},
            headers=_authorization(token),
            timeout=60,
        )

    def rows(self, slug):
        return self.get(f"/api/v1/tasks/{slug}/leaderboard").json()["rows"]

    def now(self):
        return datetime.now(UTC) + self.ahead

    def move_clock(self, by):
        self.ahead += by
        self.file("clock.new", str(self.ahead.total_seconds()).encode()).replace(
            self.folder / "data" / "clock"
        )


def _authorization(token):
    return {"Authorization": f"Bearer {token}"} if token else {}

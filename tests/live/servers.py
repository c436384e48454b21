"""Real Redis and PostgreSQL servers on loopback, for the length of a test."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import redis

from tests.live.site import Site, free_port, wait_until
from tests.needs import lacking


class Server:
    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, **self.options)
        wait_until(lambda: self.answers() or self.process.poll() is not None)
        assert self.process.poll() is None, f"{self.command[0]} did not start"
        return self

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait(30)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Server):
    stop_signal = 9  # it keeps nothing on disk, as after a crash

    def __init__(self):
        program = shutil.which("redis-server") or lacking("redis-server is not installed")
        self.folder, self.port = tempfile.mkdtemp(prefix="nerboard-redis-"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.options = {"cwd": self.folder}

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class PostgreSQL(Server):
    stop_signal = 2  # a fast shutdown, which drops the clients

    def __init__(self):
        search = os.pathsep.join([*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]])
        initdb = shutil.which("initdb", path=search) or lacking("the PostgreSQL server is not installed")
        self.folder, self.port = tempfile.mkdtemp(prefix="nerboard-postgresql-"), free_port()
        self.url = f"postgres://nerboard@127.0.0.1:{self.port}/postgres"
        self.options = {"cwd": self.folder, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        creation = [
            initdb,
            "-D",
            self.folder,
            "-U",
            "nerboard",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run(creation, check=True, stdout=subprocess.DEVNULL, **self.options)
        postgres = Path(initdb).with_name("postgres")
        self.command = [postgres, "-D", self.folder, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


@contextmanager
def site_on(stack, folder, **options):
    """A site that is not started yet: "embedded", or with its own PostgreSQL and Redis."""
    with ExitStack() as parts:
        if stack == "embedded":
            yield parts.enter_context(Site(folder, **options))
            return
        database, broker = parts.enter_context(PostgreSQL()), parts.enter_context(Redis())
        site = parts.enter_context(Site(folder, DATABASE_URL=database.url, REDIS_URL=broker.url, **options))
        site.database, site.broker = database, broker
        yield site

"""Real Redis, PostgreSQL and SeaweedFS servers on loopback, for the length of a test."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

import boto3
import psycopg
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.live.machines import Machines
from tests.live.site import Site, free_port, wait_until
from tests.needs import ROOT, lacking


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

    def __init__(self, *options):
        program = shutil.which("redis-server") or lacking("redis-server is not installed")
        self.folder, self.port = tempfile.mkdtemp(prefix="nerboard-redis-"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *options]
        self.options = {"cwd": self.folder}

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class PostgreSQL(Server):
    stop_signal = 2  # a fast shutdown, which drops the clients

    def __init__(self, *options):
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
        self.command = [
            postgres,
            "-D",
            self.folder,
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
            *options,
        ]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class SeaweedFS(Server):
    """An S3 store with the buckets `private` and `public`. Anyone may read the second."""

    stop_signal = 9
    KEY, SECRET = "nerboard", "a/secret+key"

    def __init__(self):
        search = os.pathsep.join([str(ROOT / ".venv-seaweedfs" / "bin"), os.environ["PATH"]])
        program = shutil.which("weed", path=search) or lacking("SeaweedFS is not installed")
        self.folder = tempfile.mkdtemp(prefix="nerboard-seaweedfs-")
        site_key = {"accessKey": self.KEY, "secretKey": self.SECRET}
        test_key = {"accessKey": "test", "secretKey": self.SECRET}
        identities = [
            {"name": "site", "credentials": [site_key], "actions": ["Read", "Write", "List"]},
            {"name": "test", "credentials": [test_key], "actions": ["Admin", "Read", "Write", "List"]},
            {"name": "anonymous", "actions": ["Read:public"]},
        ]
        Path(self.folder, "s3.json").write_text(json.dumps({"identities": identities}))
        parts = ("master", "volume", "filer", "s3")
        ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
        self.port = ports["s3.port"]
        options = {"dir": ".", "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.config": "s3.json", **ports}
        options |= {"master.peers": "none", "master.telemetry": "false", "s3.port.iceberg": 0}
        options |= {"master.volumeSizeLimitMB": 64, "volume.max": 100, "volume.minFreeSpace": "100MiB"}
        options |= {f"{part}.localSocket": f"{self.folder}/{part}.socket" for part in ("filer", "s3")}
        self.command = [program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        self.options = {"cwd": self.folder, "stderr": subprocess.DEVNULL}
        self.endpoint = f"http://127.0.0.1:{self.port}"
        self.client = boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            aws_access_key_id="test",
            aws_secret_access_key=self.SECRET,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=5),
        )

    def url_of(self, bucket):
        return f"s3+http://{self.KEY}:{self.SECRET}@127.0.0.1:{self.port}/{bucket}/site"

    def names(self, bucket="private"):
        listing = self.client.list_objects_v2(Bucket=bucket, Prefix="site/")
        return [each["Key"].removeprefix("site/") for each in listing.get("Contents", [])]

    def answers(self):
        try:
            there = {bucket["Name"] for bucket in self.client.list_buckets()["Buckets"]}
            for bucket in {"private", "public"} - there:
                self.client.create_bucket(Bucket=bucket)
            self.client.put_object(Bucket="private", Key="ready", Body=bytes(4096))
        except (BotoCoreError, ClientError):
            return False
        return True


@cache
def _migrated_database():
    """Migrating takes seconds, so the embedded sites of one test process start from a copy."""
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.command("prepare")
        site.python("User.objects.all().delete()")  # so that each site prints its own password
        with closing(sqlite3.connect(Path(folder, "data", "nerboard.sqlite3"))) as database:
            database.execute("VACUUM INTO ?", [f"{folder}/copy"])
        return Path(folder, "copy").read_bytes()


@contextmanager
def site_on(stack, folder, **options):
    """A site that is not started yet: "embedded", "postgresql-redis", or "machines", which adds a store."""
    with ExitStack() as parts:
        if stack == "embedded":
            (folder / "data").mkdir(mode=0o700)
            (folder / "data" / "nerboard.sqlite3").write_bytes(_migrated_database())
            yield parts.enter_context(Site(folder, **options))
            return
        database, broker = parts.enter_context(PostgreSQL()), parts.enter_context(Redis())
        options |= {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        if stack == "machines":
            store = parts.enter_context(SeaweedFS())
            site = parts.enter_context(Machines(folder, STORAGE_URL=store.url_of("private"), **options))
            site.store = store
        else:
            site = parts.enter_context(Site(folder, **options))
        site.database, site.broker = database, broker
        yield site

"""What the environment variables do to a real process."""

import multiprocessing
import os
import socket
import ssl
from contextlib import contextmanager

import pytest
import requests
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from nerboard.environment import read_environment
from nerboard.object_storage import ObjectStorage
from tests.live.servers import Redis, SeaweedFS
from tests.live.site import Site, free_port

PASSWORD = "a/b?c#d"
BROKER_ANSWERS = "from nerboard.jobs import broker; print(broker.is_reachable())"
SEND_MAIL = """
from nerboard.jobs.attempts import run_next
from nerboard.jobs.work import queue_mail
queue_mail(["team@example.org"], "Žluťoučký", "The body")
run_next("bulk")
print(Job.objects.filter(failures=1).delete()[0])
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("prepared"))
    site.command("prepare")
    return site.environment["NERBOARD_DATA"]


@pytest.fixture
def site_with(tmp_path, data):
    return lambda **variables: Site(tmp_path, NERBOARD_DATA=data, **variables)


@pytest.fixture
def authority(tmp_path):
    authority = trustme.CA()
    authority.file = str(tmp_path / "authority.pem")
    authority.cert_pem.write_to_path(authority.file)
    return authority


@pytest.mark.parametrize("command", ["serve", "backup", "check"])
def test_every_command_names_a_mistake_before_it_creates_anything(tmp_path, command):
    done = Site(tmp_path, NERBOARD_URL="tasks.example.org").call(command)
    assert (done.returncode, done.stderr) == (1, "NERBOARD_URL must look like https://tasks.example.org.\n")
    assert not list(tmp_path.iterdir())


def test_a_database_that_is_not_there_is_named_without_its_password(tmp_path):
    done = Site(tmp_path, DATABASE_URL=f"postgres://user:{PASSWORD}@127.0.0.1:{free_port()}/name").call(
        "prepare"
    )
    assert done.stderr.startswith("The database of DATABASE_URL cannot be used")
    assert (done.stderr.count("\n"), "c#d" in done.stderr) == (1, False)


@pytest.mark.parametrize(
    ("host", "reached_at", "stranger"), [("0.0.0.0", "127.0.0.1", 200), ("::1", "[::1]", 400)]
)
def test_serve_answers_wherever_it_listens(site_with, host, reached_at, stranger):
    if host == "::1" and not _has_ipv6():
        pytest.skip("this machine has no IPv6")
    with site_with() as site:
        site.start("--host", host)
        url = f"http://{reached_at}:{site.port}/"
        assert requests.get(url).status_code == 200
        assert requests.get(url, headers={"Host": "lab-server.example.org"}).status_code == stranger


def _has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def test_hsts_leaves_subdomains_alone(site_with):
    page = "Client().get('/legal/', secure=True, SERVER_NAME='example.org')"
    site = site_with(NERBOARD_URL="https://example.org")
    header = site.python(f"from django.test import Client; print({page}['Strict-Transport-Security'])")
    assert header == "max-age=2592000"


def test_redis_needs_a_trusted_certificate_for_its_own_name_and_celerys_variables_count_for_nothing(
    site_with, authority, tmp_path
):
    certificate = tmp_path / "redis.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
    port = free_port()
    tls = ["--tls-port", str(port), "--tls-auth-clients", "no"]
    with Redis(*tls, "--tls-cert-file", certificate, "--tls-key-file", certificate):
        trust, elsewhere = f"?ssl_ca_certs={authority.file}", f"redis://127.0.0.1:{free_port()}/0"
        for url, answers in [
            (f"rediss://127.0.0.1:{port}/0{trust}", "True"),
            (f"rediss://127.0.0.1:{port}/0", "False"),
            (f"rediss://localhost:{port}/0{trust}", "False"),
        ]:
            assert site_with(REDIS_URL=url, CELERY_BROKER_URL=elsewhere).python(BROKER_ANSWERS) == answers


@contextmanager
def mail_server(authority, starts_with_tls):
    """The port of a server that takes mail only over TLS and after a login, and the mails that it took."""
    context, mails = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(context)

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            mails.append((session.authenticated, envelope.rcpt_tos, b"The body" in envelope.content))
            return "250 OK"

    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"me@example.org", PASSWORD.encode()), handled=False)

    tls = {"ssl_context": context, "auth_require_tls": False}
    if not starts_with_tls:
        tls = {"tls_context": context, "require_starttls": True}
    server = Controller(Handler(), "127.0.0.1", free_port(), authenticator=authenticate, **tls)
    server.start()
    try:
        yield server.port, mails
    finally:
        server.stop()


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl", "smtps"])
def test_mail_goes_over_tls_with_a_login_and_only_to_a_trusted_server(site_with, authority, scheme):
    with mail_server(authority, starts_with_tls=scheme != "smtp+tls") as (port, mails):
        url = f"{scheme}://me@example.org:{PASSWORD}@127.0.0.1:{port}"
        assert (site_with(EMAIL_URL=url).python(SEND_MAIL), mails) == ("1", [])
        assert site_with(EMAIL_URL=url, SSL_CERT_FILE=authority.file).python(SEND_MAIL) == "0"
        assert mails == [(True, ["team@example.org"], True)]


def test_a_forked_process_has_its_own_connection_to_the_store():
    options = read_environment({"STORAGE_URL": f"s3+http://key:secret@127.0.0.1:{free_port()}/bucket"})
    storage = ObjectStorage(**options["STORAGE_URL"])
    parents = storage.bucket.meta.client
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(storage.bucket.meta.client is parents)
    )
    child.start()
    child.join()
    assert (child.exitcode, storage.bucket.meta.client) == (0, parents)


def test_a_site_does_not_start_on_a_bucket_that_is_public_missing_or_not_its_own(tmp_path):
    with SeaweedFS() as store:
        for url, cause in [
            (store.url_of("public"), "can be read without a key"),
            (store.url_of("private").replace(store.SECRET, "wrong"), "SignatureDoesNotMatch"),
            (store.url_of("missing"), "cannot be used"),
        ]:
            done = Site(tmp_path, STORAGE_URL=url).call("prepare")
            assert (done.returncode, "STORAGE_URL" in done.stderr, cause in done.stderr) == (1, True, True)
            assert store.SECRET not in done.stderr
        assert store.names("public") == []

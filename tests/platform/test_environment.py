import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from kombu.utils.url import parse_url

from nerboard.environment import VARIABLES, read_environment
from tests.needs import ROOT

PASSWORD = "un/mis?tak#ab@le:[+$"


def read(name, text):
    return read_environment({name: text})[name]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("NERBOARD_URL", "tasks.example.org", "https://"),
        ("NERBOARD_URL", "https://example.org/tasks", "below a path"),
        ("NERBOARD_URL", "https://", "host name"),
        ("NERBOARD_URL", "http://lab_server", "underscore"),
        ("NERBOARD_URL", "http://[::1", "must look like"),
        ("DATABASE_URL", "mysql://user:hidden@host/name", "postgres://"),
        ("DATABASE_URL", "postgres://user:hidden@host", "database's name"),
        ("DATABASE_URL", "postgres://user:hidden/name", "port"),
        ("REDIS_URL", "amqp://:hidden@host", "redis://"),
        ("REDIS_URL", "redis://:hidden@host/first", "number of a database"),
        ("REDIS_URL", "rediss://:hidden@host/0?ssl_cert_reqs=none", "ssl_ca_certs"),
        ("EMAIL_URL", "user:hidden@host", "smtp+tls://"),
        ("EMAIL_URL", "smtp://user:hidden", "port"),
        ("EMAIL_URL", "smtp+tls://user:hidden@host:465", "smtp+ssl://"),
        ("EMAIL_URL", "smtps://user:hidden@host:587", "smtp+tls://"),
        ("STORAGE_URL", "s3://key:hidden@host", "bucket"),
        ("STORAGE_URL", "s3://bucket/prefix", "KEY:SECRET"),
        ("NERBOARD_OIDC_ISSUER", "http://login.example.org", "https://"),
        ("NERBOARD_MAIL_FROM", "Shared tasks", "@"),
        ("NERBOARD_UPLOAD_MB", "100MB", "whole number"),
        ("NERBOARD_THREADS", "0", "1 or more"),
        ("NERBOARD_LOG_LEVEL", "loud", "INFO"),
    ],
)
def test_a_mistake_names_its_variable_and_no_secret(name, text, cause):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} .*{re.escape(cause)}") as refusal:
        read(name, text)
    assert "hidden" not in str(refusal.value)


def test_all_mistakes_are_named_at_once_with_what_is_missing():
    environment = {
        "NERBOARD_THREADS": "many",
        "NERBOARD_GITHUB_SECRET": "hidden",
        "DATABASE_URL": "postgres://host/name",
        "STORAGE_URL": "s3://key:hidden@host/bucket",
    }
    with pytest.raises(ImproperlyConfigured) as refusal:
        read_environment(environment)
    named = [line.split()[0] for line in str(refusal.value).splitlines()]
    assert named == ["NERBOARD_THREADS", "NERBOARD_GITHUB_ID", "SECRET_KEY"]


@pytest.mark.parametrize("written", [PASSWORD, "un%2Fmis%3Ftak%23ab%40le%3A%5B%2B%24"])
def test_a_password_may_be_written_as_it_is_or_escaped(written):
    database = read("DATABASE_URL", f"postgres://user:{written}@host:5433/name?sslmode=require")
    assert [database[key] for key in ("PASSWORD", "HOST", "PORT", "NAME")] == [PASSWORD, "host", 5433, "name"]
    assert database["OPTIONS"] == {"sslmode": "require"}
    assert parse_url(read("REDIS_URL", f"redis://:{written}@host/0"))["password"] == PASSWORD
    mail = read("EMAIL_URL", f"smtp+tls://me@example.org:{written}@host")
    assert (mail["EMAIL_HOST_USER"], mail["EMAIL_HOST_PASSWORD"]) == ("me@example.org", PASSWORD)
    assert read("STORAGE_URL", f"s3://key:{written}@host/bucket")["secret_key"] == PASSWORD


def test_values_are_taken_as_meant():
    assert read("SECRET_KEY", "$HOME") == "$HOME"
    assert read("NERBOARD_URL", "HTTPS://Tasks.example.org:443/ ") == "https://tasks.example.org"
    assert read("NERBOARD_URL", "http://[::1]:8000") == "http://[::1]:8000"
    assert read("NERBOARD_LOG_LEVEL", "debug") == "DEBUG"
    assert read("DATABASE_URL", "postgres:///name?host=/run/postgresql")["OPTIONS"] == {
        "host": "/run/postgresql"
    }
    assert read("EMAIL_URL", "smtps://host")["EMAIL_PORT"] == 465
    assert read_environment(dict.fromkeys(VARIABLES, "")) == read_environment({})


def test_compose_passes_on_every_variable_and_the_manual_lists_it():
    compose, manual = ((ROOT / path).read_text() for path in ("deploy/compose.yaml", "docs/operators.md"))
    assert [name for name in VARIABLES if f"    {name}: " not in compose or f"`{name}`" not in manual] == []

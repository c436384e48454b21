import pytest
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection

from tests.platform.world import World


@pytest.fixture(autouse=True)
def _database_and_storage(db, settings, tmp_path):
    backend = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = settings.STORAGES | {"default": backend}


@pytest.fixture(autouse=True)
def _ids_from_one(db):
    """As on SQLite. PostgreSQL's sequences outlast the rollback of the test before."""
    if statements := connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
        with connection.cursor() as cursor:
            cursor.execute("".join(statements))


@pytest.fixture(autouse=True)
def _no_lease_renewal(monkeypatch):
    """The renewing thread cannot see the test's transaction, and would take a long job for cancelled."""
    monkeypatch.setattr("nerboard.jobs.attempts.RENEW_SECONDS", 3600)


@pytest.fixture
def world():
    return World()


@pytest.fixture
def outbox(settings, mailoutbox):
    """The mails of a site that has a mail server."""
    settings.HAS_MAIL = True
    return mailoutbox

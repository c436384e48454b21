import pytest

from tests.platform.world import World


@pytest.fixture(autouse=True)
def _database_and_storage(db, settings, tmp_path):
    backend = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = settings.STORAGES | {"default": backend}


@pytest.fixture
def world():
    return World()


@pytest.fixture
def outbox(settings, mailoutbox):
    """The mails of a site that has a mail server."""
    settings.HAS_MAIL = True
    return mailoutbox

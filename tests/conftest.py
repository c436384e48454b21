import gc

import pytest
from hypothesis import settings

from tests.needs import CORPORA, lacking

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# These wait for real processes most of the time, so they begin first and the rest fills the gaps.
WAITING_FOLDERS = ["faults", "live", "releases", "browser"]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    if config.pluginmanager.hasplugin("xdist"):
        for item in items:
            # One process takes all tests that share a site: those of a file, and all that use the browser.
            group = "browser" if item.path.parent.name == "browser" else item.nodeid.partition("::")[0]
            item.add_marker(pytest.mark.xdist_group(group))
    yield  # pytest-django puts its own tests first
    order = {name: position for position, name in enumerate(WAITING_FOLDERS)}
    items.sort(key=lambda item: order.get(item.path.parent.name, len(order)))


def pytest_collection_finish():
    gc.freeze()  # or every collection of garbage searches all the tests and libraries


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="run tests/platform on PostgreSQL, not SQLite")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """With --postgresql, each test process gets a server of its own."""
    if not request.config.getoption("postgresql"):
        yield
        return
    from django.db import connections

    from nerboard.environment import read_environment
    from tests.live.servers import PostgreSQL

    with PostgreSQL("-F") as server:  # without fsync
        database = read_environment({"DATABASE_URL": server.url})["DATABASE_URL"]
        connections.settings["default"] |= {**database, "OPTIONS": {}}
        del connections["default"]
        yield


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora and runs, which are not part of the project."""
    if not (CORPORA / "expected.json").exists():
        lacking(f"the real corpora are not in {CORPORA}; set NERBOARD_CORPORA to their folder")
    return CORPORA


def pytest_make_parametrize_id(val, argname):
    # Packed files carry the time, and parallel test processes must agree on every test's name.
    return argname if isinstance(val, bytes) else None

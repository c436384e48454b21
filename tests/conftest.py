import pytest
from hypothesis import settings

from tests.needs import CORPORA, lacking

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora and runs, which are not part of the project."""
    if not (CORPORA / "expected.json").exists():
        lacking(f"the real corpora are not in {CORPORA}; set NERBOARD_CORPORA to their folder")
    return CORPORA


def pytest_make_parametrize_id(val, argname):
    # Packed files carry the time, and parallel test processes must agree on every test's name.
    return argname if isinstance(val, bytes) else None

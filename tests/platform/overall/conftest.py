import pytest

from tests.platform.overall.cup import Cup


@pytest.fixture
def cup():
    return Cup()

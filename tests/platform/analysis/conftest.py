import pytest

from tests.platform.analysis.contest import Contest


@pytest.fixture
def contest():
    return Contest(detail=True)

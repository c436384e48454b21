import pytest

from tests.platform.subtasks.languages import Languages


@pytest.fixture
def languages():
    return Languages()

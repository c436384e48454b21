import pytest

import nerbaselines
from tests.baselines.corpora import made_up


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The path of a model trained on the made-up corpus of a scheme. Each is trained once."""
    folder = tmp_path_factory.mktemp("models")

    def path_of(scheme, recipe="fast"):
        path = folder / f"{scheme}-{recipe}"
        if not path.exists():
            nerbaselines.train(made_up(scheme), path, recipe=recipe, language="none")
        return path

    return path_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"

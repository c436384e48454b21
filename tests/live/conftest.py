import pytest

from tests.live.servers import site_on


@pytest.fixture(scope="module", params=["embedded", "postgresql-redis"])
def site(request, tmp_path_factory):
    with site_on(request.param, tmp_path_factory.mktemp("site")) as running:
        yield running.start()

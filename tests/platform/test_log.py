import errno
from urllib.parse import quote

import pytest
from django.db import OperationalError
from django.test import Client
from django.urls import reverse

from nerboard.outages import DiscreetFormatter
from tests.platform.leaks.routes import all_routes

SECRET = "unmistakable"
# `key` of the data routes names a file, which is no secret.
SECRET_ROUTES = [
    (name, parameters)
    for name, parameters in all_routes()
    if "code" in parameters or (name.startswith("account") and "key" in parameters)
]


@pytest.mark.parametrize(("name", "parameters"), SECRET_ROUTES)
def test_no_secret_link_reaches_the_log(name, parameters, caplog, monkeypatch):
    path = reverse(name, kwargs={each: SECRET if each in ("code", "key") else "1" for each in parameters})
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    assert client.post(path).status_code == 403
    referer = {"Referer": f"https://elsewhere.example.org/accounts/login/?next={quote(path, safe='')}"}
    assert client.post("/accounts/logout/", secure=True, headers=referer).status_code == 403
    for error, status in [
        (RuntimeError(SECRET), 500),
        (OSError(errno.ENOSPC, "No space left"), 503),
        (OperationalError(f"deadlock detected\nCONTEXT: {SECRET}"), 503),
    ]:

        def fail(*arguments, error=error):
            raise error

        monkeypatch.setattr("django.middleware.common.CommonMiddleware.process_request", fail)
        assert client.get(path).status_code == status
    logged = [DiscreetFormatter().format(record) for record in caplog.records]
    assert ["[secret]" in line for line in logged] == [True] * 5
    assert SECRET not in "".join(logged)

"""The web server: gunicorn with threads. An ASGI server would spool a whole upload before any limit."""

from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, bind: str, processes: int) -> None:
        self.options = {
            "bind": bind,
            "workers": processes,
            "worker_class": "gthread",
            "threads": settings.WEB_THREADS,
            "preload_app": True,
            "graceful_timeout": 5,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = get_wsgi_application()
        get_resolver().check()  # imports every view now, not during the first request
        connections.close_all()  # a connection must not cross the fork
        return application

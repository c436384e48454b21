"""The web server: several processes of waitress on one listening socket."""

import contextlib
import ipaddress
import os
import resource
import signal
import socket
import sys
import threading
import time
import uuid
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import Error as DatabaseFailure
from django.db import close_old_connections
from django.urls import get_resolver
from waitress import wasyncore
from waitress.server import TcpWSGIServer

from nerboard.environment import url_host
from nerboard.jobs.backlog import report_backlog
from nerboard.memory import release_memory_when_idle
from nerboard.pages.arrival import on_the_clock
from nerboard.serving.connections import BLOCK_BYTES, Connection
from nerboard.serving.supervisor import STOP_SIGNALS, Service

MOST_CONNECTIONS = 2000
FILES_PER_CONNECTION = 4  # its socket, the spooled request, the spooled answer, and a share for the site
IDLE_SECONDS = 120
STOP_SECONDS = 5
BEHIND_SECONDS = 2
DEFAULT_PROCESSES = min(os.cpu_count() or 1, 4)


def listen(host: str, port: int, advice: str) -> socket.socket:
    """A listening socket. `::` takes IPv4 clients too."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=host == "::")
    except (OSError, OverflowError, ValueError) as error:
        raise CommandError(f"Cannot listen on port {port} of {host} ({error}). {advice}") from None


def bound_address(listener: socket.socket) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    return ipaddress.ip_address(listener.getsockname()[0])


class Server(TcpWSGIServer):  # type: ignore[misc]
    """One process's share of the clients."""

    channel_class = Connection

    def __init__(self, application: Any, listener: socket.socket) -> None:
        release_memory_when_idle()
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        super().__init__(
            application,
            _sock=listener,
            bind_socket=False,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            ident="nerboard",
            threads=settings.WEB_THREADS,
            connection_limit=min(MOST_CONNECTIONS, most_files // FILES_PER_CONNECTION),
            recv_bytes=BLOCK_BYTES,
            outbuf_high_watermark=sys.maxsize,  # past this mark, a thread would wait for its client
            max_request_body_size=sys.maxsize,  # `RequestParser` applies the site's limit
            clear_untrusted_proxy_headers=False,  # the settings decide whether to trust them
            log_socket_errors=True,
        )
        self.is_stopping = False

    def add_task(self, connection: Connection) -> None:
        connection.note_arrival()
        super().add_task(connection)

    def maintenance(self, now: float) -> None:
        """Nothing: waitress closes a connection only once it can write to it, so never a stalled download."""

    def run(self) -> None:
        """Serve until told to stop. Then answer what has arrived, for a few seconds."""
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: setattr(self, "is_stopping", True))
        threading.Thread(target=self._keep_reporting_backlog, daemon=True).start()
        while not self.is_stopping:
            self._poll()
        self.accepting = False
        deadline = time.monotonic() + STOP_SECONDS
        while time.monotonic() < deadline and any(
            each.requests or each.total_outbufs_len for each in self._connections()
        ):
            self._poll()

    def _connections(self) -> list[Connection]:
        return list(self.active_channels.values())

    def _poll(self) -> None:
        wasyncore.loop(timeout=0.5, use_poll=True, map=self._map, count=1)
        idle_since = time.time() - IDLE_SECONDS
        for connection in self._connections():
            if not connection.requests and connection.last_activity < idle_since:
                connection.handle_close()

    def _keep_reporting_backlog(self) -> None:
        process, was_behind = uuid.uuid4().hex, False
        while True:
            time.sleep(1)
            held = [request for each in self._connections() for request in each.requests[:1]]
            arrivals = [
                each.arrival for each in held if each.arrival and getattr(each, "command", "") == "POST"
            ]
            is_behind = bool(arrivals) and min(arrivals) < time.monotonic() - BEHIND_SECONDS
            if is_behind or was_behind:
                close_old_connections()
                with contextlib.suppress(DatabaseFailure):  # then nothing can be published either
                    report_backlog(process, on_the_clock(min(arrivals)) if is_behind else None)
                    was_behind = is_behind


def web_services(listener: socket.socket, processes: int = DEFAULT_PROCESSES) -> list[Service]:
    if not settings.HAS_PUBLIC_URL:
        # Other machines may know this one by any name. No link in a mail is built from that name.
        address = bound_address(listener)
        settings.ALLOWED_HOSTS = [
            *settings.ALLOWED_HOSTS,
            url_host(str(urlsplit(settings.SITE_URL).hostname)),
            url_host(str(address)) if address.is_loopback else "*",
        ]
    application = get_wsgi_application()
    get_resolver().check()  # imports every view now, once for all processes
    return [Service("web", lambda: Server(application, listener).run())] * processes

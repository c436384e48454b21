"""Keeps a site's processes running, and takes them along when it ends.

They are forks of one parent that has imported everything, so they start at once and share its memory.
"""

import gc
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess
from typing import NamedTuple, NoReturn, Self

from django.db import connections
from setproctitle import setproctitle

from nerboard.children import end_when_closed, kill_group

log = logging.getLogger(__name__)

STOP_SECONDS = 6
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Service(NamedTuple):
    title: str
    """What `ps` and the log call its process."""
    run: Callable[[], object]


def interrupt_on_stop_signals() -> None:
    """Raise KeyboardInterrupt for each of them, but leave SIGHUP alone under `nohup`."""
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


class Supervisor:
    def __init__(self, services: Sequence[Service]) -> None:
        self.services = services
        self.children: list[BaseProcess] = []
        # Only this process keeps the writing end, so the children see its end even after a SIGKILL.
        self.reading_end, self.writing_end = os.pipe()

    def __enter__(self) -> Self:
        gc.freeze()  # a child's collector would write to the shared objects, which copies them
        self.children = [self._start(service) for service in self.services]
        return self

    def _start(self, service: Service) -> BaseProcess:
        connections.close_all()  # a connection must not cross the fork
        child = multiprocessing.get_context("fork").Process(target=self._run_in_child, args=[service])
        child.start()
        return child

    def _run_in_child(self, service: Service) -> None:
        os.setpgid(0, 0)  # Ctrl-C reaches only the parent
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        os.close(self.writing_end)
        end_when_closed(self.reading_end)
        setproctitle(f"nerboard {service.title}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # logs go to standard error; this has Celery's farewells
        service.run()

    def restart_exited(self) -> None:
        for index, (service, child) in enumerate(zip(self.services, self.children, strict=True)):
            if not child.is_alive():
                level = logging.WARNING if child.exitcode else logging.INFO
                log.log(level, "%s exited with %s; starting it again", service.title, child.exitcode)
                _kill(child)
                self.children[index] = self._start(service)

    def watch(self) -> NoReturn:
        while True:
            time.sleep(0.5)
            self.restart_exited()

    def __exit__(self, *exception: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        for child in self.children:
            child.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self.children:
            child.join(max(0, deadline - time.monotonic()))
            _kill(child)


def _kill(child: BaseProcess) -> None:
    assert child.pid is not None
    kill_group(child.pid)
    child.join()

"""Keeps the embedded site's processes running, and takes them along when it ends."""

import contextlib
import logging
import signal
import subprocess
import time
from collections.abc import Sequence
from typing import Self

from nerboard.children import kill_child, start_child

log = logging.getLogger(__name__)

STOP_SECONDS = 6


class Supervisor:
    def __init__(self, commands: Sequence[Sequence[str]], listener_fd: int) -> None:
        self.commands = commands
        self.listener_fd = listener_fd
        self.children: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        self.children = [self._start(command) for command in self.commands]
        return self

    def _start(self, command: Sequence[str]) -> "subprocess.Popen[bytes]":
        inherited = [self.listener_fd] if command[0] == "web" else []
        # Logs go to standard error. Standard output has only Celery's farewells.
        return start_child("nerboard", command, pass_fds=inherited, stdout=subprocess.DEVNULL)

    def restart_exited(self) -> None:
        for index, child in enumerate(self.children):
            if child.poll() is not None:
                log.warning("%s exited with %s; starting it again", self.commands[index][0], child.returncode)
                kill_child(child)
                self.children[index] = self._start(self.commands[index])

    def __exit__(self, *exception: object) -> None:
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signal_number, signal.SIG_IGN)
        for child in self.children:
            child.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self.children:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(max(0, deadline - time.monotonic()))
            kill_child(child)

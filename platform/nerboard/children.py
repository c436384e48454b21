"""Child processes that never outlive their parent."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from typing import Any

TIED = "NERBOARD_TIED_TO_PARENT"


def start_child(
    module: str, arguments: Sequence[str], environment: Mapping[str, str] | None = None, **options: Any
) -> "subprocess.Popen[bytes]":
    """Run a module in a process group of its own. It must call `end_with_parent`."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        env={**os.environ, **(environment or {}), TIED: "1"},
        start_new_session=True,
        **options,
    )


def end_with_parent() -> None:
    """The parent holds our standard input open, so its end shows even after a SIGKILL."""
    if os.environ.pop(TIED, None):
        end_when_closed(0)


def end_when_closed(pipe: int) -> None:
    """Kill this process's group once the other end of the pipe is closed."""

    def watch() -> None:
        os.read(pipe, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def kill_group(leader: int) -> None:
    """End a process and whatever it started."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def kill_child(child: "subprocess.Popen[bytes]") -> None:
    kill_group(child.pid)
    child.communicate()

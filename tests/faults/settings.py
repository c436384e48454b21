"""The site's settings, with two traps that files in the working folder set.

While `die` exists, a web process dies before it publishes. While `hang` exists, a worker reads no file.
"""

import os
import signal
import time
from pathlib import Path

from setproctitle import getproctitle

from nerboard.settings import *  # noqa: F403

# isort: split
from nerboard import storage
from nerboard.jobs import broker

_send, _load = broker.send, storage.load


def send_or_die(*arguments):
    if "web" in getproctitle().split() and Path("die").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    return _send(*arguments)


def load_or_hang(*arguments):
    while "worker" in getproctitle().split() and Path("hang").exists():
        time.sleep(0.05)
    return _load(*arguments)


broker.send, storage.load = send_or_die, load_or_hang

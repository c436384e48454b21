"""The site's settings, with a trap: while the file `die` exists, a web process dies before it publishes."""

import os
import signal
import sys

from nerboard.jobs import broker
from nerboard.settings import *  # noqa: F403
from nerboard.settings import DATA

_send = broker.send


def send_or_die(*arguments):
    if "web" in sys.argv and (DATA / "die").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    return _send(*arguments)


broker.send = send_or_die

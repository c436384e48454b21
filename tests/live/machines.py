"""A site whose processes share no folder, as on several machines: two web servers and two scoring workers."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.live.site import Site, free_port, wait_until
from tests.needs import ROOT


class Machines(Site):
    """Requests go to the two web servers in turn."""

    def __init__(self, folder, **options):
        super().__init__(folder, SECRET_KEY="the same on every machine", **options)
        self.ports = [self.port, free_port()]
        self.turns = itertools.cycle(self.ports)

    @property
    def url(self):
        return f"http://127.0.0.1:{next(self.turns)}"

    def start(self):
        self.command("prepare")
        program = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import {__name__}; {__name__}.supervise()"
        self.launch([sys.executable, "-c", program, *map(str, self.ports)])
        wait_until(lambda: self.is_healthy() and self.is_healthy())
        return self


def supervise():
    """Keep each process running in a data folder of its own, until Ctrl-C."""
    commands = {f"web-{port}": f"web --bind 127.0.0.1:{port} --processes 1" for port in sys.argv[1:]}
    commands |= {f"score-{number}": "worker --queues score" for number in (1, 2)}
    commands |= {"others": "worker --queues bulk train", "scheduler": "scheduler"}
    running = {}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            for name, command in commands.items():
                if name not in running or running[name].poll() is not None:
                    data = {"NERBOARD_DATA": str(Path("machines", name).resolve())}
                    program = [sys.executable, "-m", "nerboard", *command.split()]
                    running[name] = subprocess.Popen(program, env=os.environ | data)
            time.sleep(0.5)
    for child in running.values():
        child.kill()
        child.wait()

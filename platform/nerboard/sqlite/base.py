"""Django's SQLite backend, where a process's threads stand in line for the write lock.

SQLite keeps no line: whoever waits asks again and again, the more rarely the longer it has waited. In a
crowd of uploads, one could lose every time until its timeout. Here only the first in line asks, and its time
starts then.
"""

import threading

from django.db.backends.sqlite3 import base

_first_in_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        with _first_in_line:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]

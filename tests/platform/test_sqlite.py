import time
from concurrent.futures import ThreadPoolExecutor

from django.db.utils import ConnectionHandler

from nerboard import settings

WRITERS = 30


def test_no_writer_times_out_while_the_line_for_the_lock_moves(tmp_path):
    options = {"transaction_mode": "IMMEDIATE", "timeout": 2}
    engine = settings.SQLITE_ENGINE
    handler = ConnectionHandler({"default": {"ENGINE": engine, "NAME": tmp_path / "db", "OPTIONS": options}})

    def write(_):
        connection = handler["default"]
        # As `atomic` does.
        connection.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
        time.sleep(0.1)  # together, longer than the timeout
        connection.commit()
        connection.close()
        return True

    with ThreadPoolExecutor(WRITERS) as pool:
        assert sum(pool.map(write, range(WRITERS))) == WRITERS

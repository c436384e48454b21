"""Telling a fault of the surroundings, which passes, from a fault of ours, and logging both safely."""

import errno
import logging
import re
import traceback
from types import TracebackType

from django.db import InterfaceError, OperationalError

STORAGE_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS, errno.ESTALE}
# The last part of an invitation, reset or confirmation link: as a path, or quoted in a query string.
SECRET_IN_LINK = re.compile(
    r"((?:/|%2F)(?:join|reset(?:/|%2F)key|confirm-email)(?:/|%2F))[^/\s]+", re.IGNORECASE
)


def is_outage(error: BaseException | None) -> bool:
    """The database is away, or the disk is full."""
    is_storage = isinstance(error, OSError) and error.errno in STORAGE_ERRORS
    return is_storage or isinstance(error, OperationalError | InterfaceError)


class DiscreetFormatter(logging.Formatter):
    """Keeps secrets out of the log, whichever library writes to it.

    An exception's message may quote gold text or a token, so a log gets only its type and place.
    """

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have cached the full text
        return SECRET_IN_LINK.sub(r"\1[secret]", super().format(record))

    def formatException(
        self, info: tuple[type[BaseException] | None, BaseException | None, TracebackType | None]
    ) -> str:
        _, error, trace = info
        name = type(error).__name__
        if is_outage(error):
            return f"{name}: {error}".splitlines()[0]  # PostgreSQL goes on to quote the statement's values
        is_safe = isinstance(error, OSError | ImportError | NameError)
        return "".join(["Traceback:\n", *traceback.format_tb(trace), f"{name}: {error}" if is_safe else name])

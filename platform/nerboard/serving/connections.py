"""What the site adds to waitress, whose one loop reads and writes for all clients: none holds a thread.

It notes when each request arrived, and refuses a body that it will not take before storing any of it.
"""

import contextlib
import io
import socket
import struct
import time
from typing import IO, Any
from wsgiref.util import FileWrapper

from waitress.buffers import ReadOnlyFileBasedBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from nerboard.pages.arrival import ARRIVAL
from nerboard.serving.middleware import SPOOL_ERROR, is_too_large

BLOCK_BYTES = 256 * 1024
# A read of this size suggests that the client had more to send than the kernel would take.
BACKED_UP_BYTES = 16 * 1024
# `tcpi_last_data_recv` in Linux's `struct tcp_info`: the milliseconds since data last came in.
LAST_DATA_RECEIVED = struct.Struct("52xI")


class RequestParser(HTTPRequestParser):  # type: ignore[misc]
    body_rcv: Any
    arrival: float | None = None
    is_refused = False
    spool_error: OSError | None = None

    def received(self, data: bytes) -> int:
        """The number of bytes that belong to this request. A refused one is complete without its body."""
        try:
            consumed: int = super().received(data)
            if self.error or not (self.chunked or is_too_large(self.content_length)):
                return consumed
        except OSError as error:
            self.spool_error = error
        with contextlib.suppress(OSError):
            self.close()
        # `limit_uploads` words the answer.
        self.is_refused = self.completed = True
        self.body_rcv, self.expect_continue = None, False
        return len(data)


class RequestTask(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> dict[str, Any]:
        environment: dict[str, Any] = super().get_environment()
        environment |= {
            ARRIVAL: self.request.arrival,
            SPOOL_ERROR: self.request.spool_error,
            "wsgi.file_wrapper": _wrap_file,
        }
        if self.request.chunked:
            environment["HTTP_TRANSFER_ENCODING"] = "chunked"
        return environment

    def build_response_header(self) -> bytes:
        # A client that asks for more before it has read its answers could fill the disk with them.
        if self.request.is_refused or len(self.channel.requests) > 1:
            self.set_close_on_finish()
        header: bytes = super().build_response_header()
        return header

    def finish(self) -> None:
        super().finish()
        if self.request.is_refused and self.channel.connected and not self.channel.total_outbufs_len:
            # Closing on a client that is still sending would reset the connection, and lose it the answer.
            self.close_on_finish = False
            self.channel.socket.shutdown(socket.SHUT_WR)


def _wrap_file(file: IO[bytes], block_size: int) -> Any:
    """A file on disk is read as the client takes it. One in memory is spooled, to free the memory."""
    wrapper = FileWrapper if isinstance(file, io.BytesIO) else ReadOnlyFileBasedBuffer
    return wrapper(file, BLOCK_BYTES)


class Connection(HTTPChannel):  # type: ignore[misc]
    parser_class = RequestParser
    task_class = RequestTask
    is_discarding = False
    data_arrival = 0.0
    last_read_bytes = 0

    def handle_read(self) -> None:
        """Read all that the client has ready, and date it by the kernel: under load this loop runs late."""
        info = self.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, LAST_DATA_RECEIVED.size)
        self.data_arrival = time.monotonic() - LAST_DATA_RECEIVED.unpack(info)[0] / 1000
        self.last_read_bytes = 0
        super().handle_read()
        while self.request is not None and self.last_read_bytes >= BACKED_UP_BYTES:
            try:
                self.received(self.socket.recv(BLOCK_BYTES))
            except OSError:  # nothing more for now; the next round deals with anything worse
                return

    def received(self, data: bytes) -> None:
        self.last_read_bytes = len(data)
        if not self.is_discarding:
            super().received(data)

    def note_arrival(self) -> None:
        """Date the request that is about to be queued for a thread."""
        request = self.requests[0]
        request.arrival, self.is_discarding = self.data_arrival, request.is_refused

"""Kombu's filesystem transport, made safe against a process that dies, and against two readers."""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        # Kombu writes under the final name, and a half-written message kills the worker that reads it.
        stem = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4()}"
        draft = stem.with_suffix(".draft")
        try:
            draft.write_text(dumps(message))
            draft.rename(f"{stem}.{queue}.msg")
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str) -> Any:  # type: ignore[override]
        # Kombu claims a message by moving it to the temporary folder, which may be on another file system.
        for file in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                content = file.read_bytes()
                file.unlink()  # of several readers, only one succeeds
                return loads(content)
            except (FileNotFoundError, ValueError):  # taken, or cut short by a power failure
                continue
        raise Empty

    def get_table(self, exchange: str) -> list[Any]:
        # Jobs go straight to a named queue, so no routing table is shared through files.
        return []

    def _queue_bind(self, *args: Any) -> None:
        pass


class Transport(filesystem.Transport):
    Channel = Channel

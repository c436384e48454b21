"""A file on its way from a form or a command into the storage."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nerscore
from nerboard import storage
from nerboard.competitions.models import Task
from nerboard.competitions.models.data import Upload
from nerboard.errors import NotAllowed
from nerscore.problems import refusal


@dataclass(frozen=True)
class Incoming:
    name: str
    content: bytes
    encoding: str = ""

    @classmethod
    def from_path(cls, path: Path, encoding: str = "") -> "Incoming":
        return cls(path.name, path.read_bytes(), encoding)

    @classmethod
    def from_upload(cls, upload: Upload) -> "Incoming":
        return cls(upload.file_name, upload.content(), upload.encoding)

    def read_labelled(self, task: Task) -> nerscore.Corpus:
        encoding = self.encoding or None
        corpus = nerscore.read_gold(self.content, scheme=task.scheme, encoding=encoding, name=self.name)
        if not len(corpus.spans):
            raise refusal(self.name, None, "the file has no entities. Upload the one with the labels.")
        return corpus


def store_reading(task: Task, corpus: nerscore.Corpus) -> dict[str, Any]:
    """The fields of a `Reading` of this corpus, whose arrays are now on disk."""
    return {
        "scorer_version": nerscore.SCORER_VERSION,
        "arrays": storage.store(task.pk, corpus.to_bytes()),
        "statistics": nerscore.statistics(corpus).to_json(),
        "warnings": list(corpus.warnings),
    }


@contextmanager
def stored(task: Task, incoming: Incoming, corpus: nerscore.Corpus | None = None) -> Iterator[dict[str, Any]]:
    """Sync the file to disk and yield the fields of its row. If the row is refused, the file goes too."""
    fields: dict[str, Any] = {
        "file": storage.store(task.pk, incoming.content),
        "file_name": incoming.name[-255:],
        "encoding": incoming.encoding,
        "sha256": hashlib.sha256(incoming.content).hexdigest(),
        "size": len(incoming.content),
    }
    if corpus is not None:
        fields |= store_reading(task, corpus)
    try:
        yield fields
    except NotAllowed:
        # After any other error the row may have committed, and a spare file is the lesser harm.
        storage.discard(fields["file"], fields.get("arrays", ""))
        raise

"""A file on its way from a form or a command into the storage."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.core.exceptions import ObjectDoesNotExist

import nerscore
from nerboard import storage
from nerboard.competitions.models import Subtask, Task
from nerboard.competitions.models.data import Upload
from nerboard.errors import NotAllowed
from nerboard.jobs.attempts import Superseded

# After these, a new file's row has certainly not been stored.
ROW_REFUSED = (NotAllowed, ObjectDoesNotExist, Superseded)


@dataclass(frozen=True)
class Incoming:
    name: str
    content: bytes
    encoding: str = ""
    column: str = ""
    """A run's tag column, by its heading or its number from 1."""

    @classmethod
    def from_path(cls, path: Path, encoding: str = "") -> "Incoming":
        """A folder arrives as a zip. Raises `nerscore.Refusal` or `OSError`."""
        if path.is_dir():
            return cls(
                f"{path.resolve().name}.zip", nerscore.pack_members(nerscore.read_members(path)), encoding
            )
        return cls(path.name, path.read_bytes(), encoding)

    @classmethod
    def from_upload(cls, upload: Upload) -> "Incoming":
        return cls(upload.file_name, upload.content(), upload.encoding)

    def refusal(self, message: str) -> nerscore.Refusal:
        return nerscore.Refusal([nerscore.Problem(self.name, None, message)])

    def read_labelled(self, scheme: nerscore.Scheme) -> nerscore.Corpus:
        """A gold, or training or development data. Raises `nerscore.Refusal`."""
        read = partial(nerscore.read_gold, self.content, scheme=scheme, name=self.name)
        corpus = read(encoding=self.encoding or None)
        if not len(corpus.spans):
            raise self.refusal("the file has no entities. Upload the one with the labels.")
        if not corpus.text.has_words:
            raise self.refusal("the file has tags only, and teams need its text. Upload it with the tokens.")
        self.refuse_garbling(corpus.tokens, lambda: read().tokens())
        return corpus

    def read_gold(self, scheme: nerscore.Scheme, ranking_metric: str = "") -> nerscore.Corpus:
        """A gold on which runs can be ranked and their errors found. Raises `nerscore.Refusal`."""
        corpus = self.read_labelled(scheme)
        if reason := why_unranked(corpus, ranking_metric or scheme.ranking_metric):
            raise self.refusal(reason)
        if all(metric.is_accuracy for metric in scheme.metrics):
            raise self.refusal("the scheme only compares tags. Add a metric that matches entities.")
        return corpus

    def refuse_garbling(self, as_named: Callable[[], object], as_utf8: Callable[[], object]) -> None:
        """Latin-1 and its like take any bytes, but text in them is next to never valid UTF-8 by chance."""
        try:
            is_garbled = bool(self.encoding) and as_utf8() != as_named()
        except (nerscore.Refusal, UnicodeError):
            return
        if is_garbled:
            raise self.refusal(
                f"the file is UTF-8, which {self.encoding} would garble. Name utf-8, or no encoding."
            )


def why_unranked(gold: nerscore.Corpus, ranking_metric: str) -> str:
    """Why this metric has no figure on the gold, or nothing if it has."""
    metric = gold.scheme.metric(ranking_metric)
    reason = metric.why_not_for(gold)
    return reason and f"{metric.title} cannot rank runs, since {reason}. Let another metric rank."


def require_scheme(subtask: Subtask, scheme: nerscore.Scheme) -> None:
    """Under the task's lock: that a file was read under the scheme that its subtask has now."""
    if Subtask.objects.get(pk=subtask.pk).scheme != scheme:
        raise NotAllowed("The scoring has changed since this file was read. Upload it again.")


def store_reading(task: Task, corpus: nerscore.Corpus) -> dict[str, Any]:
    """The fields of a `Reading` of this corpus, whose arrays are now on disk."""
    return {
        "scorer_version": nerscore.SCORER_VERSION,
        "arrays": storage.store(task.pk, corpus.to_bytes()),
        "statistics": nerscore.statistics(corpus).to_json(),
        "warnings": list(corpus.warnings),
    }


@contextmanager
def store_upload(
    task: Task, incoming: Incoming, corpus: nerscore.Corpus | None = None
) -> Iterator[dict[str, Any]]:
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
    with storage.discarding_on(ROW_REFUSED, fields["file"], fields.get("arrays", "")):
        yield fields

"""Tags in memory: lists of strings as seqeval takes them, or label ids as a training loop has them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Bools, Ints, distinct, offsets
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.grammar import OUTSIDE, clean_label
from nerscore.problems import Refusal, counted, quoted, refusal
from nerscore.strings import Strings
from nerscore.text import Text

# A tag is a string, or one per level: ("B-ORG", "B-LOC") is the same as "B-ORG|B-LOC".
TagLists = Sequence[str] | Sequence[Sequence[str]] | Sequence[Sequence[Sequence[str]]]
IdLists = Sequence[int] | Sequence[Sequence[int]] | NDArray[Any]
# The tag of each id: a list, or a model's `id2label`.
LabelNames = Sequence[str] | Mapping[int, str]

# What PyTorch's losses ignore, and so what marks padding and a word's later pieces.
SKIPPED = -100

_SHAPE = "Give a list of tags for each sentence, such as [['B-PER', 'O'], ['O']]"


class Ids(NamedTuple):
    """All sentences' ids in a row, and each sentence's length."""

    values: Ints
    lengths: list[int]


def read(sentences: TagLists | IdLists, name: str, labels: LabelNames | None = None) -> ParsedFile:
    """One side. With `labels` it holds ids, and its own SKIPPED places are left out."""
    if labels is not None:
        ids = _ids(sentences, name)
        return _parse_ids(ids, ids.values != SKIPPED, labels, name)
    rows = _rows(sentences, name)
    starts = offsets(np.fromiter(map(len, rows), np.int64, len(rows)))
    try:
        strings = _strings(rows)
    except (TypeError, ValueError):
        strings = None
    if strings is None or len(strings) != starts[-1]:
        raise _first_bad_tag(rows, name)
    return _build_file(name, starts, Tags.from_strings(strings), "lists of tags")


def read_ids(
    gold: TagLists | IdLists, run: TagLists | IdLists, labels: LabelNames
) -> tuple[ParsedFile, ParsedFile]:
    """Both sides, without the places where the gold has SKIPPED."""
    gold_ids, run_ids = _ids(gold, "gold"), _ids(run, "run")
    if gold_ids.lengths != run_ids.lengths:
        raise _uneven(gold_ids.lengths, run_ids.lengths)
    kept = gold_ids.values != SKIPPED
    return _parse_ids(gold_ids, kept, labels, "gold"), _parse_ids(run_ids, kept, labels, "run")


def _rows(sentences: Any, name: str) -> list[Any]:
    """The sentences as lists. Arrays and tensors become lists, and a flat list is one sentence."""
    if isinstance(sentences, Mapping | set) or not isinstance(sentences, Iterable):
        raise refusal(name, None, f"a {type(sentences).__name__} is not a list of sentences. {_SHAPE}")
    rows: list[Any] = sentences.tolist() if hasattr(sentences, "tolist") else list(sentences)
    if set(map(type, rows)) <= {list, tuple}:
        return rows
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in rows]
    is_sentence = [isinstance(row, Sequence) and not isinstance(row, str | bytes) for row in rows]
    if not is_sentence[0]:
        return [rows]
    if not all(is_sentence):
        index = is_sentence.index(False)
        raise refusal(name, None, f"sentence {index + 1} is {quoted(str(rows[index]))}, not a list. {_SHAPE}")
    return rows


def _strings(rows: list[Any]) -> Strings:
    try:
        return _join(rows)
    except TypeError:
        return _join([_as_text(tag) for tag in row] for row in rows)


def _as_text(tag: Any) -> str:
    if isinstance(tag, list | tuple):
        return "|".join(tag)
    if isinstance(tag, str):
        return tag
    raise TypeError


def _join(sentences: Iterable[Sequence[str]]) -> Strings:
    return Strings.from_joined("\0".join([*map("\0".join, filter(len, sentences)), ""]).encode())


def _first_bad_tag(rows: list[Any], name: str) -> Refusal:
    def is_text(tag: object) -> bool:
        try:
            return b"\0" not in _as_text(tag).encode()
        except (TypeError, ValueError):
            return False

    position, tag = next((i, tag) for i, tag in enumerate(chain(*rows)) if not is_text(tag))
    fix = "For label ids, name their tags with labels=[...]" if _is_id(tag) else _SHAPE
    return _bad_element(name, list(map(len, rows)), position, f"{quoted(str(tag))} is not a tag. {fix}")


def _is_id(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool) and abs(int(value)) < 1 << 62


def _ids(sentences: Any, name: str) -> Ids:
    if isinstance(sentences, np.ndarray) and sentences.ndim == 2 and sentences.dtype.kind == "i":
        return Ids(sentences.reshape(-1), [sentences.shape[1]] * len(sentences))
    rows = _rows(sentences, name)
    values, lengths = list(chain(*rows)), list(map(len, rows))
    if set(map(type, values)) <= {int} and max(map(abs, values), default=0) < 1 << 62:
        return Ids(np.array(values, np.int64), lengths)
    for position, value in enumerate(values):
        if not _is_id(value):
            fix = (
                "Take the argmax of scores first"
                if isinstance(value, list)
                else "With labels=, give whole numbers"
            )
            raise _bad_element(name, lengths, position, f"{quoted(str(value))} is not a label id. {fix}")
    return Ids(np.array(values, np.int64), lengths)


def _parse_ids(ids: Ids, kept: Bools, labels: LabelNames, name: str) -> ParsedFile:
    tag_of = (
        {int(key): tag for key, tag in labels.items()}
        if isinstance(labels, Mapping)
        else dict(enumerate(labels))
    )
    values = ids.values[kept]
    used = distinct(values)
    if unknown := [value for value in used.tolist() if not isinstance(tag_of.get(value), str)]:
        position = int(np.flatnonzero(kept & np.isin(ids.values, unknown))[0])
        fault = f"the id {ids.values[position]} has no tag among the {counted(len(tag_of), 'label')}"
        raise _bad_element(
            name, ids.lengths, position, f"{fault}. Only the gold's {SKIPPED} marks what to skip"
        )
    names = [str(tag_of[value]) for value in used.tolist()]
    code = used.searchsorted(values)
    at = np.flatnonzero(np.array([tag != OUTSIDE for tag in names], bool)[code])
    starts = offsets(kept.astype(np.int64))[offsets(ids.lengths)]
    return _build_file(name, starts, Tags(names, at, code[at]).renamed(clean_label), "label ids")


def _build_file(name: str, sentence_starts: Ints, tags: Tags, layout: str) -> ParsedFile:
    if not sentence_starts[-1]:
        raise refusal(name, None, "there are no tokens in it")
    return ParsedFile(name, Text(distinct(sentence_starts)), [tags], layout=layout)


def _bad_element(name: str, lengths: list[int], position: int, message: str) -> Refusal:
    starts = offsets(lengths)
    sentence = int(starts.searchsorted(position, "right")) - 1
    return refusal(name, None, f"sentence {sentence + 1}, token {position - starts[sentence] + 1}: {message}")


def _uneven(gold: list[int], run: list[int]) -> Refusal:
    if len(gold) != len(run):
        return refusal("run", None, f"it has {counted(len(run), 'sentence')} and the gold {len(gold):,}")
    index = next(index for index, length in enumerate(gold) if length != run[index])
    sizes = f"sentence {index + 1} has {counted(run[index], 'id')} and the gold's has {gold[index]:,}"
    return refusal("run", None, f"{sizes}. Give both the same shape, with padding and {SKIPPED} left in")

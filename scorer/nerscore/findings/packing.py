"""Many runs in little memory. A finding looks at one run at a time, so the others can stay packed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from nerscore.arrays import Ints
from nerscore.corpus.corpus import Corpus
from nerscore.spans import Spans

Item = TypeVar("Item")


class OnDemand(Sequence[Item]):
    """A sequence that makes an item each time that it is asked for, and keeps none."""

    def __init__(self, makers: Iterable[Callable[[], Item]]) -> None:
        self._makers = list(makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __getitem__(self, index: Any) -> Any:
        return OnDemand(self._makers[index]) if isinstance(index, slice) else self._makers[index]()

    def __iter__(self) -> Any:
        return (make() for make in self._makers)


def pack_runs(
    gold: Corpus, runs: Iterable[Corpus], before_each: Callable[[], None] = lambda: None
) -> Sequence[Corpus]:
    """These runs on the gold's text. `before_each` precedes any unpacking, and may raise to give up."""

    def checked(unpack: Callable[[], Corpus]) -> Corpus:
        before_each()
        return unpack()

    return OnDemand(partial(checked, pack_run(gold, run)) for run in runs)


def pack_run(gold: Corpus, run: Corpus) -> Callable[[], Corpus]:
    """A function that gives the run back, on the gold's text."""
    spans = _pack_spans(run.spans)
    written = spans if _are_same(run.written, run.spans) else _pack_spans(run.written)
    tags = (lambda: None) if run.tags is None else _pack_tags(run.tags)
    rest = replace(run, text=gold.text, spans=gold.spans, written=gold.spans, tags=None)
    return lambda: replace(rest, spans=spans(), written=written(), tags=tags())


def _are_same(a: Spans, b: Spans) -> bool:
    has_same_arrays = all(map(np.array_equal, a.arrays, b.arrays))
    return a.classes == b.classes and has_same_arrays and a.all_gaps() == b.all_gaps()


def _pack_spans(spans: Spans) -> Callable[[], Spans]:
    classes, gaps, arrays = spans.classes, spans.gaps, list(map(_narrow, spans.arrays))

    def unpack() -> Spans:
        start, end, label, level, mixed = (values.astype(np.int64) for values in arrays)
        return Spans(classes, start, end, label, level, mixed, gaps)

    return unpack


def _pack_tags(tags: Ints) -> Callable[[], Ints]:
    """Most tags are O, whose code is 0, so only the others are kept."""
    shape, places, codes = tags.shape, _narrow(np.flatnonzero(tags)), _narrow(tags[tags != 0])

    def unpack() -> Ints:
        whole = np.zeros(shape, np.int16)
        whole.reshape(-1)[places] = codes
        return whole

    return unpack


def _narrow(values: Ints) -> Ints:
    """In the smallest signed type that holds them."""
    return values.astype(np.min_scalar_type(-1 - int(np.abs(values).max(initial=0))))

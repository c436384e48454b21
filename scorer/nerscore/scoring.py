"""Scoring one run against one gold."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

import numpy as np

from nerscore.corpus.classes import case_corrections
from nerscore.corpus.corpus import Corpus, with_shared_classes
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.alignment import align
from nerscore.files.formats import lists
from nerscore.files.formats.lists import IdLists, LabelNames, TagLists
from nerscore.files.options import ReadOptions
from nerscore.files.parse import reparse
from nerscore.files.read import as_gold, as_run_for, read_gold, read_run_for
from nerscore.files.source import Source, name_of
from nerscore.limits import within_memory
from nerscore.metrics.metric import measure
from nerscore.metrics.scores import Score
from nerscore.problems import listed, refusal
from nerscore.schemes.builtin import SchemeSource, find_scheme
from nerscore.schemes.scheme import Scheme
from nerscore.text import Text
from nerscore.version import SCORER_VERSION

Labels = Source | Corpus | TagLists | IdLists
_Side = Source | Corpus | ParsedFile
_NOT_LISTS = (str, bytes, os.PathLike, Corpus)


@dataclass(frozen=True, eq=False)
class Result:
    """One run's scores, with the gold and the run as they were read."""

    gold: Corpus = field(repr=False)
    run: Corpus = field(repr=False)
    # In the scheme's order, without the metrics that do not apply to the run.
    metrics: Mapping[str, Score]
    # The warnings that depend on the gold's labels, which a blind phase must hide.
    score_warnings: tuple[str, ...] = field(repr=False)

    @property
    def scheme(self) -> Scheme:
        return self.gold.scheme

    @property
    def ranking_metric(self) -> str:
        """The scheme's or, for a run that lacks it, the first that has a figure."""
        wanted = self.scheme.ranking_metric
        return wanted if wanted in self.metrics else next(iter(self.metrics))

    @property
    def signature(self) -> str:
        return signature(self.gold)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.run.warnings + self.score_warnings

    def to_json(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme.name,
            "signature": self.signature,
            "layout": {"gold": self.gold.layout, "run": self.run.layout},
            "warnings": list(self.warnings),
            "left_out": {"gold": self.gold.left_out, "run": self.run.left_out},
            "metrics": {name: metric.to_json() for name, metric in self.metrics.items()},
        }


def score(
    gold: Labels,
    run: Labels,
    *,
    scheme: SchemeSource | None = None,
    labels: LabelNames | None = None,
    gold_encoding: str | None = None,
    run_encoding: str | None = None,
    gold_column: str | int | None = None,
    run_column: str | int | None = None,
) -> Result:
    """The run's score under every metric of the scheme. Raises `Refusal` for bad input.

    Each side is a path, a file's bytes, a corpus, or a list of tags for each sentence.
    `scheme` is a built-in name, the path of a scheme file, or a `Scheme`; by default it is inferred.
    With `labels`, lists hold ids into it, and places where the gold has -100 are skipped on both sides.
    An encoding or a column (a heading, a JSON key, or a number from 1) says how to read that side's file.
    """
    gold_side, run_side = _parse_lists(gold, run, labels)
    gold = _gold(gold_side, scheme, gold_encoding, gold_column)
    run = _run(run_side, gold, run_encoding, run_column)
    with within_memory("run"):
        sides = [gold, run] if run.flat else with_shared_classes([gold, run])
        metrics = measure(gold.scheme.metrics, *sides)
    if not metrics:
        reason = gold.scheme.metrics[0].why_not_for(gold) or "it has supertypes only"
        raise refusal("run", None, f"no metric of the scheme has a figure for it, because {reason}")
    return Result(gold, run, metrics, (*gold.warnings, *_warnings(gold, run)))


def _parse_lists(gold: Labels, run: Labels, labels: LabelNames | None) -> tuple[_Side, _Side]:
    """Both sides, with those that are lists in memory parsed."""
    if labels is not None and not isinstance(gold, _NOT_LISTS) and not isinstance(run, _NOT_LISTS):
        return lists.read_ids(gold, run, labels)
    return (
        gold if isinstance(gold, _NOT_LISTS) else lists.read(gold, "gold", labels),
        run if isinstance(run, _NOT_LISTS) else lists.read(run, "run", labels),
    )


def _warnings(gold: Corpus, run: Corpus) -> Iterator[str]:
    if not len(gold.spans):
        yield "the gold has no entities, so every F1 is 0"
    if not gold.scheme.classes and (unknown := [name for name in run.classes if name not in gold.classes]):
        yield f"the run has classes that the gold lacks, which count as false positives: {listed(unknown)}"
    for metric in gold.scheme.metrics:
        if reason := metric.why_not_for(gold):
            yield f"the metric {metric.name} has no figure, because {reason}"
        elif named := metric.only or metric.without:
            present = replace(metric, match="exact", only=(), without=()).view(gold).classes
            if absent := [name for name in named if name not in present]:
                yield f"the metric {metric.name} names classes that the gold lacks: {listed(absent)}"


def signature(gold: Corpus) -> str:
    """A line that covers all that a figure depends on, so golds with equal ones score every run alike."""
    spans, metrics = gold.spans, gold.scheme.metrics
    digest = sha256("\0".join(spans.classes).encode())
    for values in (np.array([gold.sentence_count, len(spans)]), gold.sentence_starts, *spans.arrays[:4]):
        digest.update(values.astype("<i4").data)
    if spans.gaps is not None:
        digest.update(repr(spans.all_gaps()).encode())
    if gold.text.entities_cross_sentences or any(metric.average == "documents" for metric in metrics):
        digest.update(gold.document_starts.astype("<i4").data)
    if any(not metric.is_accuracy and metric.matcher.needs_words for metric in metrics):
        digest.update("\0".join(gold.tokens()).encode())
    if gold.tags is not None:
        digest.update(gold.tags[spans.level, spans.start].astype("<i2").data)
    return f"nerscore:{SCORER_VERSION}|scheme:{gold.scheme.identity}|gold:{digest.hexdigest()[:16]}"


def _gold(gold: _Side, scheme: SchemeSource | None, encoding: str | None, column: str | int | None) -> Corpus:
    if isinstance(gold, ParsedFile):
        return as_gold(gold, None if scheme is None else find_scheme(scheme))
    if not isinstance(gold, Corpus):
        return read_gold(gold, scheme=scheme, encoding=encoding, column=column)
    wanted = gold.scheme if scheme is None or scheme == gold.scheme.name else find_scheme(scheme)
    if wanted == gold.scheme and not gold.flat and not gold.spans.mixed.any():
        return gold
    return as_gold(_reparse(gold, "gold", wanted), wanted)


def _run(run: _Side, gold: Corpus, encoding: str | None, column: str | int | None) -> Corpus:
    if isinstance(run, ParsedFile):
        return as_run_for(gold, run)
    if not isinstance(run, Corpus):
        return read_run_for(gold, run, encoding, ReadOptions(name_of(run, None, "run"), "run", column=column))
    has_other_case = not gold.scheme.classes and case_corrections(run.classes, gold.classes)
    if run.scheme != gold.scheme or has_other_case or not _has_same_positions(run.text, gold.text):
        return as_run_for(gold, _reparse(run, "run", gold.scheme))
    parsed = ParsedFile("run", run.text, spans=run.spans)
    if run.text is not gold.text and not gold.text.is_raw:
        align(parsed, gold.text)
    return replace(run, warnings=(*run.warnings, *parsed.warnings))


def _has_same_positions(run: Text, gold: Text) -> bool:
    is_same_raw_text = (run.characters, run.document_ids) == (gold.characters, gold.document_ids)
    has_same_breaks = np.array_equal(run.sentence_starts, gold.sentence_starts)
    return has_same_breaks and (is_same_raw_text or not (run.is_raw or gold.is_raw))


def _reparse(corpus: Corpus, role: str, scheme: Scheme) -> ParsedFile:
    if corpus.tags is not None and not scheme.has_levels:
        message = (
            f"it was read under {corpus.scheme.name}. Read it under {scheme.name}, the scheme to score by"
        )
        raise refusal(role, None, message)
    return reparse(corpus, role)

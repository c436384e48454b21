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
from nerscore.files.formats.lists import TagLists
from nerscore.files.options import ReadOptions
from nerscore.files.parse import parse_lists, reparse
from nerscore.files.read import as_gold, as_run_for, read_gold, read_run_for
from nerscore.files.source import Source, name_of
from nerscore.limits import within_memory
from nerscore.metrics.metric import measure
from nerscore.metrics.scores import Score
from nerscore.problems import listed, refusal
from nerscore.schemes.builtin import SchemeSource, find_scheme
from nerscore.schemes.scheme import Scheme
from nerscore.version import SCORER_VERSION

Labels = Source | Corpus | TagLists


@dataclass(frozen=True, eq=False)
class Result:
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
    gold_encoding: str | None = None,
    run_encoding: str | None = None,
) -> Result:
    """Every metric of the scheme. Each side is a path, a file's bytes, a corpus or a list of tag lists."""
    gold = _gold(gold, scheme, gold_encoding)
    run = _run(run, gold, run_encoding)
    with within_memory("run"):
        sides = [gold, run] if run.flat else with_shared_classes([gold, run])
        return Result(
            gold, run, measure(gold.scheme.metrics, *sides), (*gold.warnings, *_warnings(gold, run))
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
    """Equal for two golds that score every run alike: the hash covers sentence lengths and scored labels."""
    spans = gold.spans
    digest = sha256("\0".join(spans.classes).encode())
    for values in (np.array([gold.sentence_count, len(spans)]), gold.sentence_starts, *spans.arrays[:4]):
        digest.update(values.astype("<i4").data)
    if spans.gaps is not None:
        digest.update(repr(spans.all_gaps()).encode())
    if (
        any(metric.average == "documents" for metric in gold.scheme.metrics)
        or gold.text.entities_cross_sentences
    ):
        digest.update(gold.document_starts.astype("<i4").data)
    if any(not metric.is_accuracy and metric.matcher.needs_words for metric in gold.scheme.metrics):
        digest.update("\0".join(gold.tokens()).encode())
    if gold.tags is not None:
        digest.update(gold.tags[spans.level, spans.start].astype("<i2").data)
    return f"nerscore:{SCORER_VERSION}|scheme:{gold.scheme.identity}|gold:{digest.hexdigest()[:16]}"


def _gold(gold: Labels, scheme: SchemeSource | None, encoding: str | None) -> Corpus:
    if isinstance(gold, str | bytes | os.PathLike):
        return read_gold(gold, scheme=scheme, encoding=encoding)
    if not isinstance(gold, Corpus):
        return as_gold(parse_lists(gold, "gold"), None if scheme is None else find_scheme(scheme))
    wanted = gold.scheme if scheme is None or scheme == gold.scheme.name else find_scheme(scheme)
    if wanted == gold.scheme and not gold.flat and not gold.spans.mixed.any():
        return gold
    return as_gold(_reparse(gold, "gold", wanted), wanted)


def _run(run: Labels, gold: Corpus, encoding: str | None) -> Corpus:
    if isinstance(run, str | bytes | os.PathLike):
        return read_run_for(gold, run, encoding, ReadOptions(name_of(run, None, "run"), "run"))
    if not isinstance(run, Corpus):
        return as_run_for(gold, parse_lists(run, "run"))
    has_other_case = not gold.scheme.classes and case_corrections(run.classes, gold.classes)
    has_other_breaks = not np.array_equal(run.sentence_starts, gold.sentence_starts)
    if run.scheme != gold.scheme or has_other_case or has_other_breaks:
        return as_run_for(gold, _reparse(run, "run", gold.scheme))
    parsed = ParsedFile("run", run.text, spans=run.spans)
    if run.text is not gold.text:
        align(parsed, gold.text)
    return replace(run, warnings=(*run.warnings, *parsed.warnings))


def _reparse(corpus: Corpus, role: str, scheme: Scheme) -> ParsedFile:
    if corpus.tags is not None and not scheme.has_levels:
        message = (
            f"it was read under {corpus.scheme.name}. Read it under {scheme.name}, the scheme to score by"
        )
        raise refusal(role, None, message)
    return reparse(corpus, role)

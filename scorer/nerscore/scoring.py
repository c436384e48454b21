"""Scoring one run against one gold."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

import numpy as np

from nerscore.corpus import Corpus
from nerscore.formats.lists import TagLists
from nerscore.labels.draft import Draft
from nerscore.limits import within_memory
from nerscore.metrics.counts import Score
from nerscore.problems import listed, refusal
from nerscore.reading.alignment import align
from nerscore.reading.drafting import drafted_lists, redrafted
from nerscore.reading.roles import as_gold, as_run, read_gold, read_run
from nerscore.reading.source import Source
from nerscore.schemes import scheme_named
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
            "warnings": list(self.warnings),
            "left_out": {"gold": self.gold.left_out, "run": self.run.left_out},
            "metrics": {name: metric.to_json() for name, metric in self.metrics.items()},
        }


def score(
    gold: Labels,
    run: Labels,
    *,
    scheme: str | Scheme | None = None,
    gold_encoding: str | None = None,
    run_encoding: str | None = None,
) -> Result:
    """Every metric of the scheme. Each side is a path, a file's bytes, a corpus or a list of tag lists."""
    gold = _gold(gold, scheme, gold_encoding)
    run = _run(run, gold, run_encoding)
    warnings = list(gold.warnings)
    if not len(gold.spans):
        warnings.append("the gold has no entities, so every F1 is 0")
    if not gold.scheme.classes and (unknown := [name for name in run.classes if name not in gold.classes]):
        warnings.append(
            f"the run has classes that the gold lacks, which count as false positives: {listed(unknown)}"
        )
    sides = with_shared_classes([gold, run]) if not gold.scheme.classes else [gold, run]
    with within_memory("run"):
        metrics = {
            m.name: m.measure(*sides) for m in gold.scheme.metrics if m.takes_flat_runs or not run.flat
        }
    return Result(gold, run, metrics, tuple(warnings))


def signature(gold: Corpus) -> str:
    """Equal for two golds that score every run alike: the hash covers sentence lengths and scored labels."""
    spans = gold.spans
    digest = sha256("\0".join(spans.classes).encode())
    for values in (np.array([gold.sentence_count, len(spans)]), gold.sentence_starts, *spans.arrays[:4]):
        digest.update(values.astype("<i4").data)
    if gold.tags is not None:
        digest.update(gold.tags[spans.level, spans.start].astype("<i2").data)
    return f"nerscore:{SCORER_VERSION}|scheme:{gold.scheme.name}|gold:{digest.hexdigest()[:16]}"


def with_shared_classes(corpora: list[Corpus]) -> list[Corpus]:
    """The corpora with one class list, so that their labels can be compared as numbers."""
    classes = sorted({name for corpus in corpora for name in corpus.classes})
    return [replace(corpus, spans=corpus.spans.renamed(classes=classes)) for corpus in corpora]


def _gold(gold: Labels, scheme: str | Scheme | None, encoding: str | None) -> Corpus:
    if isinstance(gold, str | bytes | os.PathLike):
        return read_gold(gold, scheme=scheme, encoding=encoding)
    if not isinstance(gold, Corpus):
        return as_gold(drafted_lists(gold, "gold"), None if scheme is None else scheme_named(scheme))
    wanted = gold.scheme if scheme in (None, gold.scheme.name) else scheme_named(scheme or gold.scheme)
    if wanted == gold.scheme and not gold.flat and not gold.spans.mixed.any():
        return gold
    return as_gold(_redrafted(gold, "gold", wanted), wanted)


def _run(run: Labels, gold: Corpus, encoding: str | None) -> Corpus:
    if isinstance(run, str | bytes | os.PathLike):
        return read_run(run, gold, encoding=encoding)
    if not isinstance(run, Corpus):
        return as_run(drafted_lists(run, "run"), gold)
    if run.scheme != gold.scheme or not np.array_equal(run.sentence_starts, gold.sentence_starts):
        return as_run(_redrafted(run, "run", gold.scheme), gold)
    draft = Draft("run", run.text, spans=run.spans)
    if run.text is not gold.text:
        align(draft, gold.text)
    return replace(run, warnings=(*run.warnings, *draft.warnings))


def _redrafted(corpus: Corpus, role: str, scheme: Scheme) -> Draft:
    if corpus.tags is not None and scheme.structure != "two-level":
        message = (
            f"it was read under {corpus.scheme.name}. Read it under {scheme.name}, the scheme to score by"
        )
        raise refusal(role, None, message)
    return redrafted(corpus, role)

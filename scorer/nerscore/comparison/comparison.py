"""A comparison as a reader sees it: named systems, and whichever findings they may see."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

from nerscore.comparison.labels import why_not_flat
from nerscore.corpus.corpus import Corpus
from nerscore.findings.finders import Finding
from nerscore.findings.ranking import rank_by, value_of
from nerscore.findings.tiers import ALPHA, tiers
from nerscore.metrics.metric import Metric
from nerscore.schemes.scheme import Scheme

GOLD, VOTE, MEDIAN = "gold", "Vote", "Median"
_MOST_NAMED = 10


@dataclass(frozen=True)
class Description:
    system: str = ""
    institution: str = ""
    paper: str = ""
    code: str = ""
    methods: Sequence[str] = ()
    features: Sequence[str] = ()


class Attempts(NamedTuple):
    """The ranking figures of a team's runs. `figures` has them all, where the reader may see each."""

    runs: int
    worst: float
    best: float
    figures: Sequence[float] = ()

    @classmethod
    def of(cls, figures: Iterable[float]) -> "Attempts | None":
        ordered = sorted(figures)
        return cls(len(ordered), ordered[0], ordered[-1], ordered) if len(ordered) > 1 else None


@dataclass(frozen=True, eq=False)
class System:
    name: str
    # As `nerscore score --json` prints them. Classes may be left out, and a paper's figures may be F1 alone.
    metrics: Mapping[str, Mapping[str, Any]]
    # Its position in the findings; None for figures without a run.
    run: int | None = None
    # Why it has no rank, such as "baseline".
    role: str = ""
    attempts: Attempts | None = None
    description: Description | None = None

    @property
    def has_counts(self) -> bool:
        """False for a paper's figures, and true for a run, even where its findings are hidden."""
        return any("tp" in figures for figures in self.metrics.values())

    def figure(self, metric: str, name: str = "f1") -> float | None:
        """One of a metric's figures. An accuracy's value stands in for F1."""
        value = value_of(self.metrics, metric) if name == "f1" else self.metrics.get(metric, {}).get(name)
        return None if value is None else float(value)


class Place(NamedTuple):
    rank: int | None
    system: System


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each system needs a name of its own: see `distinct_names`."""

    title: str
    scheme: Scheme
    metric_name: str
    systems: Sequence[System]
    findings: Mapping[str, Finding] = field(default_factory=dict)
    # Each split's name with its `statistics(corpus).to_json()`.
    splits: Sequence[tuple[str, Mapping[str, Any]]] = ()
    # Lines that say where the figures come from, such as the signature.
    sources: Sequence[str] = ()
    # Only the sections that quote the gold need it.
    gold: Corpus | None = None
    warnings: Sequence[str] = ()

    @property
    def metric(self) -> Metric:
        return self.scheme.metric(self.metric_name)

    def ranking(self, metric: str) -> list[Place]:
        """The systems that the metric applies to, best first. Ties share a rank."""
        return [place for place in self._places_under(metric) if place.system.figure(metric) is not None]

    @cached_property
    def places(self) -> list[Place]:
        """All systems in the order of the ranking metric; those that lack it come last."""
        return self._places_under(self.metric_name)

    def _places_under(self, metric: str) -> list[Place]:
        ranking = rank_by(self.systems, lambda each: each.figure(metric), lambda each: not each.role)
        return [Place(*each) for each in ranking]

    @cached_property
    def runs(self) -> dict[int, System]:
        """The systems that have a run, by its position, in the order of `places`."""
        return {each.run: each for _, each in self.places if each.run is not None}

    def flat_runs(self, metric: Metric) -> list[System]:
        """The systems that have no figures under this metric because their runs are flat."""
        if metric.takes_flat_runs or not self.scheme.is_cnec:
            return []
        return [each for _, each in self.places if each.has_counts and each.figure(metric.name) is None]

    def left_out(self, metric: Metric) -> str:
        """Sentences, with a space before them, that name the `flat_runs` and say why a table lacks them."""
        names = [each.name for each in self.flat_runs(metric)]
        if not names:
            return ""
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        return f" Left out: {', '.join(names[:_MOST_NAMED])}{more}. {why_not_flat(metric)}"

    def interval(self, system: System, metric: str) -> Sequence[float] | None:
        intervals = self.findings.get("intervals", {}).get("metrics", {}).get(metric)
        return intervals[system.run] if intervals and system.run is not None else None

    @cached_property
    def tiers(self) -> dict[int, int]:
        """By the position of each ranked run."""
        corrected = self.findings.get("significance", {}).get("corrected")
        ranked = [each.run for rank, each in self.places if rank and each.run is not None]
        return tiers(ranked, lambda a, b: corrected[a][b] <= ALPHA) if corrected else {}


def median_of(values: Iterable[tuple[System, float | None]]) -> float | None:
    """Of the ranked systems that have a value."""
    present = [value for system, value in values if not system.role and value is not None]
    return float(median(present)) if present else None


def distinct_names(names: Iterable[str]) -> list[str]:
    """Numbers a name that an earlier system has, or that the tables use for a row of their own."""
    names = [" ".join(each.split()) for each in names]
    taken, distinct = {name.casefold() for name in (GOLD, VOTE, MEDIAN)}, []
    # A numbered name must not be another system's own.
    given = {name.casefold() for name in names}
    for name in names:
        candidate, number = name, 1
        while candidate.casefold() in taken or (number > 1 and candidate.casefold() in given):
            number += 1
            candidate = f"{name} ({number})"
        taken.add(candidate.casefold())
        distinct.append(candidate)
    return distinct

"""Scores named-entity recognition: flat, two-level and nested, from the files that systems really write."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nerscore.agreement import Overlap, overlap
    from nerscore.comparison.comparing import compare
    from nerscore.corpus import Corpus
    from nerscore.formats import FORMATS
    from nerscore.metrics.counts import Accuracy, Counts, Score
    from nerscore.metrics.metric import Metric
    from nerscore.problems import Problem, Refusal
    from nerscore.reading.roles import read_gold, read_run, read_text
    from nerscore.reading.source import Source
    from nerscore.schemes import SCHEMES
    from nerscore.schemes.scheme import Scheme
    from nerscore.scoring import Result, score, signature
    from nerscore.spans import Spans
    from nerscore.summary import Statistics, statistics
    from nerscore.version import SCORER_VERSION
    from nerscore.writing import write, write_text
    from nerscore.writing.fitting import losses

__all__ = [
    "FORMATS", "SCHEMES", "SCORER_VERSION", "Accuracy", "Corpus", "Counts", "Metric", "Overlap", "Problem",
    "Refusal", "Result", "Scheme", "Score", "Source", "Spans", "Statistics", "compare", "losses", "overlap",
    "read_gold", "read_run", "read_text", "score", "signature", "statistics", "write", "write_text",
]  # fmt: skip

# Names are imported on first use, so that the command starts fast.
_MODULES = {
    "agreement": ("Overlap", "overlap"),
    "comparison.comparing": ("compare",),
    "corpus": ("Corpus",),
    "formats": ("FORMATS",),
    "metrics.counts": ("Accuracy", "Counts", "Score"),
    "metrics.metric": ("Metric",),
    "problems": ("Problem", "Refusal"),
    "reading.roles": ("read_gold", "read_run", "read_text"),
    "reading.source": ("Source",),
    "schemes": ("SCHEMES",),
    "schemes.scheme": ("Scheme",),
    "scoring": ("Result", "score", "signature"),
    "spans": ("Spans",),
    "summary": ("Statistics", "statistics"),
    "version": ("SCORER_VERSION",),
    "writing": ("write", "write_text"),
    "writing.fitting": ("losses",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"nerscore.{module}"), name)
                return value
        raise AttributeError(f"module 'nerscore' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

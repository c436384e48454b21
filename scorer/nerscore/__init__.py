"""Scores named-entity recognition: flat, two-level and nested, from the files that systems really write."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nerscore.agreement import Overlap as Overlap
    from nerscore.agreement import overlap as overlap
    from nerscore.comparison.comparing import compare as compare
    from nerscore.corpus.corpus import Corpus as Corpus
    from nerscore.files.formats import FORMATS as FORMATS
    from nerscore.files.read import read_gold as read_gold
    from nerscore.files.read import read_run as read_run
    from nerscore.files.read import read_text as read_text
    from nerscore.files.source import Source as Source
    from nerscore.files.writing import write as write
    from nerscore.files.writing import write_text as write_text
    from nerscore.files.writing.losses import losses as losses
    from nerscore.metrics.counts import Counts as Counts
    from nerscore.metrics.matchers import MATCHERS as MATCHERS
    from nerscore.metrics.matchers import Matcher as Matcher
    from nerscore.metrics.matchers import Outcomes as Outcomes
    from nerscore.metrics.metric import Metric as Metric
    from nerscore.metrics.scores import Accuracy as Accuracy
    from nerscore.metrics.scores import Score as Score
    from nerscore.metrics.scores import SpanScore as SpanScore
    from nerscore.problems import Problem as Problem
    from nerscore.problems import Refusal as Refusal
    from nerscore.schemes.builtin import SCHEMES as SCHEMES
    from nerscore.schemes.builtin import find_scheme as find_scheme
    from nerscore.schemes.builtin import read_scheme as read_scheme
    from nerscore.schemes.definition import scheme_from_values as scheme_from_values
    from nerscore.schemes.definition import scheme_values as scheme_values
    from nerscore.schemes.definition import write_scheme as write_scheme
    from nerscore.schemes.scheme import Scheme as Scheme
    from nerscore.scoring import Result as Result
    from nerscore.scoring import score as score
    from nerscore.scoring import signature as signature
    from nerscore.spans import Spans as Spans
    from nerscore.summary import Statistics as Statistics
    from nerscore.summary import statistics as statistics
    from nerscore.text import Text as Text
    from nerscore.version import SCORER_VERSION as SCORER_VERSION

# Names are imported on first use, so that the command starts fast. Type checkers read the list above.
_MODULES = {
    "agreement": "Overlap overlap",
    "comparison.comparing": "compare",
    "corpus.corpus": "Corpus",
    "files.formats": "FORMATS",
    "files.read": "read_gold read_run read_text",
    "files.source": "Source",
    "files.writing": "write write_text",
    "files.writing.losses": "losses",
    "metrics.counts": "Counts",
    "metrics.matchers": "MATCHERS Matcher Outcomes",
    "metrics.metric": "Metric",
    "metrics.scores": "Accuracy Score SpanScore",
    "problems": "Problem Refusal",
    "schemes.builtin": "SCHEMES find_scheme read_scheme",
    "schemes.definition": "scheme_from_values scheme_values write_scheme",
    "schemes.scheme": "Scheme",
    "scoring": "Result score signature",
    "spans": "Spans",
    "summary": "Statistics statistics",
    "text": "Text",
    "version": "SCORER_VERSION",
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _MODULES.values() for name in names.split())

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = value = getattr(import_module(f"nerscore.{module}"), name)
                return value
        raise AttributeError(f"module 'nerscore' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

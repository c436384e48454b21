"""Scores named-entity recognition: flat, two-level and nested, from the files that systems really write."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nerscore.agreement import Overlap as Overlap
    from nerscore.agreement import overlap as overlap
    from nerscore.comparison.compare import compare as compare
    from nerscore.comparison.comparison import Attempts as Attempts
    from nerscore.comparison.comparison import Comparison as Comparison
    from nerscore.comparison.comparison import Description as Description
    from nerscore.comparison.comparison import System as System
    from nerscore.comparison.comparison import distinct_names as distinct_names
    from nerscore.comparison.document import Chapter as Chapter
    from nerscore.comparison.document import Document as Document
    from nerscore.comparison.document import document_of as document_of
    from nerscore.comparison.exhibits import Exhibit as Exhibit
    from nerscore.comparison.html_report import html_report as html_report
    from nerscore.comparison.labels import score_name as score_name
    from nerscore.comparison.markup import exhibit_html as exhibit_html
    from nerscore.comparison.markup import table_html as table_html
    from nerscore.comparison.overall import OverallBoard as OverallBoard
    from nerscore.comparison.overall import overall_exhibits as overall_exhibits
    from nerscore.comparison.paper_kit import paper_kit as paper_kit
    from nerscore.comparison.passage_markup import passage_html as passage_html
    from nerscore.comparison.passages import count_errors as count_errors
    from nerscore.comparison.passages import error_windows as error_windows
    from nerscore.comparison.passages import run_passage as run_passage
    from nerscore.comparison.passages import sample_passages as sample_passages
    from nerscore.comparison.passages import suspect_passage as suspect_passage
    from nerscore.comparison.passages import windows_with as windows_with
    from nerscore.comparison.places import locate as locate
    from nerscore.comparison.plot_text import escape_for_plotly as escape_for_plotly
    from nerscore.comparison.plot_text import named_axis as named_axis
    from nerscore.comparison.search import Hits as Hits
    from nerscore.comparison.search import address_of as address_of
    from nerscore.comparison.search import find_words as find_words
    from nerscore.comparison.search import position_at as position_at
    from nerscore.corpus.corpus import Corpus as Corpus
    from nerscore.files.batches import split_by_subtask as split_by_subtask
    from nerscore.files.batches import subtask_named_in as subtask_named_in
    from nerscore.files.format_table import FORMATS as FORMATS
    from nerscore.files.losses import losses as losses
    from nerscore.files.read import read_gold as read_gold
    from nerscore.files.read import read_run as read_run
    from nerscore.files.read import read_text as read_text
    from nerscore.files.source import Source as Source
    from nerscore.files.source import pack_members as pack_members
    from nerscore.files.source import read_members as read_members
    from nerscore.files.write import file_ending as file_ending
    from nerscore.files.write import save as save
    from nerscore.files.write import text_file_ending as text_file_ending
    from nerscore.files.write import usual_format as usual_format
    from nerscore.files.write import write as write
    from nerscore.files.write import write_text as write_text
    from nerscore.findings.errors import ERROR_KINDS as ERROR_KINDS
    from nerscore.findings.errors import Errors as Errors
    from nerscore.findings.errors import error_kinds as error_kinds
    from nerscore.findings.finders import FINDINGS as FINDINGS
    from nerscore.findings.finders import FINDINGS_VERSION as FINDINGS_VERSION
    from nerscore.findings.finders import Finding as Finding
    from nerscore.findings.finders import find_errors as find_errors
    from nerscore.findings.finders import find_mean_intervals as find_mean_intervals
    from nerscore.findings.finders import find_significance as find_significance
    from nerscore.findings.inputs import ComparisonInput as ComparisonInput
    from nerscore.findings.inputs import error_metric as error_metric
    from nerscore.findings.inputs import on_text_of as on_text_of
    from nerscore.findings.packing import pack_runs as pack_runs
    from nerscore.findings.ranking import OverallRow as OverallRow
    from nerscore.findings.ranking import best_run as best_run
    from nerscore.findings.ranking import deciding_metrics as deciding_metrics
    from nerscore.findings.ranking import rank_by as rank_by
    from nerscore.findings.ranking import rank_by_mean as rank_by_mean
    from nerscore.findings.ranking import rank_by_points as rank_by_points
    from nerscore.findings.ranking import value_of as value_of
    from nerscore.findings.units import why_no_intervals as why_no_intervals
    from nerscore.limits import MOST_BYTES as MOST_BYTES
    from nerscore.limits import Budget as Budget
    from nerscore.limits import run_budget as run_budget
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
    from nerscore.problems import counted as counted
    from nerscore.problems import listed as listed
    from nerscore.problems import refusal as refusal
    from nerscore.problems import visible as visible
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
    from nerscore.settings_file import Section as Section
    from nerscore.settings_file import parse_toml as parse_toml
    from nerscore.settings_file import toml_text as toml_text
    from nerscore.spans import Spans as Spans
    from nerscore.summary import Statistics as Statistics
    from nerscore.summary import statistics as statistics
    from nerscore.text import Text as Text
    from nerscore.version import SCORER_VERSION as SCORER_VERSION
    from nerscore.version import VERSION as VERSION

# Names are imported on first use, so that the command starts fast. Type checkers read the list above.
_MODULES = {
    "agreement": "Overlap overlap",
    "comparison.compare": "compare",
    "comparison.comparison": "Attempts Comparison Description System distinct_names",
    "comparison.document": "Chapter Document document_of",
    "comparison.exhibits": "Exhibit",
    "comparison.html_report": "html_report",
    "comparison.labels": "score_name",
    "comparison.markup": "exhibit_html table_html",
    "comparison.overall": "OverallBoard overall_exhibits",
    "comparison.paper_kit": "paper_kit",
    "comparison.passage_markup": "passage_html",
    "comparison.passages": (
        "count_errors error_windows run_passage sample_passages suspect_passage windows_with"
    ),
    "comparison.places": "locate",
    "comparison.plot_text": "escape_for_plotly named_axis",
    "comparison.search": "Hits address_of find_words position_at",
    "corpus.corpus": "Corpus",
    "files.batches": "split_by_subtask subtask_named_in",
    "files.format_table": "FORMATS",
    "files.read": "read_gold read_run read_text",
    "files.source": "Source pack_members read_members",
    "files.write": "file_ending save text_file_ending usual_format write write_text",
    "files.losses": "losses",
    "findings.errors": "ERROR_KINDS Errors error_kinds",
    "findings.finders": "FINDINGS FINDINGS_VERSION Finding find_errors find_significance find_mean_intervals",
    "findings.inputs": "ComparisonInput error_metric on_text_of",
    "findings.packing": "pack_runs",
    "findings.ranking": "OverallRow best_run deciding_metrics rank_by rank_by_mean rank_by_points value_of",
    "findings.units": "why_no_intervals",
    "limits": "MOST_BYTES Budget run_budget",
    "metrics.counts": "Counts",
    "metrics.matchers": "MATCHERS Matcher Outcomes",
    "metrics.metric": "Metric",
    "metrics.scores": "Accuracy Score SpanScore",
    "problems": "Problem Refusal counted listed refusal visible",
    "schemes.builtin": "SCHEMES find_scheme read_scheme",
    "schemes.definition": "scheme_from_values scheme_values write_scheme",
    "schemes.scheme": "Scheme",
    "scoring": "Result score signature",
    "settings_file": "Section parse_toml toml_text",
    "spans": "Spans",
    "summary": "Statistics statistics",
    "text": "Text",
    "version": "SCORER_VERSION VERSION",
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _MODULES.values() for name in names.split())

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                if module.startswith(("comparison.", "findings.finders")):
                    import_module("nerscore.extras").require_compare()
                globals()[name] = value = getattr(import_module(f"nerscore.{module}"), name)
                return value
        raise AttributeError(f"module 'nerscore' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

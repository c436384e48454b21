"""A scheme file: reading it, with every mistake named by its key, and writing it."""

import re
from collections.abc import Mapping
from typing import Any, cast

from nerscore.limits import LONGEST_SCHEME_FILE, MOST_METRICS
from nerscore.metrics.matchers import MATCHERS, matcher_named, matcher_names
from nerscore.metrics.metric import TAGS, Metric
from nerscore.metrics.scores import AVERAGES
from nerscore.metrics.slices import SLICERS
from nerscore.metrics.views import VIEWS, views_for
from nerscore.problems import Problem, Refusal, listed, quoted, refusal
from nerscore.schemes.scheme import CUSTOM, STRUCTURES, Scheme, Structure, class_list_fault
from nerscore.settings_file import Section, parse_toml, toml_text

_SCHEME_KEYS = ("title", "entities", "classes", "other_classes", "column", "rank_by", "metrics")
_METRIC_KEYS = ("title", "description", "match", "average", "rename", "only", "without", "view", "slices")
_METRIC_NAME = r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*"
_LONGEST_METRIC_NAME = 40
_AVERAGED = {
    "micro": "",
    "classes": "The figure is the mean over the gold's classes.",
    "documents": "The figure is the mean over the documents.",
}


def parse_definition(data: bytes, name: str) -> Scheme:
    if len(data) > LONGEST_SCHEME_FILE:
        raise refusal(
            name, None, f"a scheme file may have {LONGEST_SCHEME_FILE:,} bytes. Is it the right file?"
        )
    try:
        values = parse_toml(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise refusal(name, None, "the scheme file is not in UTF-8. Save it as UTF-8") from None
    except ValueError as error:
        raise refusal(name, None, f"the scheme file is not valid TOML: {error}") from None
    return scheme_from_values(values, name)


def scheme_from_values(values: Mapping[str, Any], name: str = "scheme") -> Scheme:
    """The scheme that a file with these keys would define. Raises `Refusal` with every mistake."""
    top = Section(values, _SCHEME_KEYS)
    structure = cast(Structure, top.choice("entities", STRUCTURES, required=True) or "flat")
    classes = _classes(top, "classes")
    if structure == "cnec" and not classes:
        top.mistake("classes", "CNEC's entities need their list of types")
    sections = top.sections("metrics", _METRIC_KEYS)
    if not 0 < len(sections) <= MOST_METRICS:
        example = 'such as [metrics.f1] with match = "exact"'
        top.mistake("metrics", f"a scheme needs between 1 and {MOST_METRICS} metrics, {example}")
    scheme = Scheme(
        name=CUSTOM,
        title=top.line("title") or "Custom scheme",
        structure=structure,
        classes=classes,
        metrics=tuple(_metric(key, section, structure, classes) for key, section in sections.items()),
        ranking_metric=top.choice("rank_by", sections) or next(iter(sections), ""),
        column=_column(top),
        other_classes="refuse" if top.choice("other_classes", ("count", "refuse")) == "refuse" else "count",
    )
    if sections and all(metric.is_accuracy for metric in scheme.metrics):
        top.mistake(
            "metrics", 'an accuracy alone says nothing of entities. Add a metric with match = "exact"'
        )
    if top.mistakes:
        raise Refusal(Problem(name, None, mistake) for mistake in top.mistakes)
    return scheme


def scheme_values(scheme: Scheme) -> dict[str, Any]:
    """The keys of the scheme's file, without those that have their default."""
    values = {
        "title": scheme.title,
        "entities": scheme.structure,
        "classes": list(scheme.classes),
        "other_classes": scheme.other_classes if scheme.other_classes != "count" else "",
        "column": scheme.column,
        "rank_by": scheme.ranking_metric,
        "metrics": {metric.name: _metric_values(metric, scheme.structure) for metric in scheme.metrics},
    }
    return {key: value for key, value in values.items() if value}


def write_scheme(scheme: Scheme) -> bytes:
    """The scheme as a TOML file, which `read_scheme` reads back as the same scheme."""
    return toml_text(scheme_values(scheme)).encode()


def _metric_values(metric: Metric, structure: Structure) -> dict[str, Any]:
    values = {
        "title": metric.title,
        "description": metric.description,
        "match": metric.match,
        "average": metric.average if metric.average != "micro" else "",
        "view": metric.view_name if metric.view_name != views_for(structure)[0] else "",
        "slices": list(metric.slices),
        "only": list(metric.only),
        "without": list(metric.without),
        "rename": dict(metric.rename),
    }
    return {key: value for key, value in values.items() if value}


def _classes(section: Section, key: str) -> tuple[str, ...]:
    names = section.texts(key)
    if key in section.values and (fault := class_list_fault(names)):
        section.mistake(key, fault.removesuffix("."))
    return names


def _column(top: Section) -> str | int | None:
    column = top.values.get("column")
    if type(column) is not int:
        return top.line("column") or None
    if column < 1:
        top.mistake("column", "columns count from 1")
    return column


def _metric(name: str, section: Section, structure: Structure, classes: tuple[str, ...]) -> Metric:
    if not re.fullmatch(_METRIC_NAME, name) or len(name) > _LONGEST_METRIC_NAME:
        rule = f"up to {_LONGEST_METRIC_NAME} Latin letters and digits, with single hyphens between them"
        section.mistake("", f"{quoted(name)} cannot name a metric. Start with a letter, and use {rule}")
    is_built_in = section.values.get("match") in (*MATCHERS, TAGS)
    match = section.choice("match", [*(MATCHERS if is_built_in else matcher_names()), TAGS], required=True)
    average = section.choice("average", AVERAGES) or "micro"
    view = section.choice("view", views_for(structure)) or views_for(structure)[0]
    slicers = [key for key, slicer in SLICERS.items() if structure in slicer.structures]
    rename = section.names("rename")
    only, without = _classes(section, "only"), _classes(section, "without")
    if rename and (fault := class_list_fault(list(dict.fromkeys(rename.values())))):
        section.mistake("rename", fault.removesuffix("."))
    if classes and not VIEWS[view].renames:
        section.require_among("rename", rename, classes)
        renamed = list(dict.fromkeys(rename.get(each, each) for each in classes))
        section.require_among("only", only, renamed)
        section.require_among("without", without, renamed)
    if only and without:
        section.mistake("without", "give either 'only' or 'without'")
    if match:
        _check_combination(section, match, average, structure)
    return Metric(
        name=name,
        title=section.line("title") or name[:1].upper() + name[1:],
        description=section.line("description") or _description(match or "exact", average, only, without),
        match=match,
        average=average,
        view_name=view,
        rename=tuple(sorted(rename.items())),
        only=tuple(sorted(only)),
        without=tuple(sorted(without)),
        slices=section.choices("slices", slicers),
    )


def _check_combination(section: Section, match: str, average: str, structure: Structure) -> None:
    if match == TAGS:
        if structure not in ("flat", "two-level"):
            section.mistake("match", "entities that nest to any depth have no one tag for each token")
        for key in [key for key in section.values if key in _METRIC_KEYS[3:]]:
            section.mistake(key, "an accuracy compares the tags as they are, so remove this key")
    elif average == "classes" and not matcher_named(match).by_class:
        section.mistake("average", f"{quoted(match)} ignores classes, so it has no mean over them")
    elif average == "documents" and not matcher_named(match).adds_up:
        section.mistake("average", f"{quoted(match)} counts over the whole text, not within a document")


def _description(match: str, average: str, only: tuple[str, ...], without: tuple[str, ...]) -> str:
    if match == TAGS:
        return "The share of right tags, O included."
    chosen = (
        f"It counts only {listed(only)}." if only else f"It leaves out {listed(without)}." if without else ""
    )
    return " ".join(filter(None, [matcher_named(match).description, _AVERAGED[average], chosen]))

"""The part of a form that chooses a scheme: a preset, ticked metrics, or a file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django import forms

import nerscore
from nerboard.competitions.creation import PRESETS
from nerboard.competitions.models import Subtask
from nerboard.organizing.forms.tasks import CLASSES_HELP, metric_choices
from nerboard.pages.forms import DescribedChoices, DescribedTicks, LinesField, refusal_as_error

OWN, FILE = "own", "file"
STRUCTURES = {
    "flat": "Flat\nEntities never overlap, as in CoNLL or HIPE.",
    "two-level": "Two levels\nAn outer and an inner column of tags, as in GermEval.",
    "nested": "Nested\nEntities may nest, cross and have gaps. Suits brat and JSON with offsets.",
}
USUAL = nerscore.scheme_from_values(
    {
        "entities": "flat",
        "metrics": {
            **{name: {"match": name} for name in nerscore.MATCHERS},
            "accuracy": {"match": "tags"},
            "macro": {"match": "exact", "average": "classes"},
            "type-macro": {"title": "Type macro", "match": "type", "average": "classes"},
            "documents": {"title": "Exact by document", "match": "exact", "average": "documents"},
            "type-documents": {"title": "Type by document", "match": "type", "average": "documents"},
        },
    }
)


def metrics_on_offer(current: nerscore.Scheme | None) -> list[nerscore.Metric]:
    """The current scheme's metrics, which keep their names, and the usual ones that it lacks."""
    offered = list(current.metrics) if current else []
    for metric in USUAL.metrics:
        if _rule(metric) in map(_rule, offered):
            continue
        while metric.name in [each.name for each in offered]:
            metric = replace(metric, name=f"{metric.name}-2", title=f"{metric.title} 2")
        offered.append(metric)
    return offered


def _rule(metric: nerscore.Metric) -> tuple[object, ...]:
    view = "" if metric.view_name in ("entities", "levels") else metric.view_name
    return metric.match, metric.average, view, metric.rename, metric.only, metric.without


class SchemeFields(forms.Form):
    """Mix it into a form, and draw it with `organizing/_scheme_fields.html`.

    Once the form is clean, `chosen` is an unsaved subtask with the scheme and the ranking metric.
    """

    # The page shows only the fields of the chosen way, so nothing in the others may count.
    FIELDS_OF = {
        "preset": ("ranking_metric", "classes"),
        OWN: ("entities", "metrics", "rank_by", "column", "classes"),
        FILE: ("scheme_file",),
        "subtask": (),
    }

    scheme_name = forms.ChoiceField(label="Scheme", initial="germeval", widget=DescribedChoices)
    ranking_metric = forms.ChoiceField(
        required=False,
        choices=[
            ("", "The preset's own"),
            *((PRESETS[name].title, metric_choices(nerscore.SCHEMES[name])) for name in PRESETS),
        ],
    )
    entities = forms.ChoiceField(label="How entities lie", initial="flat", widget=DescribedChoices)
    metrics = forms.MultipleChoiceField(
        initial=["exact"], widget=DescribedTicks, error_messages={"required": "Tick at least one metric."}
    )
    rank_by = forms.ChoiceField(label="The metric that ranks", required=False)
    column = forms.CharField(
        label="Tag column",
        required=False,
        max_length=80,
        help_text="Only if the files have several: its heading, such as NE-COARSE-LIT, or its number from 1.",
        widget=forms.TextInput({"class": "short"}),
    )
    classes = LinesField(required=False, help_text=CLASSES_HELP)
    scheme_file = forms.FileField(
        max_length=255,
        help_text="TOML, as nerscore score --scheme takes it.",
        widget=forms.FileInput({"accept": ".toml"}),
    )

    def __init__(
        self, *args: Any, current: Subtask | None = None, others: Iterable[Subtask] = (), **kwargs: Any
    ) -> None:
        """The fields start as `current` is scored. The scheme of each of `others` is a choice too."""
        super().__init__(*args, **kwargs)
        self.chosen: Subtask | None = None
        self._current = current.scheme if current else None
        self._offered = metrics_on_offer(self._current)
        distinct = {(each.scheme, each.ranking_metric): each for each in reversed(list(others))}
        self._others = {f"subtask-{each.pk}": each for each in reversed(distinct.values())}
        self._set_choices()
        if current:
            self.initial.update(self._initial_of(current))
        elif self._others:
            self.initial.update(scheme_name=next(iter(self._others)))

    def _set_choices(self) -> None:
        structures = dict(STRUCTURES)
        if self._current and self._current.is_cnec:
            structures["cnec"] = "CNEC\nNested, with CNEC's types and containers."
        choices = {
            "scheme_name": [
                *((key, f"As in {each}\n{each.scheme.title}") for key, each in self._others.items()),
                *((name, f"{preset.title}\n{preset.description}") for name, preset in PRESETS.items()),
                (OWN, "Your own\nAny other task: say how entities lie, and tick the metrics."),
                (FILE, "From a file\nA scheme in TOML, which can also merge or leave out classes."),
            ],
            "entities": list(structures.items()),
            "metrics": [(each.name, f"{each.title}\n{each.description}") for each in self._offered],
            "rank_by": [("", "The first that is ticked"), *((m.name, m.title) for m in self._offered)],
        }
        for name, values in choices.items():
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = values

    @staticmethod
    def _initial_of(subtask: Subtask) -> dict[str, Any]:
        scheme, stored = subtask.scheme, subtask.scheme_definition
        is_preset = scheme.name in PRESETS and "file" not in stored
        return {
            "scheme_name": scheme.name if is_preset else OWN,
            "ranking_metric": subtask.ranking_metric if is_preset else "",
            "entities": scheme.structure,
            "metrics": [metric.name for metric in scheme.metrics],
            "rank_by": subtask.ranking_metric,
            "column": scheme.column,
            "classes": stored.get("classes", []) if is_preset else list(scheme.classes),
        }

    @property
    def is_preset(self) -> bool:
        return self.cleaned_data.get("scheme_name") in PRESETS

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        choice = data.get("scheme_name", "")
        way = "preset" if self.is_preset else choice if choice in (OWN, FILE) else "subtask"
        for name in {name for names in self.FIELDS_OF.values() for name in names} - {*self.FIELDS_OF[way]}:
            self.errors.pop(name, None)
            data.pop(name, None)
        if not {"scheme_name", *self.FIELDS_OF[way]} <= data.keys():
            return data
        try:
            if way == "subtask":
                scheme, metric = self._others[choice].scheme, self._others[choice].ranking_metric
            else:
                scheme, metric = {"preset": self._preset, OWN: self._own, FILE: self._from_file}[way]()
        except nerscore.Refusal as refusal:
            self.add_error("scheme_file" if way == FILE else "metrics", refusal_as_error(refusal))
        except forms.ValidationError as error:
            self.add_error(None, error)
        else:
            self.chosen = Subtask.under(scheme, ranking_metric=metric or scheme.ranking_metric)
        return data

    def _preset(self) -> tuple[nerscore.Scheme, str]:
        scheme, metric = (
            nerscore.SCHEMES[self.cleaned_data["scheme_name"]],
            self.cleaned_data["ranking_metric"],
        )
        if metric and metric not in dict(metric_choices(scheme)):
            raise forms.ValidationError({"ranking_metric": "The preset has no such metric."})
        return self._with_classes(scheme), metric

    def _own(self) -> tuple[nerscore.Scheme, str]:
        data, current = self.cleaned_data, self._current
        ticked = {each.name: each for each in self._offered if each.name in data["metrics"]}
        metric = data["rank_by"] or next(iter(ticked))
        if metric not in ticked:
            raise forms.ValidationError({"rank_by": "Tick this metric, or let another one rank."})
        usual = nerscore.scheme_values(replace(USUAL, metrics=tuple(ticked.values())))
        kept = nerscore.scheme_values(current) if current else {"metrics": {}}
        values = {
            "title": kept.get("title", "Custom scheme"),
            "entities": data["entities"],
            # The ranking metric is the subtask's, so choosing another needs no rescoring.
            "rank_by": kept["rank_by"] if kept.get("rank_by") in ticked else metric,
            "metrics": {name: kept["metrics"].get(name, usual["metrics"][name]) for name in ticked},
        }
        if column := data["column"]:
            values["column"] = int(column) if column.isdecimal() else column
        if data["entities"] == "cnec":
            values["classes"] = kept["classes"]
        scheme = self._with_classes(nerscore.scheme_from_values(values))
        if current and replace(scheme, name=current.name) == current:
            return current, metric
        if current and current.name in PRESETS:
            scheme = replace(scheme, title=f"{current.title}, adapted")
        # As teams will read it, which checks the metrics against the classes and knows a built-in scheme.
        return nerscore.read_scheme(nerscore.write_scheme(scheme)), metric

    def _from_file(self) -> tuple[nerscore.Scheme, str]:
        file = self.cleaned_data["scheme_file"]
        return nerscore.read_scheme(file.read(), file.name), ""

    def _with_classes(self, scheme: nerscore.Scheme) -> nerscore.Scheme:
        classes, current = self.cleaned_data["classes"], self._current
        is_kept = current is not None and current.classes and not self.is_preset
        try:
            others = current.other_classes if current and is_kept else "refuse"
            return scheme.with_classes(classes, others) if classes else scheme
        except ValueError as error:
            raise forms.ValidationError({"classes": str(error)}) from None


class SchemeForm(SchemeFields):
    seen = forms.CharField(widget=forms.HiddenInput)

from typing import Any

from django import forms

import nerscore
from nerboard.competitions.models import Dataset, Subtask, Task, Track
from nerboard.competitions.names import validate_name
from nerboard.pages.forms import LinesField
from nerboard.pages.shared_forms import SharedForm

CLASSES_HELP = "One per line. Leave empty for the scheme's own classes."


def checked_classes(scheme_name: str, classes: list[str]) -> list[str]:
    try:
        if classes:
            nerscore.SCHEMES[scheme_name].with_classes(classes)
    except ValueError as error:
        raise forms.ValidationError(str(error)) from None
    return classes


def metric_choices(scheme: nerscore.Scheme) -> list[tuple[str, str]]:
    return [(metric.name, metric.title) for metric in scheme.metrics]


def ranking_choices(subtask: Subtask) -> list[tuple[str, str]]:
    """Its metrics, without an accuracy if a gold is raw text, which has no tags."""
    golds = subtask.golds.all().in_use()
    is_raw = any(gold.text_format.is_raw for gold in golds)
    return [(each.name, each.title) for each in subtask.scheme.metrics if not (is_raw and each.is_accuracy)]


class SettingsForm(SharedForm[Task]):
    """A task with one subtask has that subtask's ranking metric and classes among its own settings."""

    OF_SUBTASK = ("ranking_metric", "classes")

    ranking_metric = forms.ChoiceField()
    classes = LinesField(required=False, help_text=CLASSES_HELP)
    methods = LinesField(
        required=False, help_text="One per line. Teams tick these in their system description."
    )
    features = LinesField(required=False, help_text="One per line.")

    class Meta:
        model = Task
        fields = [
            "title",
            "summary",
            "organized_by",
            "contact",
            "description",
            "rules",
            "terms",
            "registration",
            "ranking_metric",
            "classes",
            "methods",
            "features",
        ]
        help_texts = {
            "summary": "One line for the list of tasks.",
            "organized_by": "Names and institutions, for anyone to read. By default, your user names.",
            "contact": "An email address or a link, for anyone to read. Teams can also ask under Questions.",
            "description": "Markdown.",
            "rules": "Markdown.",
            "terms": "Markdown. Teams accept these before they take part, and again after a change.",
        }
        widgets = {name: forms.Textarea({"rows": 6}) for name in ("rules", "terms")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.subtask = subtask = self.instance.subtask_list[0]
        classes = subtask.scheme_definition.get("classes", [])
        self.initial.update(ranking_metric=subtask.ranking_metric, classes=classes)
        self.fields["ranking_metric"] = forms.ChoiceField(choices=ranking_choices(subtask))
        if self.instance.has_subtasks:
            for name in self.OF_SUBTASK:
                del self.fields[name]
        elif (
            "file" in subtask.scheme_definition
            or subtask.golds.exists()
            or subtask.datasets.filter(kind__in=Dataset.LABELLED).exists()
        ):
            del self.fields["classes"]  # the stored data was checked against the list

    def clean_classes(self) -> list[str]:
        return checked_classes(self.subtask.scheme.name, self.cleaned_data["classes"])

    def save(self, commit: bool = True) -> Task:
        subtask, data = self.subtask, self.cleaned_data
        if "classes" in self.changed_data:
            preset = nerscore.SCHEMES[subtask.scheme.name]
            subtask.scheme = preset.with_classes(data["classes"]) if data["classes"] else preset
        if set(self.OF_SUBTASK) & set(self.changed_data):
            subtask.ranking_metric = data["ranking_metric"]
            subtask.save(update_fields=["scheme_definition", "ranking_metric"])
        return super().save(commit)


class TrackForm(SharedForm[Track]):
    class Meta:
        model = Track
        fields = ["name", "description"]

    def clean_name(self) -> str:
        return validate_name(self, self.instance.task.tracks.all())


class OrganizerForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150)

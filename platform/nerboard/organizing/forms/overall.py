import re
from typing import Any

from django import forms

from nerboard.competitions.creation import free_slug
from nerboard.competitions.models import Overall
from nerboard.competitions.names import validate_name
from nerboard.pages.shared_forms import SharedForm

A_NUMBER = re.compile(r"[0-9]{1,6}(\.[0-9]{1,3})?")


class OverallForm(SharedForm[Overall]):
    """The short name is set once, since addresses and revisions hold it."""

    slug = forms.SlugField(
        label="Short name",
        required=False,
        max_length=50,
        help_text="For addresses and scripts. Leave empty to take it from the name.",
    )
    method = forms.ChoiceField(
        label="Rank by",
        widget=forms.RadioSelect,
        choices=[
            ("mean", "The mean of the subtasks' figures. A team that lacks a subtask has no rank."),
            ("points", "Points for the rank in each subtask. A team may skip subtasks."),
        ],
    )
    points = forms.CharField(
        required=False,
        max_length=1000,
        help_text="What ranks 1, 2, 3 and so on earn, such as 50, 40, 30, 20, 10. Tied teams earn the same.",
    )

    class Meta:
        model = Overall
        fields = ["name", "slug", "subtasks", "method", "points"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        overall = self.instance
        self.fields["subtasks"] = forms.ModelMultipleChoiceField(
            overall.task.subtasks.all(),
            widget=forms.CheckboxSelectMultiple(attrs={"class": "ticks"}),
            help_text="Each counts with its own ranking metric.",
        )
        self.initial["method"] = "points" if overall.points else "mean"
        self.initial["points"] = ", ".join(map(str, overall.points))
        if overall.pk:
            del self.fields["slug"]
        else:
            self.initial["subtasks"] = overall.task.subtask_list

    def clean_name(self) -> str:
        return validate_name(self, self.instance.task.overalls.all())

    def clean_slug(self) -> str:
        others = self.instance.task.overalls.all()
        slug: str = self.cleaned_data["slug"].lower() or free_slug(self.cleaned_data.get("name", ""), others)
        if others.filter(slug=slug).exists():
            raise forms.ValidationError("Another overall board of this task has that short name.")
        return slug

    def clean_subtasks(self) -> Any:
        if len(self.cleaned_data["subtasks"]) < 2:
            raise forms.ValidationError("Tick at least two subtasks.")
        return self.cleaned_data["subtasks"]

    def clean_points(self) -> list[float]:
        words = re.findall(r"[^\s,;]+", self.cleaned_data["points"])
        if self.cleaned_data.get("method") != "points":
            return []
        if not words or not all(map(A_NUMBER.fullmatch, words)):
            raise forms.ValidationError("List what each rank earns, as in 50, 40, 30 or 3, 1.5, 1.")
        points = [float(word) if "." in word else int(word) for word in words]
        if points != sorted(points, reverse=True) or not points[0]:
            raise forms.ValidationError("Rank 1 has to earn points, and no rank more than the one before it.")
        return points

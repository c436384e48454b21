from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from nerboard.competitions.forms import web_link
from nerboard.competitions.models import Evaluation, Phase
from nerboard.competitions.models.tasks import one_line
from nerboard.organizing.forms.times import ZonedTime, use_zone
from nerboard.pages.shared_forms import SharedForm
from nerboard.results.models import Reference


class ScheduleForm(forms.ModelForm[Phase]):
    publish_at = ZonedTime(label="Or publish at")

    class Meta:
        model = Phase
        fields = ["publish_at"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        use_zone(self, self.instance.zone)

    def clean_publish_at(self) -> datetime:
        moment: datetime = self.cleaned_data["publish_at"]
        if moment <= timezone.now():
            raise forms.ValidationError("That time has passed. To publish now, use the button.")
        return moment


class RevisionForm(forms.Form):
    label = forms.CharField(
        label="Reason for the revision",
        max_length=160,
        validators=[one_line],
        help_text="Everyone will see it.",
    )
    previewed = forms.CharField(widget=forms.HiddenInput)


class ReferenceForm(SharedForm[Reference]):
    url = web_link("Link to the paper")

    class Meta:
        model = Reference
        fields = ["name", "url", "track"]

    def __init__(self, *args: Any, evaluation: Evaluation, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        phase = evaluation.phase
        self.instance.phase, self.instance.subtask = phase, evaluation.subtask
        self.metrics = {metric.name: metric for metric in evaluation.scheme.metrics}
        self.fields["track"] = forms.ModelChoiceField(
            phase.task.tracks.all(), required=False, empty_label="All"
        )
        for name, metric in self.metrics.items():
            self.fields[f"figure-{name}"] = forms.FloatField(
                label=metric.title, required=False, min_value=0, max_value=100
            )
            self.initial[f"figure-{name}"] = self.instance.headline.get(name, {}).get(metric.figure)

    @property
    def stored_fields(self) -> list[str]:
        return [*super().stored_fields, *(f"figure-{name}" for name in self.metrics)]

    def clean(self) -> dict[str, Any]:
        typed = {name: self.cleaned_data.get(f"figure-{name}") for name in self.metrics}
        figures = {
            name: {self.metrics[name].figure: value} for name, value in typed.items() if value is not None
        }
        if not figures and not self.errors:
            raise forms.ValidationError("Type in at least one figure, as a percentage.")
        # Figures of a metric that the scheme has lost are shown again if it comes back.
        unshown = {name: each for name, each in self.instance.headline.items() if name not in self.metrics}
        self.instance.headline = unshown | figures
        return self.cleaned_data

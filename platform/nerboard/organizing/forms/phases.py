from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from nerboard.competitions.forms import web_link
from nerboard.competitions.models import Phase, Team
from nerboard.competitions.models.tasks import one_line
from nerboard.organizing.forms.changes import refuse_if_stale
from nerboard.pages.forms import DescribedChoices
from nerboard.pages.zones import zone_choices
from nerboard.results.counting import figure_key
from nerboard.results.models import Reference

VISIBILITY_CHOICES = [
    ("public", "Public leaderboard\nAnyone sees each team's counting run."),
    ("own", "Own scores only\nA team sees its scores, but no ranks, until you publish."),
    ("blind", "Blind\nA team learns only that its file is valid, until you publish."),
]
DETAIL_HELP = (
    "Per-class tables and analyses for everyone who sees the scores. They let a team probe the gold."
)


class ZonedTime(forms.DateTimeField):
    """A wall-clock time in the zone that its form sets."""

    widget = forms.DateTimeInput({"type": "datetime-local", "class": "short"}, format="%Y-%m-%dT%H:%M")
    zone = ZoneInfo("UTC")

    def prepare_value(self, value: Any) -> Any:
        with timezone.override(self.zone):
            return super().prepare_value(value)

    def to_python(self, value: Any) -> datetime | None:
        with timezone.override(self.zone):
            moment = super().to_python(value)
        if moment and not 2000 <= moment.year <= 2200:
            raise forms.ValidationError("Check the year.")
        return moment


class Deadline(ZonedTime):
    """Teams read "23:59" as that whole minute."""

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        return moment and moment.replace(second=59)


def _use_zone(form: forms.BaseForm, zone: ZoneInfo) -> None:
    for field in form.fields.values():
        if isinstance(field, ZonedTime):
            field.zone, field.show_hidden_initial = zone, False


def _secrecy(visibility: str, anonymous: bool) -> tuple[int, bool]:
    return Phase.Visibility.values.index(visibility), anonymous


class PhaseForm(forms.ModelForm[Phase]):
    time_zone = forms.ChoiceField(
        choices=zone_choices, help_text="Of the two times below, and of the daily quota."
    )
    opens_at = ZonedTime(label="Opening")
    deadline = Deadline(required=False, help_text="Leave empty for a phase without end.")
    visibility = forms.ChoiceField(choices=VISIBILITY_CHOICES, widget=DescribedChoices)
    reveal = forms.BooleanField(
        label="Allow this change to reveal scores or names that are hidden now", required=False
    )

    class Meta:
        model = Phase
        fields = [
            "name",
            "time_zone",
            "opens_at",
            "deadline",
            "visibility",
            "anonymous",
            "detail",
            "counting",
            "daily_quota",
            "total_quota",
            "hourly_attempts",
        ]
        help_texts = {
            "anonymous": "Teams appear under aliases, also in the published results.",
            "detail": DETAIL_HELP,
            "daily_quota": "Per team, over all tracks. Leave empty for no limit.",
            "total_quota": "Rejected files and failures of the site cost nothing.",
            "hourly_attempts": "Rejected files count here.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.published_at:
            for name in ("time_zone", "opens_at", "deadline", "visibility", "counting"):
                del self.fields[name]
        refuse_if_stale(self)
        self.secrecy = _secrecy(self.instance.visibility, self.instance.anonymous)
        if not (any(self.secrecy) and self.instance.pk and self.instance.runs.exists()):
            del self.fields["reveal"]
        chosen = self.data.get("time_zone")
        _use_zone(self, ZoneInfo(chosen) if chosen in dict(zone_choices()) else self.instance.zone)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("deadline") and data.get("opens_at") and data["deadline"] <= data["opens_at"]:
            self.add_error("deadline", "The deadline has to come after the opening.")
        secrecy = _secrecy(data.get("visibility", self.instance.visibility), data.get("anonymous", False))
        if data.get("reveal") is False and any(
            new < old for new, old in zip(secrecy, self.secrecy, strict=True)
        ):
            self.add_error(
                "reveal", "This change shows scores or names that are hidden now. Tick the box to confirm."
            )
        return data


class ExtensionForm(forms.Form):
    until = Deadline(label="New deadline")

    field_order = ["team", "until"]

    def __init__(self, *args: Any, phase: Phase, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["team"] = forms.ModelChoiceField(phase.task.teams.filter(kind=Team.Kind.PARTICIPANT))
        self.order_fields(self.field_order)
        _use_zone(self, phase.zone)


class ScheduleForm(forms.ModelForm[Phase]):
    publish_at = ZonedTime(label="Or publish at")

    class Meta:
        model = Phase
        fields = ["publish_at"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _use_zone(self, self.instance.zone)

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


class ReferenceForm(forms.ModelForm[Reference]):
    url = web_link("Link to the paper")

    class Meta:
        model = Reference
        fields = ["name", "url", "track"]

    def __init__(self, *args: Any, phase: Phase, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.phase = phase
        self.metrics = phase.task.metrics
        self.fields["track"] = forms.ModelChoiceField(
            phase.task.tracks.all(), required=False, empty_label="All"
        )
        for name, metric in self.metrics.items():
            self.fields[f"figure-{name}"] = forms.FloatField(
                label=metric.title, required=False, min_value=0, max_value=100
            )

    def clean(self) -> dict[str, Any]:
        typed = {name: self.cleaned_data.get(f"figure-{name}") for name in self.metrics}
        self.instance.headline = {
            name: {figure_key(self.metrics[name]): value}
            for name, value in typed.items()
            if value is not None
        }
        if not self.instance.headline and not self.errors:
            raise forms.ValidationError("Type in at least one figure, as a percentage.")
        return self.cleaned_data

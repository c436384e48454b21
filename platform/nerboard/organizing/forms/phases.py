from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from nerboard.competitions.models import Phase, Team
from nerboard.competitions.names import validate_name
from nerboard.organizing.forms.times import Deadline, ZonedTime, use_zone
from nerboard.pages.forms import DescribedChoices
from nerboard.pages.shared_forms import SharedForm
from nerboard.pages.zones import zone_choices

VISIBILITY_CHOICES = [
    ("public", "Public leaderboard\nAnyone sees each team's counting run."),
    ("own", "Own scores only\nA team sees its scores, but no ranks, until you publish."),
    ("blind", "Blind\nA team learns only that its file is valid, until you publish."),
]
DETAIL_HELP = (
    "Per-class tables and analyses for everyone who sees the scores. They let a team probe the gold."
)
QUOTA_HELP_WITH_SUBTASKS = "Per team and subtask, over all tracks. Leave empty for no limit."


def _secrecy(visibility: str, anonymous: bool) -> tuple[int, bool]:
    return Phase.Visibility.values.index(visibility), anonymous


class PhaseForm(SharedForm[Phase]):
    time_zone = forms.ChoiceField(
        choices=zone_choices,
        help_text="Of the daily quota, and of a time that you type below. Changing it moves no other time.",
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
        if self.instance.task.has_subtasks:
            self.fields["daily_quota"].help_text = QUOTA_HELP_WITH_SUBTASKS
        if self.instance.published_at:
            for name in ("time_zone", "opens_at", "deadline", "visibility", "counting"):
                del self.fields[name]
        self.secrecy = _secrecy(self.instance.visibility, self.instance.anonymous)
        if not (any(self.secrecy) and self.instance.pk and self.instance.runs.exists()):
            del self.fields["reveal"]
        chosen = self.data.get("time_zone")
        use_zone(self, self.instance.zone, ZoneInfo(chosen) if chosen in dict(zone_choices()) else None)

    def clean_name(self) -> str:
        return validate_name(self, self.instance.task.phases.all())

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
        teams = phase.task.teams.filter(kind=Team.Kind.PARTICIPANT)
        self.fields["team"] = forms.ModelChoiceField(teams, empty_label="Choose…")
        self.order_fields(self.field_order)
        use_zone(self, phase.zone)

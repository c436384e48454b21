from typing import Any

from django import forms

from nerboard.competitions.models import Task, Team
from nerboard.competitions.models.tasks import one_line
from nerboard.runs.forms import RunForm


class OrganizerRunForm(RunForm):
    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        phases = list(task.phases.all().with_gold())
        super().__init__(*args, task=task, phases=phases, likely=phases, **kwargs)
        self.fields["team"] = forms.ModelChoiceField(
            task.teams.filter(kind=Team.Kind.PARTICIPANT, status=Team.Status.APPROVED),
            required=False,
            empty_label="No team: a trial that no board shows",
            help_text="It ignores deadline and quota. If the team has chosen a run, that one still counts.",
        )
        self.order_fields(["file", "team", "phase", "subtask", "track"])


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=240, validators=[one_line], help_text="The team will see it.")

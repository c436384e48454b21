from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from nerboard.competitions.models import Task, Team
from nerboard.competitions.models.tasks import one_line
from nerboard.results.templatetags.tracks import track_title
from nerboard.runs.forms import RunForm
from nerboard.runs.models import Run

# What a list of runs can be narrowed to. Withdrawing or disqualifying a run leaves its status as it is.
STATES = {status: Q(status=status) for status in Run.Status.values} | {
    "withdrawn": Q(withdrawn_at__isnull=False),
    "disqualified": ~Q(disqualified_for=""),
}


class OrganizerRunForm(RunForm):
    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        phases = list(task.phases.all().with_gold())
        super().__init__(*args, task=task, phases=phases, likely=phases, sender=None, **kwargs)
        self.fields["team"] = forms.ModelChoiceField(
            task.teams.filter(kind=Team.Kind.PARTICIPANT, status=Team.Status.APPROVED),
            required=False,
            empty_label="No team: a trial that no board shows",
            help_text="It ignores deadline and quota. If the team has chosen a run, that one still counts.",
        )
        self.order_fields(["file", "team", "phase", "subtask", "track"])


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=240, validators=[one_line], help_text="The team will see it.")


class TrackCorrectionForm(ReasonForm):
    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["track"] = forms.ModelChoiceField(task.tracks.all())


class RunFilterForm(forms.Form):
    """Narrows a task's runs by a query string. It offers no choice among one."""

    LOOKUPS = {"phase": "phase__slug", "subtask": "subtask__slug", "track": "track__slug", "team": "team"}

    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.task = task
        self._offer("phase", "Phase", [(each.slug, each.name) for each in task.phases.all()])
        self._offer("subtask", "Subtask", [(each.slug, each.name) for each in task.subtask_list])
        self._offer("track", "Track", [(each.slug, track_title(each)) for each in task.tracks.all()])
        self._offer("status", "State", [(state, state.title()) for state in STATES])
        self._offer("team", "Team", list(task.teams.values_list("pk", "name")))

    def _offer(self, name: str, label: str, choices: list[tuple[Any, str]]) -> None:
        if len(choices) > 1 or self.data.get(name):
            self.fields[name] = forms.ChoiceField(
                label=label,
                choices=[("", "All"), *choices],
                required=False,
                error_messages={"invalid_choice": f"The task has no such {label.lower()}."},
            )

    def runs(self) -> QuerySet[Run]:
        """None if the query string names something unknown."""
        if not self.is_valid():
            return self.task.runs.none()
        chosen = self.cleaned_data
        places = {lookup: chosen[name] for name, lookup in self.LOOKUPS.items() if chosen.get(name)}
        return self.task.runs.filter(STATES.get(chosen["status"], Q()), **places)

from collections.abc import Sequence
from typing import Any

from django import forms

from nerboard.accounts.models import User
from nerboard.competitions.forms import UploadForm
from nerboard.competitions.models import Phase, Team, Track
from nerboard.competitions.models.tasks import one_line
from nerboard.runs.accepting import accept_run
from nerboard.runs.models import Run


class RunForm(UploadForm):
    """A phase or track may be left out where there is only one. With several, none is guessed."""

    name = forms.CharField(
        label="Name of the run",
        required=False,
        max_length=80,
        validators=[one_line],
        help_text="Shown beside your team on the leaderboard.",
    )
    phase = forms.ChoiceField(required=False)
    track = forms.ChoiceField(required=False)

    field_order = ["file", "phase", "track", "name", "encoding"]

    def __init__(
        self,
        *args: Any,
        phases: Sequence[Phase],
        likely: Sequence[Phase],
        tracks: Sequence[Track],
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.phases, self.likely, self.tracks = phases, likely, tracks
        self._offer("phase", phases, hidden=len(likely) == 1)
        self._offer("track", tracks, hidden=len(tracks) == 1)

    def _offer(self, name: str, options: Sequence[Phase | Track], hidden: bool) -> None:
        slugs = ", ".join(option.slug for option in options)
        self.fields[name] = forms.ChoiceField(
            choices=[("", "Choose…"), *((option.slug, option.name) for option in options)],
            required=not hidden,
            widget=forms.HiddenInput if hidden else None,
            error_messages=dict.fromkeys(
                ["required", "invalid_choice"], f"Name the {name}, one of: {slugs}."
            ),
        )

    def clean_phase(self) -> Phase:
        slug = self.cleaned_data["phase"] or self.likely[0].slug
        return next(phase for phase in self.phases if phase.slug == slug)

    def clean_track(self) -> Track:
        slug = self.cleaned_data["track"] or self.tracks[0].slug
        return next(track for track in self.tracks if track.slug == slug)

    def accept(self, team: Team, user: User, by_organizers: bool = False) -> Run:
        data = self.cleaned_data
        return accept_run(
            self.incoming(),
            team,
            data["phase"],
            data["track"],
            name=data["name"],
            user=user,
            by_organizers=by_organizers,
        )

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms

import nerscore
from nerboard.accounts.models import User
from nerboard.competitions.forms import UploadForm
from nerboard.competitions.models import Phase, Subtask, Task, Team, Track
from nerboard.competitions.models.tasks import one_line
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.pages.arrival import arrived_at
from nerboard.runs.batches import ZIP_START, slugs_of, split_zip, subtask_named_in
from nerboard.runs.models import Run
from nerboard.runs.quotas import count_refused_zip
from nerboard.runs.submission import accept_runs, require_may_send_zip

BY_NAME_HELP = "For several at once, send a zip with a file or folder named after each subtask."


class RunForm(UploadForm):
    """A phase or track may be left out where there is only one. With several, none is guessed.

    The subtask may also be left out if the file, or each thing in the zip, is named after one.

    `sender` is the team that is held to the deadline and quotas, or None for an organizer. They are checked
    before a zip is unpacked, so `is_valid` may raise `NotAllowed`.
    """

    name = forms.CharField(
        label="Name of the run",
        required=False,
        max_length=80,
        validators=[one_line],
        help_text="Shown beside your team on the leaderboard.",
    )
    phase = forms.ChoiceField(required=False)
    subtask = forms.ChoiceField(required=False)
    track = forms.ChoiceField(required=False)
    column = forms.CharField(
        label="Tag column",
        required=False,
        max_length=80,
        validators=[one_line],
        help_text="Its heading, or its number from 1. Only if several columns could be the prediction.",
        widget=forms.TextInput(attrs={"class": "short"}),
    )

    field_order = ["file", "phase", "subtask", "track", "name", "encoding", "column"]

    def __init__(
        self,
        *args: Any,
        task: Task,
        phases: Sequence[Phase],
        likely: Sequence[Phase],
        sender: Team | None,
        subtasks: Sequence[Subtask] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.task, self.phases, self.likely, self.tracks = task, phases, likely, list(task.tracks.all())
        self.files_read: dict[Subtask, Incoming] = {}
        self.sender, self.is_unpacked, self.is_batch = sender, False, False
        self._offer("phase", phases, hidden=len(likely) == 1)
        self._offer("track", self.tracks, hidden=len(self.tracks) == 1)
        self._offer("subtask", subtasks or task.subtask_list, hidden=not task.has_subtasks)

    def _offer(self, name: str, options: Sequence[Phase | Subtask | Track], hidden: bool) -> None:
        slugs = ", ".join(option.slug for option in options)
        is_optional = name == "subtask"
        self.fields[name] = forms.ChoiceField(
            choices=[
                ("", "As the file names say" if is_optional else "Choose…"),
                *((option.slug, option.name) for option in options),
            ],
            required=not hidden and not is_optional,
            help_text=BY_NAME_HELP if is_optional else "",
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

    def clean_column(self) -> str:
        column: str = self.cleaned_data["column"]
        if re.fullmatch(r"-\d+|0+|\d{4,}", column):
            raise forms.ValidationError("Columns are numbered from 1, up to 999.")
        return column

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.files_read = self._files(replace(self.incoming(), column=self.cleaned_data["column"]))
            except nerscore.Refusal as refusal:
                self.add_error("file", forms.ValidationError([str(each) for each in refusal.problems]))
            if self.errors:
                self._count_refusal()
        return self.cleaned_data

    def _files(self, incoming: Incoming) -> dict[Subtask, Incoming]:
        subtasks, slug = self.task.subtask_list, self.cleaned_data["subtask"]
        if slug or len(subtasks) == 1:
            return {each: incoming for each in subtasks if slug in ("", each.slug)}
        if incoming.content.startswith(ZIP_START) and (files := self._unpack(incoming)):
            self.is_batch = True
            return files
        if named := subtask_named_in(incoming.name, subtasks):
            return {named: incoming}
        self.add_error("subtask", f"Name the subtask, one of: {slugs_of(subtasks)}. {BY_NAME_HELP}")
        return {}

    def _unpack(self, incoming: Incoming) -> dict[Subtask, Incoming]:
        phase = self.cleaned_data["phase"]
        if self.sender:
            require_may_send_zip(self.sender, phase, arrived_at())
        self.is_unpacked = True
        return split_zip(incoming, phase)

    def _count_refusal(self) -> None:
        if self.sender and self.is_unpacked:
            count_refused_zip(self.sender, self.cleaned_data["phase"], arrived_at())

    def accept(self, team: Team, user: User) -> list[Run]:
        """The new runs: one, unless `is_batch`."""
        data = self.cleaned_data
        files = {data["phase"].evaluation_of(each.pk): file for each, file in self.files_read.items()}
        try:
            return accept_runs(
                files, team, data["track"], name=data["name"], user=user, by_organizers=not self.sender
            )
        except NotAllowed as refusal:
            self._count_refusal()
            raise (
                type(refusal)(f"{refusal} No run of the zip was taken.") if self.is_batch else refusal
            ) from None

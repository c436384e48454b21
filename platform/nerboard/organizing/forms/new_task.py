"""The one page that leads from nothing to an open task."""

from copy import deepcopy
from datetime import timedelta
from typing import Any

from django import forms
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.text import slugify

import nerscore
from nerboard.accounts.models import User
from nerboard.competitions.creation import (
    OPEN_RULES,
    add_phase,
    add_usual_phases,
    create_task,
    split_into_closed_and_open,
)
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.forms import UploadForm
from nerboard.competitions.golds import add_gold, copy_gold
from nerboard.competitions.models import Dataset, Gold, Phase, Subtask, Task
from nerboard.competitions.uploads import Incoming
from nerboard.organizing.forms.phases import DETAIL_HELP, VISIBILITY_CHOICES
from nerboard.organizing.forms.schemes import SchemeFields
from nerboard.pages.forms import DescribedChoices, DropZone, refusal_as_error

TEN_YEARS = timedelta(days=3653)
ADDRESS_TAKEN = "Another task has this address. Choose another."


def _optional_file(label: str, help_text: str) -> forms.FileField:
    return forms.FileField(label=label, help_text=help_text, required=False, max_length=255, widget=DropZone)


def _encoding() -> forms.Field:
    field = deepcopy(UploadForm.base_fields["encoding"])
    field.label, field.help_text = "Its encoding", ""
    return field


def _day(label: str, weeks_ahead: int) -> forms.DateField:
    return forms.DateField(
        label=label,
        help_text="Anywhere on Earth.",
        required=False,
        initial=lambda: timezone.now().date() + timedelta(weeks=weeks_ahead),
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )


class NewTaskForm(SchemeFields, forms.ModelForm[Task]):
    FILES = ("gold", "dev_gold", "train", "dev")
    # The page hides these blocks, so nothing in them may count.
    HIDDEN_BY_PLAN = (
        ("single", ("first_day", "last_day", "dev_gold", "dev_gold_encoding")),
        ("usual", ("visibility", "detail")),
    )

    plan = forms.ChoiceField(
        label="Phases",
        initial="single",
        choices=[
            (
                "single",
                "One phase\nOpens now, without a deadline, ten runs a day. For a course or a benchmark.",
            ),
            (
                "usual",
                "A full shared task\nDevelopment now, a blind test, then post-evaluation.",
            ),
        ],
        widget=DescribedChoices,
    )
    first_day = _day("First day of the test", weeks_ahead=8)
    last_day = _day("Last day of the test", weeks_ahead=9)
    two_tracks = forms.BooleanField(label="A closed and an open track", required=False)
    visibility = forms.ChoiceField(choices=VISIBILITY_CHOICES, initial="public", widget=DescribedChoices)
    detail = forms.BooleanField(label="Show detail while open", required=False, help_text=DETAIL_HELP)
    gold = _optional_file("Test gold", "Stays private. Teams get its text without the labels.")
    dev_gold = _optional_file("Gold of the development phase", "Stays private too.")
    train = _optional_file("Training data", "For teams to download, and for the baseline.")
    dev = _optional_file("Development data", "For teams to download, with its labels.")
    gold_encoding = _encoding()
    dev_gold_encoding = _encoding()
    train_encoding = _encoding()
    dev_encoding = _encoding()

    class Meta:
        model = Task
        fields = ["title", "slug", "summary", "registration"]
        error_messages = {"slug": {"unique": ADDRESS_TAKEN}}
        help_texts = {
            "slug": "The last part of the task's web address. Leave empty to take it from the title."
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["slug"].required = False
        self.subtask = Subtask()
        self.files_read: dict[str, Incoming] = {}
        self.uploads: list[Gold | Dataset] = []

    def clean_slug(self) -> str:
        slug = self.cleaned_data["slug"] or slugify(self.cleaned_data.get("title", ""))[:50]
        if not slug:
            raise forms.ValidationError("Give the task an address of Latin letters, digits and hyphens.")
        return str(slug).lower()

    def clean(self) -> dict[str, Any]:
        """Every file is read before anything is created, so a bad one leaves no half-made task."""
        super().clean()  # which checks that the address is free
        data = self.cleaned_data
        for name in dict(self.HIDDEN_BY_PLAN).get(data.get("plan", ""), ()):
            self.errors.pop(name, None)
            data.pop(name, None)
        first, last, today = data.get("first_day"), data.get("last_day"), timezone.now().date()
        if data.get("plan") == "usual" and not (first and last and today < first <= last < today + TEN_YEARS):
            self.add_error("first_day", "The test has to start after today, and cannot end before it starts.")
        if self.chosen is None:
            return data
        self.subtask = subtask = self.chosen
        for name in self.FILES:
            if (file := data.get(name)) and f"{name}_encoding" in data:
                self.files_read[name] = Incoming(file.name, file.read(), data[f"{name}_encoding"])
                try:
                    if name in Dataset.LABELLED:
                        self.files_read[name].read_labelled(subtask.scheme)
                    else:
                        self.files_read[name].read_gold(subtask.scheme, subtask.ranking_metric)
                except nerscore.Refusal as refusal:
                    self.add_error(name, refusal_as_error(refusal))
        return data

    def create(self, organizer: User) -> Task | None:
        """The task with its files, or None and an error on the form if its address has just been taken."""
        try:
            development, test, later = self._create_with_phases(organizer)
        except (forms.ValidationError, IntegrityError):
            if not Task.objects.filter(slug=self.instance.slug).exists():
                raise
            self.add_error("slug", ADDRESS_TAKEN)
            return None
        files, subtask = self.files_read, self.subtask
        if "gold" in files:
            self.uploads.append(gold := add_gold(test.evaluation_of(subtask.pk), files["gold"], organizer))
            for phase in later:
                copy_gold(gold, phase.evaluation_of(subtask.pk), organizer)
        if development and "dev_gold" in files:
            self.uploads.append(add_gold(development.evaluation_of(subtask.pk), files["dev_gold"], organizer))
        for kind in Dataset.LABELLED:
            if kind in files:
                self.uploads.append(add_dataset(subtask, kind, files[kind], organizer))
        return test.task

    @transaction.atomic
    def _create_with_phases(self, organizer: User) -> tuple[Phase | None, Phase, list[Phase]]:
        """The new task's development phase if it has one, its test phase, and those after that."""
        data, task = self.cleaned_data, create_task(self.instance, organizer, self.subtask)
        if data["two_tracks"]:
            split_into_closed_and_open(task)
        if data["plan"] == "usual":
            development, test, *later = add_usual_phases(task, data["first_day"], data["last_day"])
            return development, test, later
        rules = {"visibility": data["visibility"], "detail": data["detail"], **OPEN_RULES}
        return None, add_phase(task, "Test", **rules), []

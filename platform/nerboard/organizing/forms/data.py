from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

import nerbaselines
import nerscore
from nerboard.competitions.forms import UploadForm
from nerboard.competitions.models import Dataset
from nerboard.competitions.models.tasks import one_line
from nerboard.competitions.uploads import Incoming
from nerboard.pages.forms import DescribedChoices, refusal_as_error
from nerboard.training.baselines import DEFAULT_RECIPE, checked_gazetteer


@contextmanager
def problems_on(form: UploadForm) -> Iterator[None]:
    """Show a refused file's problems under the form's file field."""
    try:
        yield
    except nerscore.Refusal as refusal:
        form.add_error("file", refusal_as_error(refusal))


class GoldForm(UploadForm):
    note = forms.CharField(
        label="What was corrected",
        help_text="Everyone who sees the board will see this, so quote no labels.",
        required=False,
        max_length=240,
        validators=[one_line],
    )

    field_order = ["file", "note", "encoding"]


class DatasetForm(UploadForm):
    kind = forms.ChoiceField(
        choices=[("", "Choose…"), *Dataset.Kind.choices],
        help_text="New training or development data replaces the old. A gazetteer has one name per line.",
    )

    field_order = ["file", "kind", "encoding"]

    def incoming(self) -> Incoming:
        file = super().incoming()
        return checked_gazetteer(file) if self.cleaned_data["kind"] == Dataset.Kind.GAZETTEER else file


class BaselineForm(forms.Form):
    recipe = forms.ChoiceField()
    language = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Recognise it from the text"),
            *sorted(nerbaselines.LANGUAGES.items(), key=lambda each: each[1]),
        ],
        help_text="For lemmas, if the data has no column of them.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        recipes = [
            (name, f"{recipe.title}\n{recipe.description}")
            for name, recipe in nerbaselines.RECIPES.items()
            if recipe.available
        ]
        self.fields["recipe"] = forms.ChoiceField(
            choices=recipes, initial=DEFAULT_RECIPE, widget=DescribedChoices
        )

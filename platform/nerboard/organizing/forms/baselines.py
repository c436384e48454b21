from django import forms
from django.http import QueryDict

import nerbaselines
from nerbaselines.recipes import DEFAULT_ENCODER
from nerboard.competitions.models import Subtask, Task
from nerboard.pages.forms import DescribedChoices
from nerboard.training.baselines import DEFAULT_RECIPE
from nerboard.training.borrowing import lenders

ACROSS_LANGUAGES = "Data in another language is of little use without a multilingual encoder."


class BaselineForm(forms.Form):
    recipe = forms.ChoiceField()
    encoder = forms.CharField(
        required=False,
        widget=forms.TextInput({"placeholder": DEFAULT_ENCODER}),
        help_text="For the recipes that use one: a BERT-like model on Hugging Face, as owner/name.",
    )
    language = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Recognise it from the text"),
            *sorted(nerbaselines.LANGUAGES.items(), key=lambda each: each[1]),
        ],
        help_text="For lemmas, if the data has no column of them.",
    )

    def __init__(self, task: Task, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"language": task.subtask_list[0].language})
        self.task = task
        recipes = [recipe for recipe in nerbaselines.RECIPES.values() if recipe.available]
        self.fields["recipe"] = forms.ChoiceField(
            choices=[(recipe.name, f"{recipe.title}\n{recipe.description}") for recipe in recipes],
            initial=DEFAULT_RECIPE,
            widget=DescribedChoices,
        )
        if not any(recipe.uses_encoder for recipe in recipes):
            del self.fields["encoder"]
        if task.has_subtasks:  # each has its own
            del self.fields["language"]
        self.lenders = lenders(task)
        last_used = dict(task.baselines.order_by("pk").values_list("subtask", "trained_on"))
        for borrower, choices in self.lenders.items():
            if choices:
                usual = next((each for each in choices if each.pk == last_used.get(borrower.pk)), choices[0])
                self.fields[f"data-{borrower.slug}"] = forms.ChoiceField(
                    label=f"Training data for {borrower}",
                    choices=[
                        *((each.slug, f"That of {each}") for each in choices),
                        ("", "None: no baseline"),
                    ],
                    initial=usual.slug,
                    required=False,
                    help_text="" if usual.language == borrower.language else ACROSS_LANGUAGES,
                )

    @property
    def has_data(self) -> bool:
        return len(self.lenders) < len(self.task.subtask_list)

    def data_for(self, subtask: Subtask) -> Subtask | None:
        """The subtask whose training data it is to use, if any."""
        if subtask not in self.lenders:
            return subtask
        chosen = self.cleaned_data.get(f"data-{subtask.slug}")
        return next((each for each in self.lenders[subtask] if each.slug == chosen), None)

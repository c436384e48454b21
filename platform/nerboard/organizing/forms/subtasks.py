from typing import Any

from django import forms

import nerbaselines
from nerboard.competitions.creation import free_slug
from nerboard.competitions.models import Subtask, Team
from nerboard.competitions.names import validate_name
from nerboard.organizing.forms.schemes import SchemeFields
from nerboard.organizing.forms.tasks import ranking_choices
from nerboard.pages.shared_forms import SharedForm
from nerboard.runs.batches import are_confusable


class SubtaskForm(SharedForm[Subtask]):
    slug = forms.SlugField(
        label="Short name",
        required=False,
        max_length=50,
        help_text="Teams name their files after it. Leave empty to take it from the name.",
    )
    language = forms.ChoiceField(
        required=False,
        choices=[("", "Not stated"), *sorted(nerbaselines.LANGUAGES.items(), key=lambda each: each[1])],
    )

    class Meta:
        model = Subtask
        fields = ["name", "slug", "language", "ranking_metric"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        subtask, language = self.instance, self.fields["language"]
        self.siblings = subtask.task.subtasks.exclude(pk=subtask.pk or 0)
        if subtask.language not in ("", *nerbaselines.LANGUAGES) and isinstance(language, forms.ChoiceField):
            language.choices = [*language.choices, (subtask.language, subtask.language)]  # type: ignore[misc]
        if subtask.pk:
            self.fields["ranking_metric"] = forms.ChoiceField(choices=ranking_choices(subtask))
            if self._is_slug_in_use():
                del self.fields["slug"]

    def _is_slug_in_use(self) -> bool:
        """Teams' scripts hold it once they have had to choose between subtasks."""
        subtask = self.instance
        runs = subtask.runs.filter(team__kind=Team.Kind.PARTICIPANT)
        return subtask.task.has_subtasks and subtask.slug != Subtask().slug and runs.exists()

    def clean_name(self) -> str:
        return validate_name(self, self.siblings)

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"].lower() or free_slug(
            self.cleaned_data.get("name", ""), self.siblings
        )
        if not any(map(str.isalnum, slug)):
            raise forms.ValidationError("A short name needs a letter or a digit.")
        if any(are_confusable(slug, each.slug) for each in self.siblings):
            raise forms.ValidationError("Another subtask of this task has that short name.")
        return slug


class NewSubtaskForm(SchemeFields, SubtaskForm):
    class Meta(SubtaskForm.Meta):
        fields = ["name", "slug", "language"]

    def __init__(self, *args: Any, instance: Subtask, **kwargs: Any) -> None:
        super().__init__(*args, instance=instance, others=instance.task.subtask_list, **kwargs)
        self.initial.update(name="", slug="")

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.chosen:
            self.instance.scheme, self.instance.ranking_metric = (
                self.chosen.scheme,
                self.chosen.ranking_metric,
            )
        return data

from typing import Any

from django import forms
from django.core.validators import RegexValidator, URLValidator

from nerboard.competitions.models import Task, Team
from nerboard.competitions.teams import require_free_name
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.pages.forms import DropZone
from nerboard.pages.shared_forms import SharedForm

LONGEST_QUESTION = 4000


class UploadForm(forms.Form):
    """The fields that every upload of annotated text has."""

    file = forms.FileField(widget=DropZone, max_length=255)
    encoding = forms.CharField(
        required=False,
        max_length=40,
        validators=[RegexValidator(r"\A[\w .:-]+\Z", "Name an encoding, such as latin-1.")],
        help_text="Leave empty for UTF-8.",
        widget=forms.TextInput(attrs={"placeholder": "utf-8", "list": "encodings", "class": "short"}),
    )

    def incoming(self) -> Incoming:
        file = self.cleaned_data["file"]
        file.seek(0)
        return Incoming(file.name, file.read(), self.cleaned_data["encoding"])


class TeamForm(forms.ModelForm[Team]):
    accept = forms.BooleanField(label="I accept the terms for my team")

    class Meta:
        model = Team
        fields = ["name"]

    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.task = task
        if self.instance.pk or not task.terms.strip():
            del self.fields["accept"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            require_free_name(self.task, name, self.instance if self.instance.pk else None)
        except NotAllowed as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return name


class QuestionForm(forms.Form):
    text = forms.CharField(
        label="Your question", max_length=LONGEST_QUESTION, widget=forms.Textarea({"rows": 5})
    )


class InvitationForm(forms.Form):
    address = forms.EmailField(label="Send the link by email", max_length=254)


def web_link(label: str) -> forms.URLField:
    only_web = URLValidator(schemes=["http", "https"])
    return forms.URLField(
        label=label, required=False, max_length=200, assume_scheme="https", validators=[only_web]
    )


class SystemForm(SharedForm[Team]):
    paper_url = web_link("Link to the paper")
    code_url = web_link("Link to the code")
    methods = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple({"class": "ticks"})
    )
    features = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple({"class": "ticks"})
    )

    class Meta:
        model = Team
        fields = ["system_name", "institution", "paper_url", "code_url", "methods", "features"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("methods", "features"):
            field = self.fields[name]
            assert isinstance(field, forms.MultipleChoiceField)
            field.choices = [(choice, choice) for choice in getattr(self.instance.task, name)]

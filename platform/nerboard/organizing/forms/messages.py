"""What organizers write to teams: announcements and answers."""

from typing import Any

from django import forms

from nerboard.competitions.announcements import why_no_mail
from nerboard.competitions.models import Announcement, Question
from nerboard.competitions.questions import asker_names_in
from nerboard.pages.shared_forms import SharedForm


class AnnouncementForm(SharedForm[Announcement]):
    send = forms.BooleanField(label="Also mail it to the teams", required=False)

    class Meta:
        model = Announcement
        fields = ["title", "text"]
        widgets = {"text": forms.Textarea({"rows": 5})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk or why_no_mail(self.instance.task):
            del self.fields["send"]


class AnswerForm(SharedForm[Question]):
    answer = forms.CharField(help_text="Markdown.", widget=forms.Textarea({"rows": 6}))
    despite_names = forms.BooleanField(
        label="Publish it with these names", required=False, widget=forms.HiddenInput
    )

    class Meta:
        model = Question
        fields = ["answer", "is_public", "public_text"]
        labels = {
            "is_public": "Publish the question and the answer for everyone",
            "public_text": "The question as it is published",
        }
        help_texts = {"public_text": "The page does not say who asked. Take out whatever would tell."}
        widgets = {"public_text": forms.Textarea({"rows": 4})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["public_text"] = self.instance.public_text or self.instance.text

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not data.get("is_public") or self.errors:
            return data
        names = ", ".join(asker_names_in(f"{data['public_text']}\n{data['answer']}", self.instance))
        if not data["public_text"]:
            self.add_error("public_text", "A published question needs a wording.")
        elif names and not data["despite_names"]:  # a team may be called "Test", so this is no refusal
            self.fields["despite_names"].widget = forms.CheckboxInput()
            raise forms.ValidationError(
                f"Nothing was saved, since the question or the answer names who asked ({names}). "
                "Reword it, or tick the box below."
            )
        return data

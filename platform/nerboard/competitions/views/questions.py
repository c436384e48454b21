from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from nerboard.competitions.access import Viewer
from nerboard.competitions.forms import QuestionForm
from nerboard.competitions.questions import ask
from nerboard.competitions.views.guards import page, task_view
from nerboard.errors import OverLimit
from nerboard.pages.forms import bound


@task_view
def questions(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bound(QuestionForm, request)
    if form.is_valid():
        if viewer.user is None:
            return redirect_to_login(request.path)
        try:
            ask(viewer.task, viewer.user, viewer.team, form.cleaned_data["text"])
        except OverLimit as refusal:
            form.add_error("text", str(refusal))
        else:
            messages.success(request, "The organizers have your question. Their answer will be on this page.")
            return redirect("questions", viewer.task.slug)
    own = list(viewer.own_questions)
    if any(each.is_answer_unread for each in own):
        viewer.unread_answers.update(is_answer_unread=False)
    # Neither the order nor the fields say when a question was asked, which could match a run's time.
    published = viewer.task.questions.filter(is_public=True).order_by("-answered_at")
    return page(
        request,
        viewer,
        "competitions/questions.html",
        form=form,
        own=own,
        published=published.values("public_text", "answer", "answered_at"),
    )

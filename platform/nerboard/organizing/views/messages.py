"""What organizers write to teams: announcements and answers."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.announcements import mail_announcement, why_no_mail
from nerboard.competitions.models import Announcement
from nerboard.competitions.questions import save_answer
from nerboard.competitions.views.guards import back, one_at_a_time, organizer_view, page, user_of
from nerboard.organizing.forms.messages import AnnouncementForm, AnswerForm
from nerboard.pages.forms import bound

QUESTIONS_PER_PAGE = 50


@organizer_view
@one_at_a_time
def announcements(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    task = viewer.task
    form = bound(AnnouncementForm, request, instance=Announcement(task=task))
    if not form.is_valid():
        return page(request, viewer, "organizing/announcements.html", form=form, no_mail=why_no_mail(task))
    announcement = task.announcements.filter(title=form.instance.title, text=form.instance.text).first()
    if announcement is None:
        announcement = form.save()
        task.log(viewer.user, f"Announced: {announcement}")
    messages.success(request, "The announcement is on the task's first page.")
    if form.cleaned_data.get("send"):
        _mail(request, viewer, announcement)
    return redirect("manage-announcements", task.slug)


def _mail(request: HttpRequest, viewer: Viewer, announcement: Announcement) -> None:
    mail_announcement(announcement, user_of(viewer))
    messages.success(request, "The announcement is mailed to the teams. Nobody gets it twice.")


@require_POST
@organizer_view
@one_at_a_time
def send_announcement(request: HttpRequest, viewer: Viewer, announcement_id: int) -> HttpResponse:
    _mail(request, viewer, get_object_or_404(viewer.task.announcements, pk=announcement_id))
    return redirect("manage-announcements", viewer.task.slug)


@organizer_view
@one_at_a_time
def edit_announcement(request: HttpRequest, viewer: Viewer, announcement_id: int) -> HttpResponse:
    announcement = get_object_or_404(viewer.task.announcements, pk=announcement_id)
    form = bound(AnnouncementForm, request, instance=announcement)
    if not form.is_valid():
        return page(request, viewer, "organizing/announcement_form.html", form=form)
    if {"title", "text"} & set(form.changed_data):
        announcement.edited_at = timezone.now()
        viewer.task.log(viewer.user, f"Edited an announcement: {form.save()}")
    messages.success(request, "The announcement is saved.")
    return redirect("manage-announcements", viewer.task.slug)


@require_POST
@organizer_view
@one_at_a_time
def delete_announcement(request: HttpRequest, viewer: Viewer, announcement_id: int) -> HttpResponse:
    if announcement := viewer.task.announcements.filter(pk=announcement_id).first():
        viewer.task.log(viewer.user, f"Deleted an announcement: {announcement}")
        announcement.delete()
    return back(request, viewer, "The announcement is deleted.")


@organizer_view
def questions(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    waiting_first = viewer.task.questions.order_by(F("answered_at").desc(nulls_first=True), "pk")
    pages = Paginator(waiting_first.select_related("asker", "team"), QUESTIONS_PER_PAGE)
    return page(
        request, viewer, "organizing/questions.html", questions=pages.get_page(request.GET.get("page"))
    )


@organizer_view
@one_at_a_time
def answer_question(request: HttpRequest, viewer: Viewer, question_id: int) -> HttpResponse:
    question = viewer.task.questions.filter(pk=question_id).first()
    if question is None:  # the link in a mail outlasts it
        messages.error(
            request, "That question has been deleted, by an organizer or with its asker’s account."
        )
        return redirect("manage-questions", viewer.task.slug)
    form = bound(AnswerForm, request, instance=question)
    if not form.is_valid():
        stored = viewer.task.questions.get(pk=question_id)
        return page(request, viewer, "organizing/answer.html", form=form, question=stored)
    save_answer(question, user_of(viewer))
    messages.success(request, f"The answer is {'published' if question.is_public else 'saved, and private'}.")
    return redirect("manage-questions", viewer.task.slug)


@require_POST
@organizer_view
@one_at_a_time
def delete_question(request: HttpRequest, viewer: Viewer, question_id: int) -> HttpResponse:
    if question := viewer.task.questions.filter(pk=question_id).first():
        viewer.task.log(viewer.user, f"Deleted {question}")
        question.delete()
    return back(request, viewer, "The question is deleted.")

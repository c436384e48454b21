"""Decorators that turn a task's address into a `Viewer`, and turn away whoever may not pass."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from nerboard.accounts.models import User
from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Evaluation, Phase, Subtask, Task, Team
from nerboard.errors import NotAllowed

View = Callable[..., HttpResponseBase]


def task_view(view: View) -> View:
    """Call `view(request, viewer, ...)`. A broken rule sends the user back with its message."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        viewer = Viewer.of(request.user, get_object_or_404(Task, slug=slug))
        if not viewer.sees_task:
            raise Http404
        try:
            return view(request, viewer, **arguments)
        except NotAllowed as refusal:
            messages.error(request, str(refusal))
            return back(request, viewer)
        except (Task.DoesNotExist, Phase.DoesNotExist, Subtask.DoesNotExist, Evaluation.DoesNotExist):
            raise Http404 from None  # it was deleted while the request waited for its lock

    return guarded


def one_at_a_time(view: View) -> View:
    """Handle a posted form under the task's lock, so that it sees what a click just before it has saved."""

    @wraps(view)
    def locked(request: HttpRequest, viewer: Viewer, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, viewer, **arguments)
        with transaction.atomic():
            viewer.task.lock()
            return view(request, viewer, **arguments)

    return locked


def _guard(
    passes: Callable[[Viewer], bool], otherwise: Callable[[Viewer], HttpResponse]
) -> Callable[[View], View]:
    def decorator(view: View) -> View:
        @task_view
        @wraps(view)
        def guarded(request: HttpRequest, viewer: Viewer, **arguments: Any) -> HttpResponseBase:
            if viewer.user is None:
                return redirect_to_login(request.get_full_path())
            return view(request, viewer, **arguments) if passes(viewer) else otherwise(viewer)

        return guarded

    return decorator


def _forbid(viewer: Viewer) -> HttpResponse:
    raise PermissionDenied("This page is for the task's organizers.")


user_view = _guard(lambda viewer: True, _forbid)
team_view = _guard(lambda viewer: viewer.team is not None, lambda viewer: redirect("team", viewer.task.slug))
organizer_view = _guard(lambda viewer: viewer.organizes, _forbid)


def user_of(viewer: Viewer) -> User:
    assert viewer.user is not None, "the view's guard requires a user"
    return viewer.user


def team_of(viewer: Viewer) -> Team:
    assert viewer.team is not None, "the view's guard requires a team"
    return viewer.team


def phase_of(viewer: Viewer, slug: str) -> Phase:
    return get_object_or_404(viewer.task.phases.all(), slug=slug)


def subtask_of(request: HttpRequest, viewer: Viewer) -> Subtask:
    """The one that the query string names. By default the first, which is the one a task began with."""
    slug = request.GET.get("subtask")
    for subtask in viewer.task.subtask_list:
        if not slug or subtask.slug == slug:
            return subtask
    raise Http404


def subtask_filter(request: HttpRequest, viewer: Viewer) -> Subtask | None:
    """The one that the query string names, for a list that otherwise has all."""
    return subtask_of(request, viewer) if request.GET.get("subtask") else None


def evaluation_of(request: HttpRequest, viewer: Viewer, phase_slug: str) -> Evaluation:
    return phase_of(viewer, phase_slug).evaluation_of(subtask_of(request, viewer).pk)


def page(request: HttpRequest, viewer: Viewer, template: str, **context: Any) -> HttpResponse:
    """Render one of a task's pages."""
    return render(request, template, {"viewer": viewer, "task": viewer.task, **context})


def with_revision_note(message: str, phase: Phase) -> str:
    """The message about a change to a phase's board, which says if readers do not see it yet."""
    return f"{message} The published results change only with a revision." if phase.published_at else message


def back(request: HttpRequest, viewer: Viewer, success: str = "") -> HttpResponse:
    if success:
        messages.success(request, success)
    referer = request.headers.get("Referer", "")
    if request.method == "POST" and url_has_allowed_host_and_scheme(referer, {request.get_host()}):
        return redirect(referer)
    return redirect(viewer.task)

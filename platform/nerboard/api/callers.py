"""Who is calling. The API knows only tokens, never cookies, so it needs no CSRF check."""

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from nerboard.accounts.models import User
from nerboard.accounts.tokens import owner_of
from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Task


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return owner_of(token)


def visitor(request: HttpRequest) -> AnonymousUser:
    """A wrong token is an error, so that a script never mistakes the public view for its own."""
    if "Authorization" in request.headers:
        raise HttpError(401, "The token is unknown or revoked. Send it as 'Authorization: Bearer TOKEN'.")
    return AnonymousUser()


def caller(request: HttpRequest) -> User | AnonymousUser:
    user: User | AnonymousUser = request.auth  # type: ignore[attr-defined]
    return user


def viewer_of(request: HttpRequest, task: Task | None) -> Viewer:
    viewer = task and Viewer.of(caller(request), task)
    if not viewer or not viewer.sees_task:
        raise Http404("No such task.")
    return viewer


def task_viewer(request: HttpRequest, slug: str) -> Viewer:
    return viewer_of(request, Task.objects.filter(slug=slug.replace("\0", "")).first())


def signed_in_user(request: HttpRequest) -> User:
    user = caller(request)
    if not isinstance(user, User):
        raise HttpError(401, "This needs a token, sent as 'Authorization: Bearer TOKEN'.")
    return user

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase

from nerboard.pages.arrival import Handler

# The web server puts the error under this key of the WSGI environment if it had no room for the body.
SPOOL_ERROR = "nerboard.spool_error"


def is_too_large(length: int) -> bool:
    return bool(length > settings.UPLOAD_LIMIT_MB * 1_000_000)


def limit_uploads(get_response: Handler) -> Handler:
    """Answer a request whose body the web server did not take."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if error := request.META.get(SPOOL_ERROR):
            raise error
        if request.META.get("HTTP_TRANSFER_ENCODING"):
            return _refusal(request, 411, "Send the upload with a Content-Length header, not in chunks.")
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and is_too_large(int(length)):
            message = (
                f"The upload is larger than {settings.UPLOAD_LIMIT_MB} MB. Compress it with gzip or zip."
            )
            return _refusal(request, 413, message)
        return get_response(request)

    return middleware


def _refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


def keep_out_of_caches(get_response: Handler) -> Handler:
    """Pages differ by viewer, so a proxy must never hand an organizer's page to a team."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware

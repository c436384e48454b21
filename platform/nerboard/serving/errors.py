import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from nerboard.outages import is_outage

DETAIL = "The site cannot store or read data at the moment. If you sent a run, it has no receipt: try again."


def server_error(request: HttpRequest) -> HttpResponse:
    """Needs neither the database nor the storage."""
    status = 503 if is_outage(sys.exception()) else 500
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": DETAIL if status == 503 else "An error on our side."}, status=status)
    return HttpResponse(render_to_string("500.html"), status=status)

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from nerboard.outages import is_outage
from nerboard.storage import DamagedFile

DETAIL = "The site cannot store or read data at the moment. If you sent a run, it has no receipt: try again."
DAMAGED = "A stored file is lost or damaged. Tell the site's operator, who can put it back from a backup."


def server_error(request: HttpRequest) -> HttpResponse:
    """Needs neither the database nor the storage."""
    error = sys.exception()
    status = 503 if is_outage(error) else 500
    cause = DETAIL if status == 503 else DAMAGED if isinstance(error, DamagedFile) else ""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause or "An error on our side."}, status=status)
    return HttpResponse(render_to_string("500.html", {"cause": cause}), status=status)

"""The API's error answers: always JSON with a `detail`, and listed in the reference."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from nerboard.pages.arrival import Handler

MEANINGS = {
    401: "The token is unknown or revoked, or this needs one.",
    403: "A rule forbids it, such as the deadline.",
    404: "It does not exist, or you may not see it.",
    411: "The upload is chunked. Send it with a Content-Length header.",
    413: "The upload is larger than the site's limit.",
    422: "A field or a parameter is missing or wrong.",
    429: "The quota or the hourly limit is used up.",
    503: "The site cannot store or read data at the moment. Nothing was changed: try again.",
}
ERROR_SCHEMA = {
    "title": "Error",
    "type": "object",
    "properties": {"detail": {"type": "string", "description": "Why, in words for a person."}},
    "required": ["detail"],
}
# For the errors that Django answers by itself, before or instead of an operation.
_DETAILS = {
    404: "The API has no such path. /api/v1/docs lists its paths, and none ends in a slash.",
    405: "This path does not take that method. The Allow header names those that it takes.",
}


def list_errors(reference: dict[str, Any]) -> None:
    """Add to an OpenAPI document the errors that each operation can answer with."""
    reference["components"]["schemas"]["Error"] = ERROR_SCHEMA
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in reference["paths"].values():
        for operation in operations.values():
            statuses = [401, 503]
            if operation["parameters"]:
                statuses += [403, 404, 422]
            if "requestBody" in operation:
                statuses += [411, 413, 429]
            for status in sorted(statuses):
                operation["responses"][status] = {"description": MEANINGS[status], "content": content}


def answer_in_json(get_response: Handler) -> Handler:
    """Middleware, so that a script never gets an error as a page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        is_error = request.path.startswith("/api/") and response.status_code >= 400
        if is_error and isinstance(response, HttpResponse) and "json" not in response["Content-Type"]:
            detail = _DETAILS.get(response.status_code, f"{response.reason_phrase}.")
            response.content = json.dumps({"detail": detail})
            response["Content-Type"], response["Content-Length"] = "application/json", len(response.content)
        return response

    return middleware

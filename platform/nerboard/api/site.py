"""The API's root, and how errors are answered."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError
from ninja.openapi.schema import OpenAPISchema

from nerboard.api import results, runs, tasks
from nerboard.api.callers import Token, visitor
from nerboard.api.errors import list_errors
from nerboard.competitions.models import Evaluation
from nerboard.errors import NotAllowed, OverLimit


class API(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        reference = super().get_openapi_schema(**options)
        list_errors(reference)
        return reference


api = API(
    title="nerboard API",
    version="1",
    urls_namespace="api",
    description="Make a token on your account page. Without one you see what a visitor sees.",
    auth=[Token(), visitor],
    # The validator gets the schema's address at another host, and deep links confuse screen readers.
    docs=Swagger(settings={"validatorUrl": None, "deepLinking": False}),
)
for router in (tasks.router, runs.router, results.router):
    api.add_router("", router)


def _answer_with(error_class: type[Exception], status: int, fallback: str = "") -> None:
    @api.exception_handler(error_class)
    def answer(request: HttpRequest, error: Exception) -> HttpResponse:
        return api.create_response(request, {"detail": str(error) or fallback}, status=status)


@api.exception_handler(ValidationError)
def _name_the_fields(request: HttpRequest, error: ValidationError) -> HttpResponse:
    detail = " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors)
    return api.create_response(request, {"detail": detail}, status=422)


_answer_with(Http404, 404, "Not found.")
_answer_with(Evaluation.DoesNotExist, 404, "Not found.")  # deleted while the request waited for a lock
_answer_with(PermissionDenied, 403)
_answer_with(NotAllowed, 403)
_answer_with(OverLimit, 429)

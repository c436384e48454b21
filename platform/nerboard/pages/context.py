from typing import Any

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, Any]:
    return {"site_title": settings.SITE_NAME, "has_mail": settings.HAS_MAIL}

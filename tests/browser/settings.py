"""The settings of the browser tests' site: a clock that moves, cheap passwords, and a list of templates."""

import threading

from django.shortcuts import render
from django.template import Template
from django.test import override_settings

from tests.live.clock_settings import *  # noqa: F403
from tests.live.clock_settings import MIDDLEWARE

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MIDDLEWARE = [
    *MIDDLEWARE,
    *(f"{__name__}.{name}" for name in ("name_templates", "show_template", "pretend_mail")),
]

_request = threading.local()
_render = Template._render  # which Django's own test client replaces for the same purpose


def _render_and_note(template, context):
    getattr(_request, "templates", set()).add(str(template.name))
    return _render(template, context)


Template._render = _render_and_note


def name_templates(get_response):
    """Middleware that names, in a header, the templates from which an answer was made."""

    def answer(request):
        _request.templates = set()
        response = get_response(request)
        response["X-Templates"] = " ".join(_request.templates)
        return response

    return answer


def show_template(get_response):
    """Middleware that shows, below /template/, the pages that only an outage or an attack brings up."""

    def answer(request):
        if request.path.startswith("/template/"):
            return render(request, request.path.removeprefix("/template/"))
        return get_response(request)

    return answer


def pretend_mail(get_response):
    """Middleware that shows a page as a site with a mail server would, if its address ends in ?with-mail."""

    def answer(request):
        if "with-mail" in request.GET:
            with override_settings(HAS_MAIL=True):
                return get_response(request)
        return get_response(request)

    return answer

"""A task's API on a nerboard site, with the standard library alone."""

import ipaddress
import json
import re
import secrets
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from nerscore.problems import Failure, quoted, visible
from nerscore.version import VERSION

TOKEN_VARIABLE = "NERBOARD_TOKEN"
# How long the site may be silent. A slow upload that keeps moving may take longer.
TIMEOUT_SECONDS = 120
# The site's own 503 says that nothing was stored. These come from a crash or a proxy, and say nothing.
UNCERTAIN_STATUSES = (500, 502, 504)
_BLOCK_BYTES = 64 * 1024
_NOT_A_SITE = "Check that the address is that of a task on a nerboard site"


class NoAnswer(Failure):
    """The request may or may not have been carried out."""


class _NoRedirects(HTTPRedirectHandler):
    """urllib would send the token on to any host, and repeat an upload without its file."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


class Client:
    """Its methods raise `Failure`, with a message that is safe to print."""

    def __init__(self, address: str, token: str) -> None:
        """`address` is that of any of the task's pages. Raises `ValueError` for a bad address or token."""
        url = urlsplit(address)
        found = re.match(r"(?:/api/v1)?/tasks/([-\w]+)(?:/|$)", url.path, re.ASCII)
        if url.scheme not in ("http", "https") or not url.hostname or "@" in url.netloc or not found:
            raise ValueError("TASK must be a task's address, such as https://ner.example.org/tasks/SLUG/")
        # Checked here, because http.client would quote a bad header in its error.
        if not re.fullmatch(r"[!-~]+", token):
            raise ValueError(f"set {TOKEN_VARIABLE} to a token from your account's page on the site")
        self.origin, self.task_path = f"{url.scheme}://{url.netloc}", f"/tasks/{found[1]}"
        self.is_private = url.scheme == "https" or _is_loopback(url.hostname)
        self._token, self._opener = token, build_opener(_NoRedirects)

    def get(self, path: str) -> Any:
        """The JSON at a path below /api/v1."""
        return self._parse(self._ask(path))

    def download(self, key: str) -> bytes:
        try:
            return self._ask(f"{self.task_path}/data/{quote(key, safe='')}")
        except Failure as failure:
            raise Failure(f"cannot download the task's file {quoted(key)}: {failure}") from None

    def upload(self, fields: Mapping[str, str], file_name: str, content: bytes) -> Any:
        """The JSON of the new run, or of several."""
        boundary = secrets.token_hex(16)
        safe_name = re.sub(r'["\\\x00-\x1f]', "_", file_name)
        parts = {f'name="{key}"': value.encode(errors="replace") for key, value in fields.items()}
        parts[f'name="file"; filename="{safe_name}"'] = content
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode(errors="replace")
            + value
            + b"\r\n"
            for names, value in parts.items()
        )
        body += f"--{boundary}--\r\n".encode()
        headers = {
            "Content-Type": f"multipart/form-data; boundary={boundary}",
            "Content-Length": str(len(body)),
        }
        return self._parse(self._ask(f"{self.task_path}/runs", body, headers))

    def _ask(self, path: str, body: bytes | None = None, headers: Mapping[str, str] = {}) -> bytes:
        headers = {"Authorization": f"Bearer {self._token}", "User-Agent": f"nerscore/{VERSION}", **headers}
        # In blocks, since the timeout holds for the sending of each.
        blocks = body and (body[start : start + _BLOCK_BYTES] for start in range(0, len(body), _BLOCK_BYTES))
        try:
            request = Request(f"{self.origin}/api/v1{path}", blocks or None, headers)
            with self._opener.open(request, timeout=TIMEOUT_SECONDS) as answer:
                content: bytes = answer.read()
                return content
        except HTTPError as error:
            with error:
                kind = NoAnswer if error.code in UNCERTAIN_STATUSES else Failure
                raise kind(self._printable(self._explain(error))) from None
        except (OSError, HTTPException, UnicodeError) as error:
            reason = error.reason if isinstance(error, URLError) else error
            raise NoAnswer(self._printable(f"no answer from {self.origin}: {reason}")) from None

    def _explain(self, error: HTTPError) -> str:
        if location := error.headers.get("Location"):
            return (
                f"{self.origin} leads on to {location}, and a token is never sent on. "
                "If that is the site, name the task by its address there"
            )
        try:
            detail = str(json.loads(error.read())["detail"])
        except (OSError, HTTPException, ValueError, LookupError, TypeError):
            advice = f". {_NOT_A_SITE}" if error.code == 404 else ""
            return f"{self.origin} answered {error.code} {error.reason}{advice}"
        if error.code == 401:
            return f"the site does not know the token in {TOKEN_VARIABLE}. Make one on your account's page"
        return f"the site answered {error.code}: {detail}"

    def _parse(self, content: bytes) -> Any:
        try:
            return json.loads(content)
        except ValueError:
            raise NoAnswer(f"the answer of {self.origin} is not JSON. {_NOT_A_SITE}") from None

    def _printable(self, message: str) -> str:
        return visible(message.replace(self._token, "TOKEN"))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

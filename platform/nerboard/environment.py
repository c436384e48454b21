"""The site's environment variables, read and checked. docs/operators.md describes them.

A reader returns what the settings need, or raises `Mistake`. No message quotes a value: it may be secret.
"""

import os
import re
from collections.abc import Callable, Collection, Mapping
from email.utils import parseaddr
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
# On port 465 TLS starts at once; on 587, after STARTTLS.
SMTP_PORTS = {"smtps": 465, "smtp+ssl": 465, "smtp+tls": 587, "smtp": 25}
# The variables of each way to sign in, which are set together or not at all.
PROVIDERS = {
    "github": ("NERBOARD_GITHUB_ID", "NERBOARD_GITHUB_SECRET"),
    "orcid": ("NERBOARD_ORCID_ID", "NERBOARD_ORCID_SECRET"),
    "openid_connect": ("NERBOARD_OIDC_ID", "NERBOARD_OIDC_SECRET", "NERBOARD_OIDC_ISSUER"),
}


class Mistake(Exception):
    """The rest of a sentence that starts with the variable's name."""


def _split(text: str, schemes: Collection[str], example: str) -> SplitResult:
    """The URL's parts. All before its last `@` is the login, so a password may hold `/`, `?`, `#` and `@`."""
    scheme, _, rest = text.strip().partition("://")
    if scheme.lower() not in schemes:
        raise Mistake(f"must look like {example}.")
    login, at, place = rest.rpartition("@")
    try:
        return urlsplit(f"{scheme}://{quote(login, safe=':%')}{at}{place}")
    except ValueError:
        raise Mistake(f"must look like {example}.") from None


def _port_of_server(url: SplitResult) -> int | None:
    if not re.fullmatch(r"[\w.:-]+", url.hostname or "", re.ASCII):
        raise Mistake("needs a host name, in ASCII.")
    try:
        return url.port
    except ValueError:
        raise Mistake("has a port that is not a number up to 65535.") from None


def url_host(host: str) -> str:
    """The host as a URL or a Host header writes it."""
    return f"[{host}]" if ":" in host else host


def _site_url(text: str) -> str:
    url = _split(text, ("http", "https"), "https://tasks.example.org")
    port = _port_of_server(url)
    if url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
        raise Mistake("must be only a scheme, a host and a port. The site cannot live below a path.")
    if "_" in url.netloc:
        raise Mistake("has an underscore, which a host name may not.")
    # As a browser writes it in its Origin header.
    ending = "" if port in (None, {"http": 80, "https": 443}[url.scheme]) else f":{port}"
    return f"{url.scheme}://{url_host(str(url.hostname))}{ending}"


def _database(text: str) -> dict[str, Any]:
    schemes = ("postgres", "postgresql", "psql", "pgsql", "sqlite")
    url = _split(text, schemes, "postgres://user:password@host/name")
    if not url.path.strip("/"):
        raise Mistake("must end in the database's name, as in postgres://user:password@host/name.")
    try:
        config: dict[str, Any] = Env.db_url_config(f"{url.scheme}://{url.netloc}{url.path}?{url.query}")
    except ValueError:
        raise Mistake("has a port that is not a number up to 65535.") from None
    return config


def _redis_url(text: str) -> str:
    url = _split(text, ("redis", "rediss", "redis+socket"), "redis://host:6379/0")
    if url.scheme == "redis+socket":
        return text.strip()
    _port_of_server(url)
    if not re.fullmatch(r"(/\d*)?", url.path):
        raise Mistake("must end in the number of a database, as in redis://host:6379/0.")
    options = dict(parse_qsl(url.query))
    if url.scheme == "rediss":  # Kombu's default accepts any certificate
        options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true", **options}
        if options["ssl_cert_reqs"] not in ("required", "CERT_REQUIRED"):
            raise Mistake(
                "may not turn off the certificate's check. Name your own authority with ssl_ca_certs."
            )
    return url._replace(query=urlencode(options)).geturl()


def _mail(text: str) -> dict[str, Any]:
    schemes = [*SMTP_PORTS, "consolemail", "filemail"]
    url = _split(text, schemes, "smtp+tls://user:password@host:587 or smtp+ssl://user:password@host:465")
    if url.scheme not in SMTP_PORTS:
        return dict(Env.email_url_config(text))
    port, starts_with_tls = _port_of_server(url) or SMTP_PORTS[url.scheme], SMTP_PORTS[url.scheme] == 465
    if port in SMTP_PORTS.values() and starts_with_tls != (port == 465):
        raise Mistake(f"must start with {'smtp+tls' if starts_with_tls else 'smtp+ssl'}:// for port {port}.")
    if url.query:
        raise Mistake(
            "takes no options. Its scheme chooses the encryption: smtp+tls://, smtp+ssl:// or smtp://."
        )
    return {
        "EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_SSL": starts_with_tls,
        "EMAIL_USE_TLS": url.scheme == "smtp+tls",
    }


def _object_store(text: str) -> dict[str, Any]:
    example = "s3://KEY:SECRET@host/bucket, and may end in /prefix and ?region=NAME"
    url = _split(text, ("s3", "s3+http"), example)
    _port_of_server(url)
    bucket, _, prefix = url.path.strip("/").partition("/")
    options = dict(parse_qsl(url.query))
    if not (url.username and url.password and re.fullmatch(r"[\w.-]+", bucket)) or set(options) - {"region"}:
        raise Mistake(f"must look like {example}.")
    return {
        "endpoint_url": f"{'https' if url.scheme == 's3' else 'http'}://{url.netloc.rpartition('@')[2]}",
        "access_key": unquote(url.username),
        "secret_key": unquote(url.password),
        "bucket_name": bucket,
        "location": prefix,
        "region_name": options.get("region", "us-east-1"),
    }


def _issuer(text: str) -> str:
    url = _split(text, ("http", "https"), "https://login.example.org")
    _port_of_server(url)
    if url.scheme == "http" and url.hostname not in LOOPBACK:
        raise Mistake("must start with https://, since the site trusts what that address says.")
    return url.geturl().rstrip("/")


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text.strip()):
        raise Mistake("must be a whole number, 1 or more.")
    return int(text)


def _log_level(text: str) -> str:
    if (level := text.strip().upper()) not in LOG_LEVELS:
        raise Mistake(f"must be one of {', '.join(LOG_LEVELS)}.")
    return level


def _line(text: str) -> str:
    return " ".join(text.split())


def _sender(text: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(_line(text))[1]):
        raise Mistake("must look like tasks@example.org or Shared tasks <tasks@example.org>.")
    return _line(text)


# Each variable's reader, and its value when it is unset or empty.
VARIABLES: dict[str, tuple[Callable[[str], Any], Any]] = {
    "NERBOARD_URL": (_site_url, ""),
    "NERBOARD_NAME": (_line, "nerboard"),
    "DATABASE_URL": (_database, None),
    "REDIS_URL": (_redis_url, ""),
    "STORAGE_URL": (_object_store, None),
    "EMAIL_URL": (_mail, None),
    "NERBOARD_MAIL_FROM": (_sender, ""),
    "NERBOARD_UPLOAD_MB": (_count, 100),
    "NERBOARD_THREADS": (_count, 12),
    "NERBOARD_LOG_LEVEL": (_log_level, "INFO"),
    "SECRET_KEY": (str, ""),
    **{name: (str.strip, "") for names in PROVIDERS.values() for name in names},
    "NERBOARD_OIDC_ISSUER": (_issuer, ""),
    "NERBOARD_OIDC_NAME": (_line, "your institution"),
}


def read_environment(environment: Mapping[str, str] = os.environ) -> dict[str, Any]:
    """Each variable's value. Raises `ImproperlyConfigured`, with one line for each mistake."""
    given = {name: text for name in VARIABLES if (text := environment.get(name, "")).strip()}
    values, mistakes = {}, []
    for name, (read, default) in VARIABLES.items():
        try:
            values[name] = read(given[name]) if name in given else default
        except Mistake as mistake:
            mistakes.append(f"{name} {mistake}")
    for names in PROVIDERS.values():
        if present := [name for name in names if name in given]:
            mistakes += [f"{name} must be set, since {present[0]} is." for name in names if name not in given]
    if {"DATABASE_URL", "STORAGE_URL"} <= set(given) and "SECRET_KEY" not in given:
        mistakes.append(
            "SECRET_KEY must be set, to the same value on every machine: with STORAGE_URL and DATABASE_URL "
            "they share no folder to keep one in. `openssl rand -hex 32` makes one."
        )
    if mistakes:
        raise ImproperlyConfigured("\n".join(mistakes))
    return values


def sign_in_providers(values: Mapping[str, Any]) -> dict[str, Any]:
    """allauth's `SOCIALACCOUNT_PROVIDERS`."""
    issuer = values["NERBOARD_OIDC_ISSUER"]
    details: dict[str, dict[str, Any]] = {
        "github": {"name": "GitHub"},
        "orcid": {"name": "ORCID"},
        "openid_connect": {
            "name": values["NERBOARD_OIDC_NAME"],
            # Accounts are linked under this id, so another issuer's users never pass for this one's.
            "provider_id": urlsplit(issuer).hostname,
            "settings": {"server_url": issuer, "oauth_pkce_enabled": True},
        },
    }
    return {
        provider: {"APPS": [{"client_id": values[client], "secret": values[secret], **details[provider]}]}
        for provider, (client, secret, *_) in PROVIDERS.items()
        if values[client]
    }

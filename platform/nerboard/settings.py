"""Settings, read from the environment. docs/operators.md lists the variables."""

from email.utils import formataddr
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext

from nerboard import data_folder
from nerboard.environment import LOOPBACK, read_environment, sign_in_providers, url_host

django_stubs_ext.monkeypatch()  # lets annotations such as ModelForm[Task] run

_env = read_environment()
PACKAGE = Path(__file__).resolve().parent
DATA = data_folder.path()

SECRET_KEY = _env["SECRET_KEY"] or data_folder.secret_key()
DEBUG = False

SITE_NAME = _env["NERBOARD_NAME"]
HAS_PUBLIC_URL = bool(_env["NERBOARD_URL"])
SITE_URL = _env["NERBOARD_URL"] or "http://127.0.0.1:8000"  # `serve` puts in where it listens
UPLOAD_LIMIT_MB = _env["NERBOARD_UPLOAD_MB"]
WEB_THREADS = _env["NERBOARD_THREADS"]

_host = str(urlsplit(SITE_URL).hostname)
ALLOWED_HOSTS = [url_host(host) for host in (_host, *LOOPBACK)]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if HAS_PUBLIC_URL else []
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
    SECURE_HSTS_SECONDS = 30 * 86_400
    # These ask for HSTS on all subdomains, which belong to other people's sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
    ALLAUTH_TRUSTED_PROXY_COUNT = 1

INSTALLED_APPS = [
    "allauth",
    "allauth.account",
    # Installed whether or not they are set up, so that every site has the same tables.
    "allauth.socialaccount",
    "allauth.socialaccount.providers.github",
    "allauth.socialaccount.providers.openid_connect",
    "allauth.socialaccount.providers.orcid",
    "django_htmx",
    "ninja",  # so that the API page's scripts come from this site
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "nerboard",
    "nerboard.accounts",
    "nerboard.jobs",
    "nerboard.competitions",
    "nerboard.runs",
    "nerboard.training",
    "nerboard.results",
    "nerboard.analysis",
    "nerboard.organizing",
]
MIDDLEWARE = [
    "nerboard.pages.arrival.note_arrival",
    "nerboard.serving.middleware.limit_uploads",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "nerboard.serving.middleware.keep_out_of_caches",
    "csp.middleware.CSPMiddleware",
    "nerboard.api.errors.answer_in_json",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "nerboard.urls"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # Plotly styles its plots inline
        "img-src": ["'self'", "data:", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

SQLITE_ENGINE = "nerboard.sqlite"
DATABASES: dict[str, dict[str, Any]] = {
    "default": _env["DATABASE_URL"]
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": data_folder.sqlite_file()}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["ENGINE"] = SQLITE_ENGINE
    # WAL alone still fails contended transactions, when a reader tries to become a writer.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in limits hold across processes only with a shared cache.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "drawings": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 40},
    },
}
REDIS_URL = _env["REDIS_URL"]

STORAGES = {
    "default": {"BACKEND": "nerboard.storage.DurableStorage", "OPTIONS": {"location": DATA / "files"}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
HAS_OBJECT_STORE = bool(_env["STORAGE_URL"])
if HAS_OBJECT_STORE:
    STORAGES["default"] = {"BACKEND": "nerboard.object_storage.ObjectStorage", "OPTIONS": _env["STORAGE_URL"]}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 10


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None
    return Path(str(spec.origin)).parent


STATIC_URL = "/static/"
STATICFILES_DIRS = [
    ("plotly", _folder_of("plotly") / "package_data"),
    ("nerscore", _folder_of("nerscore") / "comparison" / "static"),
]
WHITENOISE_USE_FINDERS = True

# A wheel carries the templates inside the package; a checkout keeps them at its root.
_templates = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "nerboard.pages.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "nerboard.pages.context.site",
            ],
        },
    }
]
FORM_RENDERER = "nerboard.pages.forms.Renderer"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

HAS_MAIL = bool(_env["EMAIL_URL"])
globals().update(_env["EMAIL_URL"] or {"EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend"})
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = _env["NERBOARD_MAIL_FROM"] or formataddr((SITE_NAME, f"nerboard@{url_host(_host)}"))

ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if HAS_MAIL else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
ACCOUNT_ADAPTER = "nerboard.accounts.adapter.Adapter"
ACCOUNT_FORMS = {
    "add_email": "nerboard.accounts.forms.AddAddressForm",
    "reset_password": "nerboard.accounts.forms.ForgottenPasswordForm",
}
ACCOUNT_SESSION_REMEMBER = True
SOCIALACCOUNT_PROVIDERS = sign_in_providers(_env)
SOCIALACCOUNT_ADAPTER = "nerboard.accounts.providers.ProviderAdapter"
SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True

LANGUAGE_CODE = "en"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "nerboard.outages.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "nerboard": {"level": _env["NERBOARD_LOG_LEVEL"]},
        "django.request": {"level": "ERROR"},  # it warns of every 404
        "waitress.queue": {"level": "ERROR"},  # it warns of every request that waits for a thread
    },
}

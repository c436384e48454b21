"""The `nerboard` command: Django's `manage.py`, with the settings checked and the data folder in place."""

import atexit
import gc
import os
import secrets
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from nerboard import data_folder
from nerboard.environment import read_environment

STARTS_A_SITE = {"serve", "prepare", "createtask", "importtask", "restore"}
NEEDS_NO_SITE = {"help", "version", "--version", "check", "makemigrations"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nerboard.settings")
    # Idle BLAS threads spin, which starves the other processes of a small server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        read_environment()
        _find_or_create_site(sys.argv[1:])
    except ImproperlyConfigured as mistakes:
        sys.exit(str(mistakes))
    except OSError as error:
        sys.exit(
            f"NERBOARD_DATA names a folder that cannot be used: {data_folder.path()} ({error.strerror})."
        )

    _load_apps()
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["nerboard", *sys.argv[1:]])
    except OperationalError as error:
        variable = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "NERBOARD_DATA"
        sys.exit(f"The database of {variable} cannot be used: {error}".splitlines()[0])


def _load_apps() -> None:
    """The garbage collector would spend a third of a short command on what lives as long as the process."""
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)


def _find_or_create_site(arguments: list[str]) -> None:
    """A command that is run in the wrong folder must fail, not work on a new, empty site."""
    command = arguments[0] if arguments and not {"-h", "--help"} & set(arguments) else "help"
    if command in STARTS_A_SITE or data_folder.has_site():
        data_folder.create()
    elif command in NEEDS_NO_SITE:
        os.environ.setdefault("SECRET_KEY", secrets.token_urlsafe(50))
    else:
        sys.exit(
            f"There is no site in {data_folder.path()}. Set NERBOARD_DATA to the site's data folder, and "
            "DATABASE_URL and STORAGE_URL if it uses them. `nerboard serve` or `prepare` starts a new site."
        )

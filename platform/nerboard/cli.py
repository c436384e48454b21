"""The `nerboard` command: Django's `manage.py`, with the data folder in place."""

import os
import secrets
import sys

from nerboard import data_folder

STARTS_A_SITE = {"serve", "prepare", "createtask", "importtask", "restore"}
NEEDS_NO_SITE = {"help", "version", "--version", "check", "makemigrations"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nerboard.settings")
    # Idle BLAS threads spin, which starves the other processes of a small server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _find_or_create_site(sys.argv[1:])

    from django.core.management import execute_from_command_line

    execute_from_command_line(["nerboard", *sys.argv[1:]])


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
            "DATABASE_URL if it uses PostgreSQL. `nerboard serve` or `nerboard prepare` starts a new site."
        )

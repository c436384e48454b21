"""The `nerboard` command: Django's `manage.py`, with the settings checked and the data folder in place."""

import atexit
import gc
import os
import secrets
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from nerboard import data_folder
from nerboard.environment import read_environment
from nerboard.installation import why_broken

STARTS_A_SITE = {"serve", "prepare", "createtask", "importtask", "restore"}
NEEDS_NO_SITE = {"help", "example", "check", "makemigrations"}

HELP = """\
usage: nerboard COMMAND [OPTIONS]

Run a site:
  serve           Run the whole site until Ctrl-C; with --demo, it has tasks to try
  backup          Write the database and all files to one zip
  restore         Fill an empty site from a backup
  changepassword  Set a user's password

Tasks and results:
  example         Write a synthetic gold, training data and runs, for the tutorial
  createtask      Create a public task from a gold file
  importtask      Create a public task from a bundle
  exporttask      Write a task as a bundle, with its gold
  createteam      Create a team, and print its API token
  exportresults   Write a leaderboard, the participants or all runs

The parts of `serve`, to run on several machines:
  prepare         Migrate, and create the first administrator
  web             Run the web server
  worker          Run one worker, which takes one job at a time
  scheduler       Recover lost jobs, and publish results that are due

`nerboard COMMAND --help` gives a command's options, and `nerboard --version` the release.
Django's own commands work too: `nerboard help --commands` names them all."""


def main() -> None:
    if reason := why_broken():
        sys.exit(reason)
    match sys.argv[1:]:
        case [] | ["-h" | "--help" | "help"]:
            print(HELP)
        case ["--version" | "version"]:
            print(f"nerboard {version('nerboard')}")
        case arguments:
            _run_command(arguments)


def _run_command(arguments: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nerboard.settings")
    # Idle BLAS threads spin, which starves the other processes of a small server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        read_environment()
        _find_or_create_site(arguments)
    except ImproperlyConfigured as mistakes:
        sys.exit(str(mistakes))
    except OSError as error:
        sys.exit(
            f"NERBOARD_DATA names a folder that cannot be used: {data_folder.path()} ({error.strerror})."
        )

    _load_apps()
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["nerboard", *arguments])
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
    command = "help" if {"-h", "--help"} & set(arguments) else arguments[0]
    if command in STARTS_A_SITE or data_folder.has_site():
        data_folder.create()
    elif command in NEEDS_NO_SITE:
        os.environ.setdefault("SECRET_KEY", secrets.token_urlsafe(50))
    else:
        sys.exit(
            f"There is no site in {data_folder.path()}. Set NERBOARD_DATA to the site's data folder, and "
            "DATABASE_URL and STORAGE_URL if it uses them. `nerboard serve` or `prepare` starts a new site."
        )

"""The `nerboard` command: Django's `manage.py`, with the data folder in place."""

import os
import sys

from nerboard import data_folder


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nerboard.settings")
    # Idle BLAS threads spin, which starves the other processes of a small server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    data_folder.create()

    from django.core.management import execute_from_command_line

    execute_from_command_line(["nerboard", *sys.argv[1:]])

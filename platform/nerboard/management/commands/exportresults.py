import sys
from typing import Any

from django.core.management.base import CommandError, CommandParser

from nerboard.competitions.access import Viewer
from nerboard.management.base import SiteCommand, task_named
from nerboard.results.boards import BOARD_CHOICES
from nerboard.results.exports import FORMATS
from nerboard.results.exports.archive import archive_pieces
from nerboard.results.exports.participants import participants_file
from nerboard.results.exports.results import results_file
from nerboard.results.overall_boards import ANY_BOARD_CHOICES, find_any_board


class Command(SiteCommand):
    help = "Write a leaderboard to standard output, as its organizers see it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--format", default="csv", choices=[*FORMATS, "latex"])
        for name in BOARD_CHOICES:
            parser.add_argument(f"--{name}", default="", help="default: as in the API")
        parser.add_argument("--overall", default="", help="an overall board, instead of a subtask's")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument(
            "--participants", action="store_true", help="the teams' members, with email addresses"
        )
        instead.add_argument(
            "--runs", action="store_true", help="a zip of all runs, which may hold gold columns"
        )

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        task, output = task_named(slug), sys.stdout.buffer
        if output.isatty() and (options["runs"] or options["format"] == "xlsx"):
            raise CommandError("This export is not text. Redirect it to a file with >.")
        if options["runs"]:
            output.writelines(archive_pieces(task))
        elif options["participants"]:
            output.write(participants_file(task, options["format"])[1])
        else:
            board = find_any_board(
                Viewer(task, organizes=True), **{name: options[name] for name in ANY_BOARD_CHOICES}
            )
            output.write(results_file(board, options["format"])[1])
        output.flush()

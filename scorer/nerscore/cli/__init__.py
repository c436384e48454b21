"""The nerscore command. A subcommand is a module with a docstring, `add_arguments` and `run`."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from nerscore.extras import MissingExtra
from nerscore.limits import TOO_LITTLE_MEMORY
from nerscore.problems import Failure, Refusal
from nerscore.version import SCORER_VERSION, VERSION

# Modules of this package. They import the engine only inside `run`, so that help is instant.
COMMANDS = (
    "score",
    "check",
    "submit",
    "convert",
    "compare",
    "nereval",
    "conlleval",
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status 0 when done, 1 when a file is refused or the work fails, 2 for a wrong call."""
    if arguments is None:
        arguments = sys.argv[1:]
        _prepare_process()
    options = _parser(arguments).parse_args(arguments)
    try:
        options.command.run(options)
        sys.stdout.flush()
    except Refusal as refusal:
        return _fail(*refusal.problems)
    except MemoryError:
        return _fail(TOO_LITTLE_MEMORY)
    except (Failure, MissingExtra) as error:
        return _fail(error)
    except argparse.ArgumentError as error:
        options.parser.error(str(error))
    except KeyboardInterrupt:
        return 130  # as shells report Ctrl-C
    except BrokenPipeError:
        # The reader has gone, as `head` does; keep Python from complaining again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _fail(*messages: object) -> int:
    from nerscore.cli.output import tell

    tell("error", messages)
    return 1


def _prepare_process() -> None:
    """For a short-lived process that is ours alone: most of its time would go to starting and ending."""
    gc.disable()
    # Or the interpreter would search all of NumPy for garbage as it exits.
    atexit.register(gc.freeze)
    # glibc gives freed memory back to the system, so that each temporary array would fault its pages in anew.
    # Once it has seen a large block freed, it keeps that much for reuse: see M_MMAP_THRESHOLD in mallopt(3).
    bytes(16_000_000)
    # NumPy would start a thread for each core, which takes longer than scoring does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    # argparse tries each new argument on a formatter, and one without a width imports shutil, which is slow.
    sized = partial(argparse.HelpFormatter, width=80)
    parser = argparse.ArgumentParser(
        prog="nerscore", description="Score named-entity recognition runs.", formatter_class=sized
    )
    version = f"nerscore, scorer version {SCORER_VERSION}, release {VERSION}"
    parser.add_argument("--version", action="version", version=version)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        command = import_module(f"nerscore.cli.{name}")
        subparser = subparsers.add_parser(
            name, help=command.__doc__, description=command.__doc__, formatter_class=sized
        )
        subparser.set_defaults(command=command, parser=subparser)
        command.add_arguments(subparser)
    for each in (parser, *subparsers.choices.values()):
        each.formatter_class = argparse.HelpFormatter  # help fits the terminal
    return parser

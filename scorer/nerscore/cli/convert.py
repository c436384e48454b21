"""Write a gold or a run in another format."""

import sys
from argparse import ArgumentError, ArgumentParser, Namespace
from pathlib import Path

from nerscore.cli.check import add_reading_options, checked_run
from nerscore.cli.output import tell
from nerscore.files.formats import FORMATS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="IN", help="the file to read, or - for standard input")
    parser.add_argument("output", metavar="OUT", help="the file to write, or - for standard output")
    parser.add_argument("--to", required=True, metavar="FORMAT", choices=FORMATS, help=", ".join(FORMATS))
    add_reading_options(parser)


def run(options: Namespace) -> None:
    from nerscore.files.write import write
    from nerscore.files.writing.losses import losses

    output = Path(options.output)
    inputs = [Path(path) for path in (options.run, options.against) if path]
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise ArgumentError(
            None, "OUT is a file that is being read; write to another, so that nothing is lost"
        )
    corpus = checked_run(options)
    data = write(corpus, options.to)
    if options.output == "-":
        sys.stdout.buffer.write(data)
    else:
        try:
            output.write_bytes(data)
        except OSError as error:
            raise ArgumentError(None, f"cannot write {output}: {error.strerror}") from None
    tell("warning", [*corpus.warnings, *losses(corpus, options.to)])

"""Write a gold or a run in another format."""

import sys
from argparse import ArgumentError, ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from nerscore.cli.check import add_reading_options, files_of
from nerscore.cli.options import scheme_of
from nerscore.cli.output import tell
from nerscore.files.format_table import FORMATS

if TYPE_CHECKING:
    from nerscore.corpus.corpus import Corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="IN", help="the file to read, or - for standard input")
    parser.add_argument(
        "output", metavar="OUT", help="the file to write, a folder or .zip for brat, or - for standard output"
    )
    parser.add_argument("--to", required=True, metavar="FORMAT", choices=FORMATS, help=", ".join(FORMATS))
    parser.add_argument("--no-labels", action="store_true", help="read IN as a text, and drop any labels")
    add_reading_options(parser)


def run(options: Namespace) -> None:
    from nerscore.files.losses import losses
    from nerscore.files.write import save, write

    output = Path(options.output)
    inputs = [Path(path) for path in (options.run, options.against) if path]
    read = [each for path in inputs if path.exists() for each in (path, path.parent)]
    if output.exists() and any(map(output.samefile, read)):
        raise ArgumentError(
            None, "OUT is a file that is being read, or its folder; write to another, so that nothing is lost"
        )
    corpus = _read(options)
    if options.output == "-":
        sys.stdout.buffer.write(write(corpus, options.to))
    else:
        try:
            save(corpus, output, options.to)
        except OSError as error:
            raise ArgumentError(None, f"cannot write {output}: {error.strerror}") from None
    tell("warning", [*corpus.warnings, *losses(corpus, options.to)])


def _read(options: Namespace) -> "Corpus":
    from nerscore.files.checking import check, read_against, read_aligned
    from nerscore.files.formats.model_output import ModelOutput
    from nerscore.files.guessing import place_model_output
    from nerscore.files.read import read_text

    scheme, (file, text) = scheme_of(options), files_of(options)
    if options.no_labels:
        return read_text(
            file.source, scheme=scheme, encoding=file.encoding, format=file.format, name=file.name
        )
    if text is None:
        return check(file, None, scheme)
    against = read_against(file, text, scheme).without_labels()
    try:
        return read_aligned(file, against)
    except ModelOutput:
        key = None if file.column is None else str(file.column)
        return place_model_output(file.source, against, file.name, file.encoding, key)

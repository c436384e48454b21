"""Check a run without the gold's labels."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from nerscore.cli.options import STANDARD_INPUT, add_file_options, add_scheme, scheme_of, source_of
from nerscore.cli.output import tell
from nerscore.problems import visible

if TYPE_CHECKING:
    from nerscore.files.checking import File


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the system's output, or - for standard input")
    add_reading_options(parser)


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--against", metavar="TEXT", help="the test data, with or without labels")
    add_scheme(parser)
    add_file_options(parser, "run", "--encoding", "--from", "--column")
    add_file_options(parser, "text", "--gold-encoding", "--gold-format", "--gold-column")


def run(options: Namespace) -> None:
    from nerscore.files.checking import check
    from nerscore.report import sizes_of

    scheme = scheme_of(options)
    corpus = check(*files_of(options), scheme)
    name = STANDARD_INPUT if options.run == "-" else visible(options.run)
    print(f"{name} is a valid {corpus.scheme.name} run: {sizes_of(corpus)}.")
    print(f"It was read as {corpus.layout}.")
    if options.against:
        print(f"It fits {visible(options.against)}.")
    else:
        unchecked = "text was" if corpus.text.is_raw else "tokens were"
        print(f"Its {unchecked} not checked: add --against and the test file.")
    tell("warning", corpus.warnings)


def files_of(options: Namespace) -> "tuple[File, File | None]":
    """The run, and the text if one is named."""
    from nerscore.files.checking import File

    run = File(*source_of(options.run), options.run_encoding, options.run_format, options.run_column)
    if options.against is None:
        return run, None
    return run, File(
        *source_of(options.against), options.text_encoding, options.text_format, options.text_column
    )

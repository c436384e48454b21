"""Check a run without the gold's labels."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from nerscore.cli.options import STANDARD_INPUT, add_file_options, add_scheme, scheme_of, source_of
from nerscore.cli.output import tell
from nerscore.problems import counted, visible

if TYPE_CHECKING:
    from nerscore.corpus.corpus import Corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the system's output, or - for standard input")
    add_reading_options(parser)


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--against", metavar="TEXT", help="the test file, with or without labels")
    add_scheme(parser)
    add_file_options(parser, "run", "--encoding", "--from")
    add_file_options(parser, "text", "--gold-encoding", "--gold-format")


def run(options: Namespace) -> None:
    corpus = checked_run(options)
    sizes = (
        f"{counted(corpus.sentence_count, 'sentence')}, {counted(corpus.token_count, 'token')}, "
        f"{counted(len(corpus.spans), 'entity', 'entities')}"
    )
    name = STANDARD_INPUT if options.run == "-" else visible(options.run)
    print(f"{name} is a valid {corpus.scheme.name} run: {sizes}.")
    if options.against:
        print(f"It fits {visible(options.against)}.")
    else:
        print("Its tokens were not checked: add --against and the test file.")
    tell("warning", corpus.warnings)


def checked_run(options: Namespace) -> "Corpus":
    from nerscore.files.checking import File, check

    scheme = scheme_of(options)
    run = File(*source_of(options.run), options.run_encoding, options.run_format)
    if options.against is None:
        return check(run, None, scheme)
    return check(run, File(*source_of(options.against), options.text_encoding, options.text_format), scheme)

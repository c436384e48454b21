"""Print the report of GermEval's nereval.perl, from rows that end in two gold tags and two predicted ones."""

from argparse import ArgumentParser, Namespace

from nerscore.cli.options import add_joined_file, source_of


def add_arguments(parser: ArgumentParser) -> None:
    add_joined_file(parser)


def run(options: Namespace) -> None:
    from nerscore.files.source import read_unpacked
    from nerscore.official.nereval import report

    source, name = source_of(options.file)
    print(report(read_unpacked(source, name), name, options.delimiter), end="")

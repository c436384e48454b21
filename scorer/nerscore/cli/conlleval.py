"""Print the report of conlleval, from rows that end in a gold tag and a predicted one."""

from argparse import ArgumentParser, Namespace

from nerscore.cli.options import add_joined_file, source_of


def add_arguments(parser: ArgumentParser) -> None:
    add_joined_file(parser)
    parser.add_argument("-o", dest="outside", metavar="TAG", default="O", help="the outside tag (default: O)")
    parser.add_argument(
        "-r", dest="raw", action="store_true", help="tags have no prefix: one token per entity"
    )


def run(options: Namespace) -> None:
    from nerscore.files.source import read_unpacked
    from nerscore.official.conlleval import report

    source, name = source_of(options.file)
    print(report(read_unpacked(source, name), name, options.delimiter, options.outside, options.raw), end="")

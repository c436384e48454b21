"""Score a run against the gold."""

import sys
from argparse import ArgumentParser, Namespace

from nerscore.cli.options import add_file_options, add_scheme, scheme_of, source_of
from nerscore.cli.output import add_styles, show, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the gold: a file, or a folder or zip of documents")
    parser.add_argument("run", metavar="RUN", help="the system's output, or - for standard input")
    add_scheme(parser)
    add_styles(parser)
    parser.add_argument("--all-classes", action="store_true", help="show classes under every metric")
    add_file_options(parser, "gold")
    add_file_options(parser, "run")


def run(options: Namespace) -> None:
    from nerscore.files.options import ReadOptions
    from nerscore.files.read import read_gold, read_run_for
    from nerscore.report import long_table, sizes_of, tables
    from nerscore.scoring import score

    scheme = scheme_of(options)
    source, name = source_of(options.gold)
    gold = read_gold(
        source,
        scheme=scheme,
        encoding=options.gold_encoding,
        format=options.gold_format,
        column=options.gold_column,
        name=name,
    )
    source, name = source_of(options.run)
    reading = ReadOptions(name, "run", format=options.run_format, column=options.run_column)
    result = score(gold, read_run_for(gold, source, options.run_encoding, reading))
    inferred = "" if scheme else " (inferred from the gold)"
    notes = [
        f"Scheme: {gold.scheme.shown_name}{inferred}, ranked by {result.ranking_metric}",
        f"Gold: {sizes_of(gold)}",
        f"Gold read as {gold.layout}",
        f"Run read as {result.run.layout}",
        f"Signature: {result.signature}",
    ]
    if options.style == "json":
        import json

        print(json.dumps(result.to_json()))
    elif options.style == "csv":
        show([long_table(result)], "csv")
        print(*notes, sep="\n", file=sys.stderr)
    else:
        show(tables(result, all_classes=options.all_classes), options.style, notes)
    if result.warnings and options.style == "text":
        print()
    tell("warning", result.warnings)

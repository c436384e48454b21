"""Compare runs: rankings, significance, overlap, combinations and errors."""

import sys
from argparse import ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nerscore.cli.options import add_file_options, add_scheme, scheme_of, source_of
from nerscore.cli.output import add_styles, show, tell
from nerscore.extras import require_compare
from nerscore.problems import Refusal, visible
from nerscore.tables import Table

if TYPE_CHECKING:
    from nerscore.comparison.comparison import Comparison
    from nerscore.corpus.corpus import Corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the gold: a file, or a folder or zip of documents")
    parser.add_argument(
        "runs", metavar="RUN", nargs="+", help="a system's output; named after its file or folder"
    )
    add_scheme(parser)
    add_styles(parser)
    parser.add_argument("--html", metavar="FILE", nargs="?", const="-", help="write a self-contained report")
    parser.add_argument(
        "--kit", metavar="ZIP", help="write a paper kit: LaTeX and CSV tables and PDF figures"
    )
    parser.add_argument(
        "--sections",
        metavar="A,B",
        help="default: results,significance,classes,overlap,combinations,errors,data. There are also "
        "runs (each run in detail), and suspects and listing (every error), which quote the gold",
    )
    parser.add_argument("--metric", metavar="M", help="the metric that ranks (default: the scheme's)")
    parser.add_argument(
        "--train", metavar="FILE", help="training data, for the data table and unseen entities"
    )
    parser.add_argument("--dev", metavar="FILE", help="development data, for the data table")
    parser.add_argument("--teams", metavar="TOML", help="whose runs they are, and the systems' descriptions")
    parser.add_argument("--title", default="Comparison of systems", help="of the report and the kit")
    parser.add_argument(
        "--trials", metavar="N", type=_whole, help="of each test (default: 40 a pair, 10,000 to 50,000)"
    )
    parser.add_argument("--seed", metavar="N", type=_whole, help="of the intervals and tests (default: 2014)")
    add_file_options(parser, "gold")
    add_file_options(parser, "run")


def run(options: Namespace) -> None:
    require_compare()
    sections = _sections(options)
    _check_outputs(options)
    comparison = _comparison(options, sections)
    if options.html:
        from nerscore.comparison.html_report import html_report

        _write(options.html, html_report(comparison, sections).encode(errors="replace"))
    if options.kit:
        from nerscore.comparison.paper_kit import paper_kit

        _write(options.kit, paper_kit(comparison, sections))
    if options.style == "json":
        import json

        from nerscore.comparison.compare import comparison_json

        print(json.dumps(comparison_json(comparison)))
    elif options.style != "text" or not (options.html or options.kit):
        _print(comparison, sections, options.style)
    tell("warning", comparison.warnings)


def _sections(options: Namespace) -> list[str]:
    from nerscore.comparison.sections import SECTIONS, USUAL_SECTIONS

    if options.sections is None:
        return [*USUAL_SECTIONS, *(["runs"] if len(options.runs) == 1 else [])]
    keys = [key.strip() for key in options.sections.split(",")]
    if unknown := [key for key in keys if key not in SECTIONS]:
        raise ArgumentError(
            None, f"there is no section {unknown[0]!r}. The sections are {', '.join(SECTIONS)}"
        )
    return keys


def _check_outputs(options: Namespace) -> None:
    outputs = [path for path in (options.html, options.kit) if path]
    if outputs.count("-") + (options.style != "text") > 1:
        raise ArgumentError(None, "only one thing can go to standard output; give --html and --kit a file")
    # `--html a.tsv b.tsv` takes the first run for the report's name, and must not overwrite it.
    for path, suffixes in ((options.html, (".html", ".htm")), (options.kit, (".zip",))):
        if path and path != "-" and Path(path).is_file() and Path(path).suffix.lower() not in suffixes:
            raise ArgumentError(
                None, f"{path} exists and does not end in {suffixes[0]}, so it is left as it is"
            )
    # So does `--kit runs/*.zip`.
    if options.kit and _is_other_zip(options.kit):
        raise ArgumentError(None, f"{options.kit} exists and is no paper kit, so it is left as it is")
    inputs = [path for path in (options.gold, *options.runs, options.train, options.dev) if path]
    files = [Path(path).resolve() for path in outputs if path != "-"]
    if len(set(files) - {Path(path).resolve() for path in inputs}) < len(files):
        raise ArgumentError(None, "--html and --kit each need a file of their own, which is not an input")


def _is_other_zip(path: str) -> bool:
    from zipfile import ZipFile, is_zipfile

    if not Path(path).is_file() or not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return "results.tex" not in archive.namelist()


def _comparison(options: Namespace, sections: list[str]) -> "Comparison":
    from nerscore.comparison.compare import compare
    from nerscore.comparison.teams import read_teams
    from nerscore.files.read import read_gold
    from nerscore.findings.resampling import SEED

    source, name = source_of(options.gold)
    read = partial(read_gold, encoding=options.gold_encoding, column=options.gold_column)
    gold = read(source, scheme=scheme_of(options), format=options.gold_format, name=name)
    train, dev = (path and read(path, scheme=gold.scheme) for path in (options.train, options.dev))
    runs = dict(zip(_names(options.runs), _read_runs(options, gold), strict=True))
    teams = read_teams(options.teams, options.teams, runs) if options.teams else []
    try:
        return compare(
            gold,
            runs,
            metric=options.metric,
            train=train,
            dev=dev,
            teams=teams,
            sections=sections,
            trials=options.trials,
            seed=SEED if options.seed is None else options.seed,
            title=options.title,
        )
    except ValueError as error:
        raise ArgumentError(None, str(error)) from None


def _read_runs(options: Namespace, gold: "Corpus") -> "list[Corpus]":
    """Reads on after a refusal, so that one call names every file that needs fixing."""
    from nerscore.files.read import read_run
    from nerscore.findings.inputs import on_text_of

    runs, refusals = [], []
    for path in options.runs:
        try:
            source, name = source_of(path)
            read = read_run(
                source,
                gold,
                encoding=options.run_encoding,
                format=options.run_format,
                column=options.run_column,
                name=name,
            )
            runs.append(on_text_of(gold, read))
        except Refusal as refusal:
            refusals.append(refusal)
    for earlier in refusals[:-1]:
        tell("error", earlier.problems)
    if refusals:
        raise refusals[-1]
    return runs


def _names(paths: list[str]) -> list[str]:
    """The shortest of stem, name, folder and name, and whole path that tells the files apart."""
    from nerscore.comparison.comparison import distinct_names

    files = [Path(path) if Path(path).name.strip(".") else Path(path).resolve() for path in paths]
    stems = [file.name if file.is_dir() else Path(file.name.removesuffix(".gz")).stem for file in files]
    choices = [stems, [file.name for file in files], ["/".join(file.parts[-2:]) for file in files], paths]
    return distinct_names(next(names for names in choices if len(set(names)) == len(set(paths))))


def _print(comparison: "Comparison", sections: list[str], style: str) -> None:
    from nerscore.comparison.sections import chapters

    for exhibit in (each for shown in chapters(comparison, sections).values() for each in shown):
        if exhibit.table or not exhibit.figure:
            # CSV has no headings of its own, so the title gets a row.
            title = [Table("", [exhibit.title], [])] if style == "csv" else []
            show(title, style)
            show([exhibit.table] if exhibit.table else [], style, [visible(exhibit.caption)])
            print()
    show([], style, comparison.sources)


def _write(path: str, content: bytes) -> None:
    if path == "-":
        sys.stdout.buffer.write(content)
        return
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise ArgumentError(None, f"cannot write {path}: {error.strerror}") from None


def _whole(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)

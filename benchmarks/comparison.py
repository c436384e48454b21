"""Times the comparison of systems beside seqeval, and prints the tables of docs/benchmarks/comparison.md.

Run `python -m benchmarks.comparison`, with the `benchmarks` extra and the corpora in NERBOARD_CORPORA.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from seqeval.metrics import f1_score

import nerscore
from benchmarks.comparison_systems import GOLD, REAL_RUNS, blended_runs, with_33_classes
from benchmarks.scorer_peers import tag_lists
from benchmarks.timing import best_seconds, hardware, output_of
from nerscore.findings import finders
from nerscore.findings.inputs import ComparisonInput
from nerscore.tables import Cell, Table, render

SEQEVAL = "seqeval scores one run 5 times, from lists of tags in memory"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    print(f"Measured on {hardware()}; numpy {version('numpy')}, seqeval {version('seqeval')}.")
    gold = nerscore.read_gold(GOLD)
    runs = blended_runs(gold, 200)
    for table in (
        _statistics(gold, runs, rounds),
        _averages(gold, runs[:50], rounds),
        _commands(runs, max(rounds // 2, 1)),
    ):
        print(f"\n## {table.title}\n\n{render(table, 'markdown')}", end="", flush=True)


def _statistics(gold: nerscore.Corpus, runs: list[nerscore.Corpus], rounds: int) -> Table:
    def inputs(systems: int) -> ComparisonInput:
        """A new one each time, so that scoring the runs is part of the time."""
        return ComparisonInput(gold, runs[:systems], "strict", range(systems))

    def intervals_and_tests(systems: int, trials: int | None) -> None:
        _intervals_and_tests(inputs(systems), trials)

    strict = gold.scheme.metric("strict")
    strict_only = _under(replace(gold.scheme, metrics=(strict,)), gold, runs[:50])

    expected, predicted = tag_lists(str(GOLD)), tag_lists(str(REAL_RUNS[0]))
    work: dict[str, Callable[[], object]] = {
        # As long as the work that it is compared with, so that a busy machine slows both alike.
        SEQEVAL: lambda: [f1_score(expected, predicted) for _ in range(5)],
        "50 systems: strict intervals, and 1,225 pairs at 10,000 trials": partial(
            _intervals_and_tests, strict_only, 10_000
        ),
        "50 systems: the same with intervals for all five metrics": partial(intervals_and_tests, 50, 10_000),
        "50 systems: all intervals, and the default 49,000 trials": partial(intervals_and_tests, 50, None),
        "200 systems: all intervals, and 19,900 pairs at 10,000 trials": partial(
            intervals_and_tests, 200, 10_000
        ),
        "200 systems: all intervals, and the default 50,000 trials": partial(intervals_and_tests, 200, None),
        "100 systems: overlap matrix": partial(nerscore.overlap, [*runs[:100], gold]),
        "100 systems: overlap matrix and dendrogram": lambda: finders.find_overlap(inputs(100)),
        "50 systems: errors by kind, length and class": lambda: finders.find_errors(inputs(50)),
        "50 systems: vote, oracle and level combinations": lambda: finders.find_combinations(inputs(50)),
    }
    seconds = best_seconds(work, rounds)
    rows = [(name, round(1000 * best), 5 * best / seconds[SEQEVAL]) for name, best in seconds.items()]
    return Table("In one process", ("Work", "Time (ms)", "seqeval scorings"), rows)


def _averages(gold: nerscore.Corpus, runs: list[nerscore.Corpus], rounds: int) -> Table:
    gold, *runs = map(with_33_classes, [gold, *runs])
    work = {}
    for trials in (10_000, 49_000):
        for average in ("micro", "classes"):
            metrics = {"f1": {"match": "exact", "average": average}}
            scheme = nerscore.scheme_from_values({"entities": "flat", "metrics": metrics})
            work[f"{average} {trials}"] = partial(_intervals_and_tests, _under(scheme, gold, runs), trials)
    seconds = best_seconds(work, rounds)
    rows = []
    for trials in (10_000, 49_000):
        micro, macro = seconds[f"micro {trials}"], seconds[f"classes {trials}"]
        rows.append((trials, round(1000 * micro), round(1000 * macro), macro / micro))
    columns = ("Trials", "Micro (ms)", "Macro (ms)", "Macro / micro")
    return Table("Intervals and tests for 50 systems and 33 classes", columns, rows)


def _under(scheme: nerscore.Scheme, gold: nerscore.Corpus, runs: list[nerscore.Corpus]) -> ComparisonInput:
    gold, *runs = (replace(each, scheme=scheme) for each in (gold, *runs))
    return ComparisonInput(gold, runs, scheme.ranking_metric)


def _intervals_and_tests(inputs: ComparisonInput, trials: int | None) -> None:
    finders.find_intervals(inputs)
    finders.find_significance(inputs, trials=trials)


def _commands(runs: list[nerscore.Corpus], rounds: int) -> Table:
    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"system-{number}.tsv" for number in range(60)]
        for path, run in zip(paths, runs, strict=False):
            path.write_bytes(nerscore.write(run))
        outputs = {"--json": [], "--html": [folder / "report.html"], "--kit": [folder / "kit.zip"]}
        rows: list[list[Cell]] = []
        for systems in (2, 12, 60):
            command = [Path(sys.executable).parent / "nerscore", "compare", GOLD, *paths[:systems]]
            calls = {
                option: partial(output_of, [*command, option, *file], folder / "bytecode")
                for option, file in outputs.items()
            }
            calls["--kit"]()  # compiles the bytecode
            rows.append([systems, *best_seconds(calls, rounds).values()])
    return Table("The whole command, in seconds", ("Systems", *outputs), rows)


if __name__ == "__main__":
    main()

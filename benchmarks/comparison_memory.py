"""Prints the peak memory of analysing many runs on a large gold, for docs/benchmarks/comparison.md.

Run `python -m benchmarks.comparison_memory`, with the corpora in NERBOARD_CORPORA.
"""

import argparse
import resource
import time

import nerscore
from benchmarks.comparison_systems import GOLD, REAL_RUNS, blend
from nerscore.tables import Table, render


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=10, help="of the GermEval test set, as one gold")
    parser.add_argument("--systems", type=int, default=200)
    options = parser.parse_args()
    gold = nerscore.read_gold(nerscore.write(nerscore.read_gold(GOLD)) * options.copies)
    sources = [gold]
    for path in REAL_RUNS:
        copies = nerscore.write(nerscore.read_run(path, nerscore.read_gold(GOLD))) * options.copies
        sources.append(nerscore.on_text_of(gold, nerscore.read_run(copies, gold)))
    runs = [nerscore.on_text_of(gold, run) for run in blend(sources, options.systems)]
    inputs = nerscore.ComparisonInput(gold, runs, "strict", range(len(runs)))
    rows: list[tuple[str, float | None, int]] = [("The gold and the runs", None, _peak_megabytes())]
    for name, find in nerscore.FINDINGS.items():
        start = time.process_time()
        find(inputs)
        rows.append((f"Then {name}", time.process_time() - start, _peak_megabytes()))
    print(f"{len(runs)} systems, {gold.token_count:,} tokens, {gold.sentence_count:,} sentences\n")
    print(render(Table("", ("Work", "CPU time (s)", "Peak so far (MB)"), rows, 1), "markdown"), end="")


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


if __name__ == "__main__":
    main()

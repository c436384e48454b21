"""Times how long the largest hostile runs keep the scorer busy, beside a normal run on the same gold.

Run `python -m benchmarks.scorer_refusals`, with the corpora in NERBOARD_CORPORA.
"""

import gzip
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import nerscore
from benchmarks.timing import CORPORA, hardware
from nerscore.files.format_table import TABLE
from nerscore.limits import MARKS, MOST_BYTES, run_budget
from nerscore.tables import Cell, Table, render

GOLD = CORPORA / "cnec2.0/named_ent_etest.txt"
RUN = CORPORA / "cnec2.0/runs/nametag.txt"
# What a file of each format starts with, and the piece that it then repeats.
FLOODS = {
    "brackets": (b"", b"<gu a>\n"),
    "cnec-xml": (b"<doc>\n", b'<ne type="gu">a</ne>\n'),
    "nametag-xml": (b"", b'<sentence><ne type="gu"><token>a</token></ne></sentence>\n'),
    "nametag-conll": (b"", b"a\tB-gu\n"),
    "nametag-vertical": (b"", b"1\tgu\ta\n"),
    "jsonl": (b"", b'{"tokens":["a"],"ner_tags":["B-gu"]}\n'),
}


def main() -> None:
    gold = nerscore.read_gold(GOLD)
    run, budget = nerscore.read_run(RUN, gold), run_budget(gold.token_count, 0)
    rows: list[tuple[Cell, ...]] = []
    for format, (start, piece) in FLOODS.items():
        marks = len(piece) - len(piece.translate(None, MARKS))
        just_fitting = (
            min(budget.bytes // len(piece), (budget.marks or 0) // TABLE[format].cost // marks) - 10
        )
        normal = _cpu_seconds(partial(_score, gold, nerscore.write(run, format)))
        for size, pieces in (("200 MB", MOST_BYTES // len(piece) - 10), ("At the limit", just_fitting)):
            work = partial(_score, gold, gzip.compress(start + piece * pieces, 1))
            seconds = _cpu_seconds(work)
            rows.append(
                (format, size, round(1000 * normal), round(1000 * seconds), seconds / normal, _peak_mb(work))
            )
    columns = ("Format", "Flood", "Normal run (ms)", "Flood (ms)", "Ratio", "Peak (MB)")
    print(f"Measured on {hardware()}.\n\n{render(Table('', columns, rows, decimals=1), 'markdown')}")


def _score(gold: nerscore.Corpus, run: bytes) -> None:
    with suppress(nerscore.Refusal):
        nerscore.score(gold, run).to_json()


def _cpu_seconds(work: Callable[[], None]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once(), once())


def _peak_mb(work: Callable[[], None]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6)


if __name__ == "__main__":
    main()

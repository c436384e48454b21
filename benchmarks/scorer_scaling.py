"""Time and memory for each format, at the size of a real test set and at ten times that.

As a script it prints the bytes of memory that scoring takes: scorer_scaling.py GOLD RUN SCHEME.
"""

import sys
from functools import partial
from pathlib import Path

import nerscore
from benchmarks.timing import CORPORA, best_seconds, output_of
from nerscore.tables import Cell, Table

COLUMNS = ("Format", "Input at 10× (MB)", "1× (ms)", "10× (ms)", "Time ratio", "Peak memory ÷ input")

_GERMEVAL = ("germeval2014/NER-de-test.tsv", "germeval2014/runs/microner.tsv", None)
_SPANISH = ("conll2002/esp.testb", "conll2002/runs/esp-crfpp.latin1.txt", "latin-1")
_CNEC = ("cnec2.0/named_ent_etest.txt", "cnec2.0/runs/nametag.txt", None)
# The data, the gold's format, the run's format, and any change to both files' bytes.
_CASES = {
    "GermEval TSV": (_GERMEVAL, "germeval", "germeval", None),
    "GermEval TSV, CRLF": (_GERMEVAL, "germeval", "germeval", (b"\n", b"\r\n")),
    "CoNLL columns, spaces": (_SPANISH, "conll", "conll", (b"\t", b" ")),
    "Tags only": (_SPANISH, "conll", "tags", None),
    "Tags only, gold too": (_SPANISH, "tags", "tags", None),
    "CNEC brackets": (_CNEC, "brackets", "brackets", None),
    "CNEC XML": (_CNEC, "cnec-xml", "cnec-xml", None),
    "NameTag CoNLL": (_CNEC, "nametag-conll", "nametag-conll", None),
    "NameTag vertical": (_CNEC, "brackets", "nametag-vertical", None),
    "NameTag XML": (_CNEC, "nametag-xml", "nametag-xml", None),
    "JSON Lines": (_GERMEVAL, "jsonl", "jsonl", None),
}


def scaling_table(folder: Path, rounds: int) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for title, ((gold_path, run_path, encoding), gold_format, run_format, change) in _CASES.items():
        gold = nerscore.read_gold(CORPORA / gold_path)
        run = nerscore.read_run(CORPORA / run_path, gold, encoding=encoding)
        paths = {size: (folder / f"gold-{size}", folder / f"run-{size}") for size in (1, 10)}
        for size, pair in paths.items():
            for path, corpus, format in zip(pair, (gold, run), (gold_format, run_format), strict=True):
                data = nerscore.write(repeated(corpus, size), format)
                path.write_bytes(data.replace(*change) if change else data)
        rows.append(scaling_row(title, paths, gold.scheme.name, rounds))
    return Table("Every format", COLUMNS, rows, decimals=1)


def scaling_row(
    title: str, paths: dict[int, tuple[Path, Path]], scheme: str, rounds: int
) -> tuple[Cell, ...]:
    """The figures of COLUMNS, for a gold and a run at the sizes 1 and 10."""
    seconds = best_seconds(
        {str(size): partial(_score, *pair, scheme) for size, pair in paths.items()}, rounds
    )
    command: list[str | Path] = [sys.executable, "-m", "benchmarks.scorer_scaling", *paths[10], scheme]
    memory = int(output_of(command, paths[10][0].parent / "bytecode"))
    size = sum(
        file.stat().st_size for path in paths[10] for file in [path, *path.glob("*")] if file.is_file()
    )
    small, large = 1000 * seconds["1"], 1000 * seconds["10"]
    return title, size / 1e6, small, large, large / small, memory / size


def repeated(corpus: nerscore.Corpus, times: int) -> nerscore.Corpus:
    text = nerscore.Corpus.from_sentences(corpus.sentences() * times, corpus.scheme)
    shifts = [copy * corpus.token_count for copy in range(times)]
    return text.with_spans(
        (s + shift, e + shift, name, level) for shift in shifts for s, e, name, level in corpus.written
    )


def _score(gold: str | Path, run: str | Path, scheme: str) -> None:
    nerscore.score(gold, run, scheme=scheme).to_json()


def _memory(field: str) -> int:
    """From /proc, because getrusage carries the parent's peak over into a child."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * int(next(line for line in lines if line.startswith(field)).split()[1])


if __name__ == "__main__":
    nerscore.score([["O"]], [["O"]])
    before = _memory("VmRSS")
    _score(*sys.argv[1:])
    print(_memory("VmHWM") - before)

"""The scorer on raw text, HIPE, CSV and CoNLL-U: beside a plain script, and at ten times the input.

Usage: python -m benchmarks.scorer_offsets [ROUNDS]
"""

import csv
import io
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import nerscore
from benchmarks.scorer_scaling import COLUMNS, repeated, scaling_row
from benchmarks.timing import CORPORA, best_seconds, hardware
from nerscore.tables import Cell, Table, render

_SPLITS = ("train", "dev", "test")
Writer = Callable[[nerscore.Corpus, Path], None]


def meddocan_table(folder: Path, rounds: int) -> Table:
    gold, run = folder / "gold", folder / "run"
    for path in (gold, run):
        path.mkdir()
    chance = random.Random(1)
    for split in _SPLITS:
        for name, data in nerscore.read_members(CORPORA / "meddocan" / f"{split}.zip").items():
            (gold / Path(name).name).write_bytes(data)
            if name.endswith(".ann"):
                kept = [line for line in data.splitlines(keepends=True) if chance.random() < 0.9]
                (run / Path(name).name).write_bytes(b"".join(kept))
    scheme = nerscore.find_scheme(CORPORA / "meddocan" / "scheme.toml")

    def ours() -> tuple[float, ...]:
        return tuple(score.tp for score in nerscore.score(gold, run, scheme=scheme).metrics.values())

    if ours() != _plain_script(gold, run):
        raise SystemExit("The scorer and the plain script count differently.")
    seconds = best_seconds({"Plain script": partial(_plain_script, gold, run), "nerscore": ours}, rounds)
    rows: list[tuple[Cell, ...]] = [
        (name, 1000 * time, time / seconds["Plain script"]) for name, time in seconds.items()
    ]
    return Table("MEDDOCAN's 1,000 brat documents", ("Scorer", "Time (ms)", "Ratio"), rows, decimals=1)


def formats_table(folder: Path, rounds: int) -> Table:
    raw = nerscore.read_gold(CORPORA / "meddocan" / "test.zip")
    hipe = nerscore.read_gold(CORPORA / "hipe2022/hipe2020-de/test.tsv.gz", column="NE-COARSE-LIT")
    flat = nerscore.read_gold(CORPORA / "conll2002" / "esp.testb", scheme="conll")
    brat, conll = _saving("brat"), _saving("conll")
    cases: dict[str, tuple[nerscore.Corpus, Writer, Writer]] = {
        "brat, folders": (raw, brat, brat),
        "JSON Lines with text": (raw, _saving("jsonl"), _saving("jsonl")),
        "Label Studio": (raw, _saving("label-studio"), _saving("label-studio")),
        "CoNLL run on a brat gold": (raw, brat, conll),
        "HIPE TSV": (hipe, _saving("hipe"), _saving("hipe")),
        "CSV": (flat, _save_csv, _save_csv),
        "CoNLL-U": (flat, _save_conllu, _save_conllu),
    }
    rows = []
    for case, (title, (corpus, *writers)) in enumerate(cases.items()):
        paths = {size: (folder / f"gold-{case}-{size}", folder / f"run-{case}-{size}") for size in (1, 10)}
        for size, pair in paths.items():
            larger = _repeated_documents(corpus, size) if corpus.text.is_raw else repeated(corpus, size)
            for path, save in zip(pair, writers, strict=True):
                save(larger, path)
        rows.append(scaling_row(title, paths, corpus.scheme.name, rounds))
    return Table("More formats", COLUMNS, rows, decimals=1)


def _plain_script(gold: Path, run: Path) -> tuple[float, ...]:
    """The true positives with and without classes, from the same files and with no check at all."""

    def entities(path: Path) -> set[tuple[str, int, int]]:
        found = set()
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("T"):
                label, start, end = line.split("\t")[1].split(" ")
                found.add((label, int(start), int(end)))
        return found

    with_class = without = 0
    for path in sorted(gold.glob("*.ann")):
        path.with_suffix(".txt").read_text(encoding="utf-8")
        expected, predicted = entities(path), entities(run / path.name)
        with_class += len(expected & predicted)
        without += len({each[1:] for each in expected} & {each[1:] for each in predicted})
    return with_class, without


def _repeated_documents(corpus: nerscore.Corpus, times: int) -> nerscore.Corpus:
    documents = corpus.text.documents().items()
    copies = {f"{copy}-{name}": text for copy in range(times) for name, text in documents}
    shifts = [copy * corpus.text.size for copy in range(times)]
    return nerscore.Corpus.from_documents(copies, corpus.scheme).with_spans(
        (start + shift, end + shift, name, level)
        for shift in shifts
        for start, end, name, level in corpus.spans
    )


def _saving(format: str) -> Writer:
    return partial(nerscore.save, format=format)


def _sentences(corpus: nerscore.Corpus) -> list[list[list[str]]]:
    """Each token and its tag."""
    bare = replace(corpus, text=replace(corpus.text, columns=()))
    blocks = nerscore.write(bare, "conll").decode().strip().split("\n\n")
    return [[row.split("\t") for row in block.split("\n")] for block in blocks]


def _save_csv(corpus: nerscore.Corpus, path: Path) -> None:
    file = io.StringIO()
    rows = [(number, *row) for number, sentence in enumerate(_sentences(corpus), 1) for row in sentence]
    csv.writer(file).writerows([("sentence_id", "token", "tag"), *rows])
    path.write_bytes(file.getvalue().encode())


def _save_conllu(corpus: nerscore.Corpus, path: Path) -> None:
    lines = []
    for number, sentence in enumerate(_sentences(corpus), 1):
        lines.append(f"# sent_id = {number}")
        for index, (token, tag) in enumerate(sentence, 1):
            lines.append(f"{index}\t{token}\t_\tX\t_\t_\t0\tdep\t_\tNER={tag}")
        lines.append("")
    path.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    print(hardware(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        for measure in (meddocan_table, formats_table):
            table = measure(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 5)
            print(f"### {table.title}\n\n{render(table, 'markdown')}", flush=True)

"""Times nerscore beside its peers, and prints the tables of docs/benchmarks/scorer.md.

Run `python -m benchmarks.scorer`, with the `benchmarks` extra installed and the corpora in NERBOARD_CORPORA.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import nerscore
from benchmarks import scorer_peers
from benchmarks.scorer_peers import PEERS, tag_lists
from benchmarks.scorer_scaling import scaling_table
from benchmarks.timing import CORPORA, best_seconds, hardware, output_of
from nerscore.tables import Cell, Table, render

GOLD = CORPORA / "germeval2014/NER-de-test.tsv"
RUN = CORPORA / "germeval2014/runs/microner.tsv"
BIN = Path(sys.executable).parent

SEMEVAL = {"strict": "exact", "exact": "span", "type": "type", "partial": "partial"}

# Each returns its F1.
Contenders = dict[str, Callable[[], float]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", choices=["process", "command", "lists", "tasks", "formats"])
    options = parser.parse_args()
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", *PEERS))
    print(f"Measured on {hardware()}; {packages}.")
    with TemporaryDirectory() as folder:
        for table in _tables(Path(folder), options.rounds, options.only):
            print(f"\n## {table.title}\n\n{render(table, 'markdown')}", end="", flush=True)


def _tables(folder: Path, rounds: int, only: str | None) -> Iterator[Table]:
    files = {size: _files(folder, size) for size in (1, 10)}
    if only in (None, "process"):
        yield _race("In one process", {size: _in_process(*paths) for size, paths in files.items()}, rounds)
    if only in (None, "command"):
        yield _race(
            "Whole command", {size: _commands(folder, *paths) for size, paths in files.items()}, rounds
        )
    if only in (None, "lists"):
        yield _race(
            "Lists of tags in memory", {size: _lists(*paths[:2]) for size, paths in files.items()}, rounds
        )
    if only in (None, "tasks"):
        yield _race("The four SemEval metrics, whole command", {5: _semeval(folder)}, rounds)
        yield _hipe(folder, rounds)
    if only in (None, "formats"):
        yield scaling_table(folder, rounds)


def _race(title: str, by_size: dict[int, Contenders], rounds: int) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for size, contenders in by_size.items():
        # The first call also warms caches, and shows that all compute the same thing.
        figures = {name: contender() for name, contender in contenders.items()}
        seconds = best_seconds(contenders, rounds if size == 1 else max(rounds // 3, 1))
        rows += [
            (f"{size}×", name, figures[name], round(1000 * best), best / seconds["nerscore"])
            for name, best in seconds.items()
        ]
    return Table(title, ("Size", "Scorer", "F1", "Time (ms)", "Times nerscore's"), rows)


def _files(folder: Path, size: int) -> tuple[str, str, str, str]:
    """The gold and the run, and both again with each level as a sentence of its own, for SeqScore."""
    paths = [folder / f"{name}-{size}.tsv" for name in ("gold", "run", "flat-gold", "flat-run")]
    sentences = nerscore.read_text(GOLD).sentences()
    for source, path, flat in zip((GOLD, RUN), paths[:2], paths[2:], strict=True):
        path.write_bytes((source.read_bytes().strip() + b"\n\n") * size)
        blocks = [
            "".join(f"{token}\t{tag}\n" for token, tag in zip(sentences[index // 2], tags, strict=True))
            + "\n"
            for index, tags in enumerate(tag_lists(str(source)))
        ]
        flat.write_text("".join(blocks) * size, encoding="utf-8")
    return str(paths[0]), str(paths[1]), str(paths[2]), str(paths[3])


def _in_process(gold: str, run: str, flat_gold: str, flat_run: str) -> Contenders:
    contenders: Contenders = {
        "nerscore": lambda: nerscore.score(gold, run).to_json()["metrics"]["strict"]["f1"]
    }
    contenders |= {name: partial(peer, gold, run) for name, peer in PEERS.items()}
    return contenders | {"SeqScore": partial(PEERS["SeqScore"], flat_gold, flat_run)}


def _commands(folder: Path, gold: str, run: str, flat_gold: str, flat_run: str) -> Contenders:
    output = partial(output_of, bytecode=folder / "bytecode")

    def ours() -> float:
        return float(
            json.loads(output([BIN / "nerscore", "score", gold, run, "--json"]))["metrics"]["strict"]["f1"]
        )

    def script(peer: str) -> float:
        return float(output([sys.executable, scorer_peers.__file__, peer, gold, run]))

    def seqscore() -> float:
        options = ["--labels", "BIO", "--repair-method", "conlleval", "--score-format", "delim", "--quiet"]
        table = output([BIN / "seqscore", "score", *options, "--reference", flat_gold, flat_run])
        return float(next(line for line in table.splitlines() if line.startswith("ALL")).split("\t")[3])

    return {"nerscore": ours} | {name: partial(script, name) for name in PEERS} | {"SeqScore": seqscore}


def _semeval(folder: Path) -> Contenders:
    gold, run, _, _ = _files(folder, 5)
    metrics = {name: {"match": match} for name, match in SEMEVAL.items()}
    scheme = folder / "semeval.toml"
    scheme.write_bytes(
        nerscore.write_scheme(nerscore.scheme_from_values({"entities": "two-level", "metrics": metrics}))
    )
    output = partial(output_of, bytecode=folder / "bytecode")
    command: list[str | Path] = [BIN / "nerscore", "score", gold, run, "--scheme", scheme, "--json"]
    return {
        "nerscore": lambda: json.loads(output(command))["metrics"]["strict"]["f1"],
        "nervaluate": lambda: float(output([sys.executable, scorer_peers.__file__, "nervaluate", gold, run])),
    }


def _hipe(folder: Path, rounds: int) -> Table:
    runs = {
        gold: sorted(gold.parent.glob("runs/*")) for gold in sorted(CORPORA.glob("hipe2022/*/test.tsv.gz"))
    }

    def score_all() -> None:
        scheme = nerscore.read_scheme(CORPORA / "hipe2022/scheme.toml")
        for path, its_runs in runs.items():
            gold = nerscore.read_gold(path, scheme=scheme)
            for run in its_runs:
                nerscore.score(gold, run).to_json()

    script: list[str | Path] = [sys.executable, scorer_peers.__file__, "seqeval", GOLD, RUN]
    contenders: dict[str, Callable[[], object]] = {
        f"nerscore, {sum(map(len, runs.values()))} HIPE-2022 runs in one process": score_all,
        "A seqeval script, one GermEval run": lambda: output_of(script, folder / "bytecode"),
    }
    seconds = best_seconds(contenders, max(rounds // 3, 2))
    *_, one_script = seconds.values()
    rows = [(name, round(1000 * best), best / one_script) for name, best in seconds.items()]
    return Table("A whole shared task", ("Work", "Time (ms)", "seqeval scripts"), rows)


def _lists(gold: str, run: str) -> Contenders:
    from seqeval.metrics import f1_score

    expected, found = tag_lists(gold)[::2], tag_lists(run)[::2]
    return {
        "nerscore": lambda: nerscore.score(expected, found).to_json()["metrics"]["conll"]["f1"],
        "seqeval": lambda: 100 * f1_score(expected, found),
    }


if __name__ == "__main__":
    main()

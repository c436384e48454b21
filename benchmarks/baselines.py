"""Runs the baselines through their command, and prints the tables of docs/benchmarks/baselines.md.

Run `python -m benchmarks.baselines` on Linux, with the `encoder` extra and the corpora in NERBOARD_CORPORA.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nerscore
from benchmarks.timing import CORPORA, hardware
from nerbaselines import RECIPES
from nerscore.tables import Table, render


class Data(NamedTuple):
    title: str
    # The three parts' names fill the pattern.
    pattern: str
    parts: tuple[str, str, str]
    # Only `paper` is told the language; the others recognise it.
    paper_language: str

    def paths(self) -> list[Path]:
        return [CORPORA / self.pattern.format(part) for part in self.parts]


DATA = {
    "germeval": Data("GermEval, strict", "germeval2014/NER-de-{}.tsv", ("train", "dev", "test"), "de"),
    "cnec1": Data("CNEC 1.1 flat, conll", "cnec1.1-conll/{}.conll", ("train", "dtest", "etest"), "cs"),
    "cnec2": Data("CNEC 2.0, structured", "cnec2.0/named_ent_{}.txt", ("train", "dtest", "etest"), "cs"),
    "spanish": Data("Spanish, conll", "conll2002/esp.{}", ("train", "testa", "testb"), "none"),
    "dutch": Data("Dutch, conll", "conll2002/ned.{}", ("train", "testa", "testb"), "none"),
}
ORDER = ("paper", "fast", "encoder")
FURTHER_METRICS = {
    "germeval": ("loose", "outer", "inner"),
    "cnec1": ("lenient", "word"),
    "cnec2": ("conll", "conll-inner", "lenient", "word"),
}

Result = dict[str, Any]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", choices=DATA, default=list(DATA))
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=ORDER)
    parser.add_argument(
        "--keep", type=Path, help="a folder for models and results; cells in it are not rerun"
    )
    options = parser.parse_args()
    results = {}
    with TemporaryDirectory() as scratch:
        for name in options.data:
            for recipe in options.recipes:
                folder = (options.keep or Path(scratch)) / f"{name}-{recipe}"
                folder.mkdir(parents=True, exist_ok=True)
                kept = folder / "result.json"
                if not kept.exists():
                    kept.write_text(json.dumps(_measure(DATA[name], recipe, folder)))
                results[name, recipe] = json.loads(kept.read_text())
    packages = ", ".join(f"{name} {version(name)}" for name in ("python-crfsuite", "simplemma"))
    print(f"Measured on {hardware()}; {packages}.")
    for table in _tables(results, options.data, options.recipes):
        print(f"\n## {table.title}\n\n{render(table, 'markdown')}", end="")


def _measure(data: Data, recipe: str, folder: Path) -> Result:
    train, dev, test = data.paths()
    model, text, run = folder / "model", folder / "text", folder / "run"
    language = ["--language", data.paper_language] if recipe == "paper" else []
    training = _cost("train", train, "--dev", dev, "--model", model, "--recipe", recipe, *language)
    gold = nerscore.read_gold(test)
    text.write_bytes(nerscore.write_text(gold, range(len(gold.columns))))
    tagging = _cost("tag", text, "--model", model, "--output", run)
    scores = {name: score.f1 for name, score in nerscore.score(gold, run).metrics.items()}
    return {
        "f1": scores[gold.scheme.ranking_metric],
        "scores": scores,
        "training": training._asdict(),
        "tagging": tagging._asdict(),
        "megabytes": model.stat().st_size / 1e6,
    }


def _cost(*arguments: str | Path) -> Cost:
    """Runs the command. Time and memory include the CRFsuite process that it starts."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "nerbaselines", *arguments], stdout=sys.stderr)
    family = ["ps", "-o", "rss=", "-p", str(process.pid), "--ppid", str(process.pid)]
    kilobytes = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        sizes = subprocess.run(family, capture_output=True, check=False).stdout.split()
        kilobytes = max(kilobytes, sum(map(int, sizes)))
        time.sleep(0.5)
    _, process.returncode, usage = ended
    if process.returncode:
        sys.exit(f"nerbaselines {arguments[0]} failed")
    gigabytes = max(kilobytes, usage.ru_maxrss) * 1024 / 1e9
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, gigabytes)


def _tables(
    results: dict[tuple[str, str], Result], names: Sequence[str], recipes: Sequence[str]
) -> Iterator[Table]:
    yield Table(
        "Test-set F1",
        ["Data and metric", *recipes],
        [[DATA[name].title, *(results[name, recipe]["f1"] for recipe in recipes)] for name in names],
    )
    yield Table(
        "Further metrics",
        ["Data", "Metric", *recipes],
        [
            [name, metric, *(results[name, recipe]["scores"][metric] for recipe in recipes)]
            for name in names
            for metric in FURTHER_METRICS.get(name, ())
        ],
    )
    yield Table(
        "Cost",
        ["Data", "Recipe", "Train, CPU s", "Train, wall s", "Peak GB", "Tag, CPU s", "Model MB"],
        [
            [
                *cell,
                *(result["training"][part] for part in ("cpu_seconds", "seconds", "gigabytes")),
                result["tagging"]["cpu_seconds"],
                result["megabytes"],
            ]
            for cell, result in results.items()
        ],
        decimals=1,
    )
    if {"paper", "fast"} <= set(recipes):
        ratios = [
            [
                name,
                *(
                    results[name, "paper"]["training"][clock] / results[name, "fast"]["training"][clock]
                    for clock in ("cpu_seconds", "seconds")
                ),
            ]
            for name in names
        ]
        yield Table("Training time of paper over fast", ["Data", "CPU", "Wall"], ratios, decimals=1)


if __name__ == "__main__":
    main()

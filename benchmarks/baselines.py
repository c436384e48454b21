"""Runs the baselines through their command, and prints the tables of docs/benchmarks/baselines.md.

Run `python -m benchmarks.baselines` on Linux, with the `encoder` extra and the corpora in NERBOARD_CORPORA.
After an interruption, the same command goes on where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import nerbaselines
import nerscore
from benchmarks.timing import CORPORA, ROOT, hardware
from nerbaselines import RECIPES
from nerbaselines.files import replacing
from nerbaselines.recipes import DEFAULT_ENCODER
from nerscore.tables import Table, render


class Data(NamedTuple):
    title: str
    # The three parts' names fill the pattern.
    pattern: str
    parts: tuple[str, str, str] = ("train", "dev", "test")
    # Only `paper` is told the language; the others recognise it.
    paper_language: str = "none"
    scheme: str | None = None
    # The metric to tune and report, if not the one that ranks.
    metric: str | None = None

    def paths(self) -> list[Path]:
        return [CORPORA / self.pattern.format(part) for part in self.parts]

    def own_scheme(self) -> nerscore.Scheme | None:
        if self.scheme is None:
            return None
        scheme = nerscore.read_scheme(CORPORA / self.scheme)
        return replace(scheme, ranking_metric=self.metric or scheme.ranking_metric)

    def read(self, path: Path) -> nerscore.Corpus:
        return nerscore.read_gold(path, scheme=self.own_scheme())


CZECH_PARTS, CONLL_PARTS = ("train", "dtest", "etest"), ("train", "testa", "testb")
HIPE = ("ajmc-de", "ajmc-en", "ajmc-fr", "newseye-fi", "newseye-sv", "hipe2020-de", "topres19th-en")
DATA = {
    "germeval": Data("GermEval, strict", "germeval2014/NER-de-{}.tsv", paper_language="de"),
    "cnec1": Data("CNEC 1.1 flat, conll", "cnec1.1-conll/{}.conll", CZECH_PARTS, "cs"),
    "cnec2": Data("CNEC 2.0, structured", "cnec2.0/named_ent_{}.txt", CZECH_PARTS, "cs"),
    "spanish": Data("Spanish, conll", "conll2002/esp.{}", CONLL_PARTS),
    "dutch": Data("Dutch, conll", "conll2002/ned.{}", CONLL_PARTS),
    "meddocan": Data("MEDDOCAN, ner", "meddocan/{}.zip", scheme="meddocan/scheme.toml"),
    "wnut17": Data("WNUT-17, entity", "wnut17/{}.conll", scheme="wnut17/scheme.toml"),
    **{
        name: Data(
            f"HIPE {name}, strict",
            f"hipe2022/{name}/{{}}.tsv.gz",
            scheme="hipe2022/scheme.toml",
            metric="strict",
        )
        for name in HIPE
    },
}
ORDER = ("paper", "fast", "encoder")
# The runs of HIPE's organizers, with XLM-R, have this in their names.
HIPE_BASELINE = "neurbsl"
FURTHER_METRICS = {
    "germeval": ("loose", "outer", "inner"),
    "cnec1": ("lenient", "word"),
    "cnec2": ("conll", "conll-inner", "lenient", "word"),
    "meddocan": ("spans",),
    "wnut17": ("surface",),
    **dict.fromkeys(HIPE, ("fuzzy",)),
}

Result = dict[str, Any]
Results = dict[tuple[str, str], Result]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float


def main() -> None:
    options = _parser().parse_args()
    names = [each for name in options.data for each in (HIPE if name == "hipe" else [name])]
    if options.join and not set(names) <= set(HIPE):
        _parser().error("--join takes only HIPE's sets")
    results = {
        (name, recipe): _cell(name, names if options.join else [name], _settings(recipe, options), options)
        for name in names
        for recipe in options.recipes
    }
    packages = ", ".join(f"{name} {version(name)}" for name in ("python-crfsuite", "simplemma", "icu4py"))
    print(f"Measured on {hardware()}; {packages}. Encoder, if any: {options.encoder}.")
    rows = [[name, *(results[name, recipe]["dev"] for recipe in options.recipes)] for name in names]
    tables = [Table("Development F1", ["Data", *options.recipes], rows)]
    if not options.dev_only:
        tables += _tables(results, names, options.recipes)
    for table in tables:
        if table.rows:
            print(f"\n## {table.title}\n\n{render(table, 'markdown')}", end="")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", choices=[*DATA, "hipe"], default=list(DATA))
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=ORDER)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="for the recipes that use one")
    parser.add_argument("--epochs", help="for finetune")
    parser.add_argument("--join", action="store_true", help="train one model on all the sets together")
    parser.add_argument(
        "--dev-only", action="store_true", help="leave the test data unread, to compare settings"
    )
    parser.add_argument(
        "--keep",
        type=Path,
        default=ROOT / "build" / "baselines",
        help="the folder for models and results; what is in it is not done again (default: build/baselines)",
    )
    return parser


def _settings(recipe: str, options: argparse.Namespace) -> dict[str, str]:
    """The options of `nerbaselines train` that tell one cell from another."""
    settings = {"--recipe": recipe}
    if RECIPES[recipe].uses_encoder:
        settings["--encoder"] = options.encoder
    if recipe == "finetune" and options.epochs:
        settings["--epochs"] = options.epochs
    return settings


def _kept(path: Path, measure: Callable[..., Result], *arguments: object) -> Result:
    if not path.exists():
        result = measure(*arguments)
        with replacing(path) as file:
            file.write(json.dumps(result).encode())
    return dict(json.loads(path.read_text()))


def _cell(name: str, trained_on: list[str], settings: dict[str, str], options: argparse.Namespace) -> Result:
    """A model's figures on one set. Sets that are trained on together share the model's folder."""
    data = DATA[name]
    folder = options.keep / "-".join([*trained_on, *settings.values()]).replace("/", "-")
    folder.mkdir(parents=True, exist_ok=True)
    result = _kept(folder / "training.json", _train, [DATA[each] for each in trained_on], folder, settings)
    _, dev, test = data.paths()
    if len(trained_on) > 1:
        result["dev"] = _kept(folder / f"{name}-dev.json", _tag, data, dev, folder)["f1"]
    if not options.dev_only:
        result |= _kept(folder / f"{name}-test.json", _tag, data, test, folder)
    return result


def _train(sets: Sequence[Data], folder: Path, settings: dict[str, str]) -> Result:
    data, (train, dev) = sets[0], (folder / "train", folder / "dev")
    for part, path in enumerate((train, dev)):
        # Gzip files joined end to end are one gzip file.
        path.write_bytes(b"".join(each.paths()[part].read_bytes() for each in sets))
    model = folder / "model"
    arguments = [word for pair in settings.items() for word in pair]
    if scheme := data.own_scheme():
        (folder / "scheme.toml").write_bytes(nerscore.write_scheme(scheme))
        arguments += ["--scheme", str(folder / "scheme.toml")]
    if settings["--recipe"] == "paper":
        arguments += ["--language", data.paper_language]
    resumed = (folder / "model.checkpoint").exists()
    cost = _cost("train", train, "--dev", dev, "--model", model, *arguments)
    return {
        "dev": nerbaselines.load(model).dev_score,
        # The cost of a resumed training is only that of its last part.
        "training": None if resumed else cost._asdict(),
        "megabytes": model.stat().st_size / 1e6,
    }


def _tag(data: Data, path: Path, folder: Path) -> Result:
    gold = data.read(path)
    text, run = folder / "text", folder / f"run{nerscore.file_ending(gold)}"
    text.write_bytes(nerscore.write_text(gold, range(len(gold.columns))))
    tagging = _cost("tag", text, "--model", folder / "model", "--output", run)
    scores = {name: score.value for name, score in nerscore.score(gold, run).metrics.items()}
    return {
        "f1": scores[gold.scheme.ranking_metric],
        "scores": scores,
        "tagging": tagging._asdict(),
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


def _hipe_runs(name: str) -> list[float]:
    """The strict F1 of the organizers' baseline, and of the best run of 2022."""
    test = DATA[name].paths()[2]
    gold = DATA[name].read(test)
    scores = {
        run: nerscore.score(gold, run).metrics["strict"].value for run in test.with_name("runs").iterdir()
    }
    return [max(score for run, score in scores.items() if HIPE_BASELINE in run.name), max(scores.values())]


def _tables(results: Results, names: Sequence[str], recipes: Sequence[str]) -> Iterator[Table]:
    yield Table(
        "Test-set F1",
        ["Data and metric", *recipes],
        [[DATA[name].title, *(results[name, recipe]["f1"] for recipe in recipes)] for name in names],
    )
    yield Table(
        "The runs of HIPE-2022, strict",
        ["Data", "Organizers' XLM-R", "Best run"],
        [[name, *_hipe_runs(name)] for name in names if name in HIPE],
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
            if result["training"]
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

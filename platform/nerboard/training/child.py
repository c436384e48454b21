"""Trains and tags in a process of its own, since CRFsuite holds the GIL and cannot be interrupted.

It works in a folder that holds no gold labels, and reports one JSON object per line.
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import nerbaselines
import nerscore
from nerboard.children import end_with_parent

TRAINING_SHARE = 0.95


def report(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def corpus_in(file: Path) -> nerscore.Corpus:
    return nerscore.Corpus.from_bytes(file.read_bytes())


def ranked_by(metric: str, file: Path) -> nerscore.Corpus:
    """The corpus under the organizers' choice among its scheme's metrics, which is what training tunes."""
    corpus = corpus_in(file)
    return replace(corpus, scheme=replace(corpus.scheme, ranking_metric=metric))


def train_and_tag(model_file: str, inputs: dict[str, Any], only_classes: list[str]) -> None:
    if not Path(model_file).exists():
        nerbaselines.train(
            ranked_by(inputs["metric"], Path("train")),
            model_file,
            dev=ranked_by(inputs["metric"], Path("dev")) if Path("dev").exists() else None,
            gazetteers=sorted(Path().glob("gazetteers/*/*")),
            checkpoint=f"{model_file}.checkpoint",
            progress=lambda share, stage: report(share=share * TRAINING_SHARE, stage=stage),
            **inputs["options"],
        )
    model = nerbaselines.load(model_file)
    report(warnings=list(model.warnings))
    texts = sorted(Path().glob("*.text"))
    for done, text in enumerate(texts):
        report(share=TRAINING_SHARE + (1 - TRAINING_SHARE) * done / len(texts), stage="Tagging")
        run = model.tag(corpus_in(text), only=only_classes or None)
        text.with_suffix(".run").write_bytes(nerscore.write(run))


if __name__ == "__main__":
    end_with_parent()
    os.nice(10)  # scoring and pages come first
    # From here, no encoder's name is also the relative path of something on the server.
    os.chdir(sys.argv[1])
    try:
        train_and_tag(**json.loads(Path("job.json").read_text()))
    except nerbaselines.BaselineError as error:
        report(refusal=str(error))

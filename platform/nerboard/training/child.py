"""Trains and tags in a process of its own, since CRFsuite holds the GIL and cannot be interrupted.

It sees only its folder, which holds no gold labels, and reports one JSON object per line.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import nerbaselines
import nerscore
from nerboard.children import end_with_parent

TRAINING_SHARE = 0.9


def report(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def corpus_in(file: Path) -> nerscore.Corpus:
    return nerscore.Corpus.from_bytes(file.read_bytes())


def train_and_tag(folder: Path) -> None:
    if not (folder / "model").exists():
        nerbaselines.train(
            corpus_in(folder / "train"),
            folder / "model",
            dev=corpus_in(folder / "dev") if (folder / "dev").exists() else None,
            gazetteers=sorted(folder.glob("gazetteers/*/*")),
            progress=lambda share, stage: report(share=share * TRAINING_SHARE, stage=stage),
            **json.loads((folder / "options").read_text()),
        )
    model = nerbaselines.load(folder / "model")
    texts = sorted(folder.glob("*.text"))
    for done, text in enumerate(texts):
        report(share=TRAINING_SHARE + (1 - TRAINING_SHARE) * done / len(texts), stage="tagging")
        text.with_suffix(".run").write_bytes(nerscore.write(model.tag(corpus_in(text))))


if __name__ == "__main__":
    end_with_parent()
    os.nice(10)  # scoring and pages come first
    try:
        train_and_tag(Path(sys.argv[1]))
    except nerbaselines.BaselineError as error:
        report(refusal=str(error))

"""The process that runs CRFsuite once, on the job in the folder that is its argument.

CRFsuite shuffles with C's `rand`, which has no seed of ours, so only a fresh process repeats a result.
Each line of standard output is the share done.
"""

import json
import re
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

LOADING_SHARE = 0.2
ITERATION = re.compile(r"\*+ (?:Iteration|Epoch) #(\d+)")


class Trainer(pycrfsuite.BaseTrainer):  # type: ignore[misc]
    def message(self, message: str) -> None:
        if found := ITERATION.match(message):
            done = (int(found[1]) - 1) / self.get("max_iterations")
            print(LOADING_SHARE + (1 - LOADING_SHARE) * done, flush=True)


def load_examples(trainer: Trainer, path: Path) -> None:
    with np.load(path) as job:
        features, rows, tags, bounds = job["features"], job["rows"], job["tags"], job["bounds"]
    names = np.array([b"%d" % number for number in range(features.max(initial=0) + 1)], object)
    for number, (start, end) in enumerate(pairwise(bounds.tolist())):
        items = [names[features[low:high]].tolist() for low, high in pairwise(rows[start : end + 1].tolist())]
        trainer.append(items, list(map(str, tags[start:end].tolist())))
        if number % 1000 == 0:
            print(LOADING_SHARE * start / len(tags), flush=True)


def weight_rows(weights: dict[tuple[str, str], float]) -> np.ndarray:
    rows = [(int(source), int(tag), weight) for (source, tag), weight in weights.items()]
    return np.array(rows, float).reshape(-1, 3)


def run(folder: Path) -> None:
    trainer = Trainer(**json.loads((folder / "settings.json").read_text()))
    load_examples(trainer, folder / "examples.npz")
    model = str(folder / "model.crfsuite")
    trainer.train(model)
    # CRFsuite returns normally when it could not write the model; opening it is the check.
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    learned = tagger.info()
    np.savez(
        folder / "weights.npz",
        states=weight_rows(learned.state_features),
        transitions=weight_rows(learned.transitions),
    )


if __name__ == "__main__":
    job_folder = Path(sys.argv[1])
    try:
        run(job_folder)
        print(1, flush=True)
    except BrokenPipeError:
        # The parent was killed, and nobody else will clean up.
        shutil.rmtree(job_folder)

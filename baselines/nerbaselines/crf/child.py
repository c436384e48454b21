"""The process that runs CRFsuite on the job in the folder that is its argument.

CRFsuite shuffles with C's `rand`, which has no seed of ours, so only a fresh process repeats a result.
Each line of standard output is the share done.
"""

import json
import os
import re
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

LOADING_SHARE = 0.2
ITERATION = re.compile(r"\*+ Iteration #")
WEIGHT_SECTION = re.compile(r"(?:TRANSITIONS|STATE_FEATURES) = {([^}]*)}")


class Trainer(pycrfsuite.BaseTrainer):  # type: ignore[misc]
    iterations_done = 0
    iterations_planned = 1

    def message(self, message: str) -> None:
        if ITERATION.match(message):
            self.iterations_done += 1
            done = self.iterations_done / self.iterations_planned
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


def read_weights(model: Path) -> list[np.ndarray]:
    """The transitions and the states, as rows of source, tag and weight. `Tagger.info` is far slower."""
    dump = model.with_suffix(".txt")
    # CRFsuite returns normally when it could not write the model; opening it is the check.
    tagger = pycrfsuite.Tagger()
    with tagger.open(str(model)):
        tagger.dump(str(dump))
    sections = WEIGHT_SECTION.findall(dump.read_text())
    if len(sections) != 2:
        raise OSError("the weights were not written in full")
    numbers = (re.sub(r"\(\d\)|-->|:", "", section).split() for section in sections)
    return [np.array(each, float).reshape(-1, 3) for each in numbers]


def run() -> None:
    settings = json.loads(Path("settings.json").read_text())
    trainer = Trainer(settings["algorithm"], settings["parameters"])
    trainer.iterations_planned = settings["runs"] * settings["parameters"]["max_iterations"]
    load_examples(trainer, Path("examples.npz"))
    learned = []
    for number in range(settings["runs"]):
        model = Path(f"{number}.crfsuite")
        trainer.train(str(model))
        learned.append(read_weights(model))
    transitions, states = map(np.vstack, zip(*learned, strict=True))
    np.savez("weights.npz", states=states, transitions=transitions)


if __name__ == "__main__":
    job_folder = Path(sys.argv[1]).absolute()
    # CRFsuite's wrapper takes only ASCII names, so all names are relative.
    os.chdir(job_folder)
    try:
        run()
        print(1, flush=True)
    except BrokenPipeError:
        # The parent was killed, and nobody else will clean up.
        shutil.rmtree(job_folder)
        os._exit(1)

"""The tutorial's files: a gold, training data and runs in synthetic English."""

import random

import nerscore
from nerboard.demo.grammar import TRAINING_SENTENCES
from nerboard.demo.languages import ENGLISH
from nerboard.demo.systems import SYSTEMS, draw_difficulty

TEST_SENTENCES = 300
TEAMS = ("Steady", "Eager", "Cautious")
LOST_LINE = 40


def example_files() -> dict[str, bytes]:
    """The content of each file by its name, the same on every call."""
    rng = random.Random("example")
    gold, train = ENGLISH.splits([TEST_SENTENCES, TRAINING_SENTENCES], rng)
    difficulty = draw_difficulty(gold, rng)
    corpora = {"gold": gold, "train": train}
    for system in SYSTEMS:
        if system.name in TEAMS:
            corpora[system.name.lower()] = system.run(gold, difficulty, skill=1, rng=rng)
    files = {f"{name}.conll": nerscore.write(corpus) for name, corpus in corpora.items()}
    lines = files["steady.conll"].splitlines(keepends=True)
    del lines[LOST_LINE - 1]
    return files | {"broken.conll": b"".join(lines)}

"""Trains a CRF with CRFsuite, in a child process, and returns its weights."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse

from nerbaselines.arrays import Floats, Ints
from nerbaselines.errors import BaselineError
from nerbaselines.progress import Progress
from nerbaselines.recipes import Learner
from nerbaselines.sequences import Sequences

CHILD = Path(__file__).with_name("child.py")


def learn_weights(
    cells: sparse.csr_array,
    tags: Ints,
    tag_count: int,
    sequences: Sequences,
    learner: Learner,
    progress: Progress,
) -> tuple[sparse.csr_array, Floats]:
    """The weights of features × tags, and of tags × next tags."""
    with _as_baseline_error():
        scratch = TemporaryDirectory(prefix="nerbaselines-")
    with scratch as name:
        folder = Path(name)
        with _as_baseline_error():
            (folder / "settings.json").write_text(json.dumps(asdict(learner)))
            arrays = {
                "features": cells.indices,
                "rows": cells.indptr,
                "tags": tags,
                "bounds": sequences.bounds,
            }
            np.savez(folder / "examples.npz", allow_pickle=False, **arrays)
        _run_child(folder, progress)
        with np.load(folder / "weights.npz") as learned:
            states = _table(learned["states"], (cells.shape[1], tag_count))
            transitions = _table(learned["transitions"], (tag_count, tag_count))
    return states / np.float32(learner.runs), transitions.toarray() / learner.runs


@contextmanager
def _as_baseline_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BaselineError(
            f"Training cannot write its temporary files: {error.strerror}. Make room, or set TMPDIR."
        ) from None


def _table(rows: Floats, shape: tuple[int, int]) -> sparse.csr_array:
    """Sums the rows of (source, tag, weight) that several runs have."""
    return sparse.csr_array((rows[:, 2].astype(np.float32), rows[:, :2].T.astype(np.int32)), shape)


def _run_child(folder: Path, progress: Progress) -> None:
    # The child's own temporary files go where they are removed even if it is killed.
    environment = {**os.environ, "TMPDIR": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", str(CHILD), str(folder)]
    errors = folder / "errors.txt"
    with (
        errors.open("wb") as log,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, env=environment
        ) as child,
    ):
        try:
            for line in child.stdout or ():
                progress(float(line))
        except BaseException:
            child.kill()
            raise
    if child.returncode:
        last_words = errors.read_text(errors="replace").strip().rpartition("\n")[2]
        cause = last_words or f"exit status {child.returncode}"
        raise BaselineError(f"CRFsuite stopped ({cause}). The machine may be out of memory or disk space.")

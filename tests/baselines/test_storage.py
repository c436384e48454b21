import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import nerbaselines
import nerscore
from nerbaselines import BaselineError, files, storage


def rewritten(source, target, change):
    with np.load(source) as file:
        arrays = dict(file)
    index = json.loads(arrays["index"].tobytes())
    change(index, arrays)
    arrays["index"] = np.frombuffer(json.dumps(index).encode(), np.uint8)
    with target.open("wb") as file:
        np.savez(file, **arrays)


def test_a_model_is_numbers_and_json_and_survives_reloading(trained, path):
    with np.load(trained("cnec2"), allow_pickle=False) as arrays:
        assert {array.dtype.kind for array in arrays.values()} <= set("iuf")
    storage.save(nerbaselines.load(trained("cnec2")), path)
    assert path.read_bytes() == trained("cnec2").read_bytes()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda good: b"",
        lambda good: b"Wien B-LOC\n",
        lambda good: pickle.dumps({"format": 1}),
        lambda good: good[: len(good) // 2],
        lambda good: good[:200] + bytes(50) + good[250:],
    ],
)
def test_another_or_a_damaged_file_is_refused(trained, path, spoil):
    path.write_bytes(spoil(trained("conll").read_bytes()))
    with pytest.raises(BaselineError, match="not a nerbaselines model, or it is damaged"):
        nerbaselines.load(path)


def wrong_indices(index, arrays):
    states = index["model"]["fields"]["tagger"]["fields"]["outer"]["fields"]["states"]
    arrays[states["parts"][1]["name"]] += 10**6


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda index, arrays: index.update(format=0), "another version"),
        (lambda index, arrays: index["model"]["fields"]["layout"].update(kind="Path"), "damaged"),
        (lambda index, arrays: arrays.update({"0": np.array([{}], object)}), "damaged"),
        (wrong_indices, "damaged"),
    ],
)
def test_only_this_versions_plain_records_are_loaded(trained, path, change, message):
    rewritten(trained("conll"), path, change)
    with pytest.raises(BaselineError, match=message):
        nerbaselines.load(path)


def test_a_missing_model_is_refused(path):
    with pytest.raises(BaselineError, match="cannot be read"):
        nerbaselines.load(path)


def test_a_failed_write_keeps_the_old_file(path):
    def write_half():
        with files.replacing(path) as file:
            file.write(b"ne")
            raise OSError(28, "No space left on device")

    path.write_bytes(b"old")
    with pytest.raises(BaselineError, match="No space left"):
        write_half()
    assert [(each, each.read_bytes()) for each in path.parent.iterdir()] == [(path, b"old")]


def test_a_model_of_the_first_release_tags_as_it_did():
    """Release 0.1.0 wrote both files. The words are jumbled, so that many decisions are close."""
    data = Path(__file__).with_name("data")
    run = nerbaselines.load(data / "0.1.0-fast.model").tag(nerscore.read_text(data / "0.1.0-fast.tsv"))
    assert list(run.spans) == list(nerscore.read_gold(data / "0.1.0-fast.tsv").spans)
    assert run.scheme == nerscore.SCHEMES["germeval"]

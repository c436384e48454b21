import numpy as np
import pytest

import nerscore
from tests.scorer.files import ranked, refused, tagged

LABELS = ["O", "B-PER", "I-PER", "B-LOC"]
GOLD = [[-100, 1, -100, 2, 0, -100], [-100, 3, -100, -100, -100, -100], [-100] * 6]
RUN = [[3, 1, 0, 2, 3, 1], [0, 0, 3, 3, 3, 3], [1] * 6]


@pytest.mark.parametrize(
    "labels", [LABELS, dict(enumerate(LABELS)), {str(i): x for i, x in enumerate(LABELS)}]
)
@pytest.mark.parametrize("shape", [list, np.array, lambda rows: list(map(np.array, rows))])
def test_ids_are_scored_without_the_places_that_the_gold_skips(shape, labels):
    result = nerscore.score(shape(GOLD), shape(RUN), labels=labels)
    plain = nerscore.score([["B-PER", "I-PER", "O"], ["B-LOC"]], [["B-PER", "I-PER", "B-LOC"], ["O"]])
    assert result.to_json()["metrics"] == plain.to_json()["metrics"]


def test_a_flat_list_is_one_sentence():
    assert ranked(["B-x", "I-x", "B-y"], ["B-x", "I-x", "O"]) == (1, 0, 1)
    assert ranked(np.array(["B-x", "I-x"]), ("B-x", "I-x")) == (1, 0, 0)
    assert ranked([1, -100, 2], np.array([1, 0, 2]), labels=LABELS) == (1, 0, 0)


def test_ids_beside_a_file():
    assert ranked(tagged("B-PER I-PER;B-LOC"), [[1, -100, 2], [0]], labels=LABELS) == (1, 0, 1)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ([[0, 0], [0, 7]], "sentence 2, token 2: the id 7 has no tag among the 4 labels"),
        ([[0, -1], [0, 0]], "sentence 1, token 2: the id -1 has no tag"),
        ([[0, 0], [-100, 0]], "sentence 2, token 1: the id -100 has no tag"),
        ([[0, 0], [0.5, 0]], "sentence 2, token 1: '0.5' is not a label id"),
        ([[0, True], [0, 0]], "sentence 1, token 2: 'True' is not a label id"),
        ([[0, 10**30], [0, 0]], "sentence 1, token 2"),
        (np.zeros((2, 2, 4)), "Take the argmax"),
        ([[0, 0], [0]], "sentence 2 has 1 id and the gold's has 2"),
        ([[0, 0]], "it has 1 sentence and the gold 2"),
    ],
)
def test_a_bad_id_is_refused_with_its_position(run, words):
    assert words in refused([[0, 1], [1, 2]], run, labels=LABELS)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ([["O"], ["O", None]], "sentence 2, token 2: 'None' is not a tag"),
        ([["O"], ["O", float("nan")]], "sentence 2, token 2: 'nan' is not a tag"),
        (
            [["O"], [1, 0]],
            "sentence 2, token 1: '1' is not a tag. For label ids, name their tags with labels=",
        ),
        ([["O"], ["O", {"entity": "B-x"}]], "sentence 2, token 2"),
        ([["O"], ["O", "B-\0"]], "sentence 2, token 2"),
        ([["O"], "O O"], "sentence 2 is 'O O', not a list"),
        ({"tags": ["O"]}, "a dict is not a list of sentences"),
    ],
)
def test_a_bad_tag_is_refused_with_its_position(run, words):
    assert words in refused([["O"], ["O", "O"]], run)

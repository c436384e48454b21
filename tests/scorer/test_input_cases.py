import json
from pathlib import Path

import pytest

from tests.scorer.files import ranked, refused

CASES = sorted(path.parent for path in Path(__file__).parent.glob("input_cases/*/expected.json"))
REFUSALS = {
    "latin1-run": ["run.conll, line 3", "UTF-8", "--run-encoding"],
    "no-prefix": ["run.conll, line 1", "'ORG' has no B- or I- prefix"],
    "truncated-sentence": ["sentence 1 has 7 gold tokens and 4 run tokens", "token is 'to' (gold line 5)"],
    "underscore-prefix": ["run.conll, line 1", "'B_PER'", "Write 'B-PER'"],
    "zero-for-o": ["run.conll, line 3", "'0' is the digit zero", "letter 'O'"],
}


@pytest.mark.parametrize("named", [True, False], ids=["named", "inferred"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, named):
    [gold], [run] = case.glob("gold.*"), case.glob("run.*")
    expected = json.loads((case / "expected.json").read_text())
    scheme = {".tsv": "germeval", ".conll": "conll"}[gold.suffix] if named else None
    if "refuse" in expected:
        message = refused(gold, run, scheme=scheme)
        assert [part for part in REFUSALS[case.name] if part not in message] == []
    else:
        assert ranked(gold, run, scheme=scheme) == (expected["tp"], expected["fp"], expected["fn"])

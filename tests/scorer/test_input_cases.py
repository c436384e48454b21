import json
from pathlib import Path

import pytest

from tests.scorer.files import ranked, refused

CASES = sorted(path.parent for path in Path(__file__).parent.glob("input_cases/*/expected.json"))
REFUSALS = {
    "hashtag-with-bad-tag": ["gold.conll, line 7", "'B_LOC'", "Write 'B-LOC'"],
    "hyphenated-class-no-prefix": ["run.conll, line 1", "'person-pilot' has no B- or I- prefix"],
    "jsonl-second-tag-list": ["run.conll, line 1", "'model_tags'", "'ner_tags'"],
    "probability-after-tag": ["run.conll, line 1", "'B-PER/0.941' has a probability after its tag"],
    "slash-tags": ["run.conll, line 1", "a sentence of word/TAG pairs", "one token per line"],
    "tags-joined-by-comma": ["gold.conll, line 7", "'B-LOC,B-ORG' is two tags"],
    "latin1-run": ["run.conll, line 3", "UTF-8", "--run-encoding"],
    "no-prefix": ["run.conll, line 1", "'ORG' has no B- or I- prefix"],
    "truncated-sentence": ["sentence 1 has 7 gold tokens and 4 run tokens", "'to' (line 5 of the test"],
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

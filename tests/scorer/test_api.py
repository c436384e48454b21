import pickle
import subprocess
import sys

import pytest

import nerscore
from nerscore import Corpus
from tests.scorer.files import BRACKETS, CONLL, GERMEVAL, problems, ranked, refused, rows, tagged, zipped

GOLDS = pytest.mark.parametrize("data", [CONLL, GERMEVAL, BRACKETS], ids=["conll", "germeval", "cnec"])


def test_every_public_name_exists():
    assert all(getattr(nerscore, name) is not None for name in nerscore.__all__)


def test_importing_the_package_or_its_command_loads_no_numpy():
    code = "import sys, nerscore.cli.score; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_paths_bytes_corpora_and_lists_mix(tmp_path):
    path = tmp_path / "gold"
    path.write_bytes(tagged("B-X O;B-Y"))
    golds = [path, str(path), path.read_bytes(), nerscore.read_gold(path), [["B-X", "O"], [], ["B-Y"]]]
    runs = [tagged("B-X O;O"), nerscore.read_gold(tagged("B-X O;O")), [("B-X", "O"), (), ("O",)]]
    assert {ranked(gold, run) for gold in golds for run in runs} == {(1, 0, 1)}


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ([["O"], ["O"]], "sentence 1 has 2 gold tokens and 1 run token"),
        ([["O", "PER"]], "sentence 1, token 2: 'PER'"),
        ([["O", ""]], "the tag is empty"),
        ([], "no tokens"),
    ],
)
def test_bad_lists(run, words):
    assert words in refused([["O", "O"]], run)


def test_a_corpus_with_another_text_is_refused():
    other = nerscore.read_gold(tagged("O O O O O;O O O O O"))
    assert "the text is another" in refused(nerscore.read_gold(CONLL), other)


def test_a_corpus_is_read_again_under_a_named_scheme():
    flat = nerscore.read_gold(tagged("B-PER O"))
    assert ranked(flat, flat, scheme="germeval") == (1, 0, 0)
    assert "read under germeval" in refused(nerscore.read_gold(GERMEVAL), CONLL, scheme="conll")


@GOLDS
def test_stored_and_pickled_corpora_score_alike(data):
    gold = nerscore.read_gold(data)
    run = nerscore.read_run(data.replace(b"I-ORG", b"I-LOC").replace(b"<gu", b"<s"), gold.without_labels())
    expected = nerscore.score(gold, run).to_json()
    assert expected["warnings"]
    assert nerscore.score(*(Corpus.from_bytes(side.to_bytes()) for side in (gold, run))).to_json() == expected
    assert nerscore.score(*pickle.loads(pickle.dumps((gold, run)))).to_json() == expected


@pytest.mark.parametrize("cut", [5, -5])
def test_other_bytes_are_no_corpus(cut):
    with pytest.raises(ValueError, match="read its file again"):
        Corpus.from_bytes(nerscore.read_gold(CONLL).to_bytes()[:cut])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (rows("a x B-NP B-SECRET,b y I-NP O"), rows("a x B-NP O,b y B-VP I-Y")),
        (GERMEVAL, GERMEVAL.replace(b"B-PER", b"I-OTHderiv")),
        (rows("a B-SECRET x O,b _ y O,c _ z O"), rows("a _ x O,b _ y O,c B-Y z B-Y")),
        (b"<pf a> <s b>", b"a <P<gu b>>"),
    ],
)
def test_nothing_of_the_labels_is_left_without_them(one, other):
    first, second = (nerscore.read_gold(data).without_labels() for data in (one, other))
    assert first.to_bytes() == second.to_bytes()
    assert pickle.dumps(first) == pickle.dumps(second)


def told(run, gold):
    try:
        return nerscore.read_run(run, gold).warnings
    except nerscore.Refusal as refusal:
        return refusal.problems


@pytest.mark.parametrize("scheme", nerscore.SCHEMES)
@pytest.mark.parametrize("format", [name for name in nerscore.FORMATS if name != "brat"])
def test_what_a_run_is_told_does_not_depend_on_the_golds_labels(scheme, format):
    text = nerscore.read_text(CONLL, scheme=scheme)
    first, second = text.scheme.classes[:2] or ("X", "Y")
    golds = [
        text,
        text.with_spans([(0, 2, first, 0)]),
        text.with_spans([(1, 2, second, 0), (5, 9, first, 0)]),
    ]
    run = nerscore.write(golds[1], format)
    changes = [(b"Tovi", b"Tavi"), (b"B-", b"I-"), (first.encode(), b"Z"), (b"\n", b""), (b"O\n", b"O\nO\n")]
    answers = [{told(run.replace(*change, 1), gold) for gold in golds} for change in changes]
    assert [len(answer) for answer in answers] == [1] * len(changes)
    assert any(answer != {()} for answer in answers)


def test_what_a_brat_run_is_told_does_not_depend_on_the_golds_labels():
    text = Corpus.from_documents({"a": "Tovi rows to Elsby"}, "nested")
    golds = [text, text.with_spans([(0, 4, "X", 0)]), text.with_spans([(0, 9, "y", 0), (13, 18, "Z", 0)])]
    lines = ["T1\tY 0 4\tTovi", "T1\tX 0 3\tTovi", "T1\tX 0 40\tTovi", ""]
    answers = [{told(zipped({"a.ann": line}), gold) for gold in golds} for line in lines]
    assert [len(answer) for answer in answers] == [1] * len(lines)
    assert len(set.union(*answers)) == len(lines)


def test_a_warning_about_the_golds_labels_belongs_to_the_score():
    result = nerscore.score(tagged("B-X O"), tagged("B-Y I-X"))
    assert [warning[:13] for warning in result.run.warnings] == ["run: repaired"]
    assert ["gold lacks" in warning for warning in result.score_warnings] == [True]
    assert result.warnings == result.run.warnings + result.score_warnings


def test_the_signature_follows_the_labels_and_not_the_format():
    gold = nerscore.read_gold(GERMEVAL)
    signature = nerscore.signature(gold)
    assert signature.startswith(f"nerscore:{nerscore.SCORER_VERSION}|scheme:germeval|gold:")
    assert nerscore.signature(nerscore.read_gold(nerscore.write(gold, "jsonl"))) == signature
    changes = [(b"B-PER", b"B-OTH"), (b"B-PER", b"I-PER"), (b"\n3\t", b"\n\n3\t")]
    assert signature not in [nerscore.signature(nerscore.read_gold(GERMEVAL.replace(*c))) for c in changes]


def test_statistics():
    assert nerscore.statistics(nerscore.read_gold(b"-DOCSTART- O\n" + CONLL)).to_json() == {
        "sentences": 2,
        "tokens": 10,
        "documents": 1,
        "entities": 3,
        "left_out": 0,
        "levels": ["all"],
        "classes": {"LOC": [1], "ORG": [1], "PER": [1]},
    }
    nested = nerscore.statistics(nerscore.read_gold(BRACKETS))
    assert (nested.levels, nested.classes["gu"]) == (["depth 1", "depth 2"], [1, 1])


def test_with_spans_checks_what_it_is_given():
    text = Corpus.from_sentences([["a", "b"], ["c"]], "germeval")
    assert nerscore.write(text.with_spans([(2, 3, "LOC", 1)])) == rows("1 a O O,2 b O O;1 c O B-LOC,")
    assert "not in the germeval scheme" in str(problems(text.with_spans, [(0, 1, "X", 0)])[0])
    with pytest.raises(ValueError, match="end <= 3"):
        text.with_spans([(2, 4, "LOC", 0)])


def test_outcomes_and_counts_per_sentence():
    metric = nerscore.score(tagged("B-X O;B-X B-Y"), tagged("B-X B-X;O B-Y")).metrics["conll"]
    assert metric.per_sentence.tolist() == [[1, 1, 0], [1, 0, 1]]
    assert (metric.outcomes.found.tolist(), metric.outcomes.right.tolist()) == ([True, False, True],) * 2

import json
import re

import pytest

import nerscore
from nerscore.official import conlleval, nereval
from tests.needs import CORPORA
from tests.scorer.files import counts, problems

_LISTED = CORPORA / "expected.json"
# Without the corpora one empty entry stands in, so that the fixture can skip or fail.
ENTRIES = json.loads(_LISTED.read_text()) if _LISTED.exists() else [{"run": "lacking"}]
REFUSALS = {
    "stanford-conll-labels.tsv": (57, ["'MISC'", "PERderiv", "OTHpart"]),
    "broken-by-csv-quoting.tsv": (77, ["4 columns", "quoting"]),
}


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["run"])
def test_expected_figures(corpora, entry):
    gold, run = corpora / entry["gold"], corpora / entry["run"]
    if "refuse" in entry:
        line, words = REFUSALS[run.name]
        first = problems(nerscore.score, gold, run)[0]
        assert first.line == line
        assert all(word in first.message for word in words)
        return
    result = nerscore.score(gold, run, run_encoding=entry.get("options", [None])[-1])
    assert result.scheme.name == entry["scheme"]
    for name, expected in entry["metrics"].items():
        assert counts(result.metrics[name]) == (expected["tp"], expected["fp"], expected["fn"])
        assert round(result.metrics[name].f1, 2) == expected["f1"]


def test_germeval_sizes(corpora):
    parts = [
        nerscore.read_gold(corpora / f"germeval2014/NER-de-{part}.tsv") for part in ("train", "dev", "test")
    ]
    assert [part.sentence_count for part in parts] == [24_000, 2_200, 5_100]
    assert sum(len(part.spans) for part in parts) == 41_124
    assert sum(part.spans.level.sum() for part in parts) == 3_194


def test_cnec_sizes(corpora):
    test = nerscore.read_gold(corpora / "cnec2.0/named_ent_etest.txt")
    assert (test.token_count, len(test.written), len(test.spans), test.left_out) == (
        20_146,
        3_780,
        3_492,
        288,
    )
    assert nerscore.read_gold(corpora / "cnec2.0/named_ent_train.txt").sentence_count == 7_193


def test_slices_equal_the_official_cnec_script(corpora):
    result = nerscore.score(corpora / "cnec2.0/named_ent_etest.txt", corpora / "cnec2.0/runs/nametag.txt")
    lines = (corpora / "cnec2.0/runs/nametag.official.txt").read_text().splitlines()[-3:]
    for line, name in zip(lines, ("structured", "structured-supertype", "structured-span"), strict=True):
        metric = result.metrics[name]
        parts = (metric, metric.slices["one-word"], metric.slices["two-word"])
        assert [f"{x:.2f}" for p in parts for x in (p.precision, p.recall, p.f1)] == re.findall(
            r"[\d.]+", line
        )


@pytest.mark.parametrize(("run", "f1"), [("runs/nametag.txt", 68.08), ("named_ent_etest.txt", 100)])
def test_cnec_converted_to_flat_keeps_its_score(corpora, run, f1):
    flat = nerscore.write(nerscore.read_gold(corpora / "cnec2.0" / run), "conll")
    metrics = nerscore.score(corpora / "cnec2.0/named_ent_etest.txt", flat).metrics
    assert list(metrics) == ["conll", "lenient", "word"]
    assert round(metrics["conll"].f1, 2) == f1


def test_overlap(corpora):
    gold = nerscore.read_gold(corpora / "germeval2014/NER-de-test.tsv")
    runs = [corpora / f"germeval2014/runs/{name}.tsv" for name in ("microner", "bilstm", "germaner")]
    table = nerscore.overlap([gold, *(nerscore.read_run(run, gold.without_labels()) for run in runs)])
    pairs = [(a, b) for a in range(4) for b in range(a + 1, 4)]
    assert [table.agreeing[pair] for pair in pairs] == [7015, 3991, 5291, 4091, 5453, 3459]
    assert [table.counted[pair] for pair in pairs] == [9591, 9274, 9514, 8958, 9210, 7894]


@pytest.mark.parametrize(
    ("script", "run", "report"),
    [
        (nereval, "germeval2014/runs/microner.tsv", "germeval2014/runs/microner.official.txt"),
        (nereval, "germeval2014/runs/bilstm.tsv", "germeval2014/runs/bilstm.official.txt"),
        (conlleval, "conll2002/runs/esp-crfpp.latin1.txt", "conll2002/runs/esp-crfpp.official.txt"),
    ],
)
def test_official_reports_byte_for_byte(corpora, script, run, report):
    assert script.report((corpora / run).read_bytes(), "joined").encode() == (corpora / report).read_bytes()


def test_the_unlabelled_test_file_fits_a_run(corpora):
    text = nerscore.read_text(corpora / "germeval2014/NER-de-test-unlabeled.tsv")
    assert (text.scheme.name, text.token_count) == ("germeval", 96_499)
    assert len(nerscore.read_run(corpora / "germeval2014/runs/microner.tsv", text).spans) == 6_538


def test_flat_cnec_has_the_class_o_and_keeps_its_lemmas(corpora):
    gold = nerscore.read_gold(corpora / "cnec1.1-conll/etest.conll")
    assert (gold.scheme.name, gold.classes, len(gold.columns)) == ("conll", tuple("AGIMOPT"), 2)
    assert not any(lemma.startswith(" ") for lemma in gold.column(0))


@pytest.mark.parametrize("blank_lines", [True, False])
@pytest.mark.parametrize("docstart_rows", [True, False])
def test_dutch_tags_only(corpora, blank_lines, docstart_rows):
    gold = corpora / "conll2002/ned.testb"
    lines = [line for line in gold.read_bytes().split(b"\n") if line or blank_lines]
    tags = [line.rpartition(b" ")[2] for line in lines if docstart_rows or b"-DOCSTART-" not in line]
    assert counts(nerscore.score(gold, b"\n".join(tags)).metrics["conll"]) == (3_941, 0, 0)

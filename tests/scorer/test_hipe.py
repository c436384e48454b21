"""HIPE's TSV, read and written."""

from dataclasses import replace

import pytest

import nerscore
from tests.scorer.files import problems, ranked, refused, rows

SCHEME = replace(nerscore.SCHEMES["conll"], column="NE-COARSE-LIT")
HIPE = b"""TOKEN\tNE-COARSE-LIT\tNE-FINE-LIT\tNEL-LIT\tMISC
# hipe2022:language = en
# hipe2022:document_id = first
St\tB-loc\tB-loc.town\tQ7\tNoSpaceAfter|LED0.00
.\tI-loc\tI-loc.town\tQ7\tEndOfSentence|LED0.00
Elsby\tI-loc\tI-loc.town\tQ7\tEndOfLine|Partial-0:3
#x\tO\tO\t_\t_

# hipe2022:document_id = second
Quay\tI-loc\tO\t_\t
opens\t_\tO\t_\tEndOfSentence
"""


@pytest.fixture
def gold():
    return nerscore.read_gold(HIPE, scheme=SCHEME)


def test_only_documents_end_an_entity(gold):
    assert list(gold.spans) == [(0, 3, "loc", 0), (3, 4, "loc", 0)]
    assert gold.sentences() == [["St", "."], ["Elsby"], ["Quay", "opens"]]
    assert (gold.text.document_ids, gold.document_starts.tolist()) == (("first", "second"), [0, 3])
    assert gold.layout == "HIPE TSV: tags in column 2 ('NE-COARSE-LIT')"


def test_the_text_keeps_nothing_that_tells_of_the_labels(gold):
    assert [column.to_list() for column in gold.columns] == [["NoSpaceAfter", "_", "EndOfLine", "_", "_"]]


@pytest.mark.parametrize(
    "run",
    [
        b"".join(line for line in HIPE.splitlines(True) if not line.startswith(b"#")),
        HIPE.replace(b"\t", b" "),
        HIPE.replace(b"\t", b","),
        HIPE.replace(b"TOKEN\tNE-COARSE-LIT", b"Token\tne-coarse-lit"),
        rows("NE-COARSE-LIT TOKEN,B-loc St,I-loc .,I-loc Elsby,B-loc Quay,_ opens"),
        HIPE + HIPE.partition(b"\n")[0],
        rows("St B-loc,. I-loc,Elsby E-loc,Quay S-loc,opens O"),
        rows("B-loc,I-loc,I-loc,B-loc,O"),
        rows("B-loc,I-loc,I-loc;B-loc,O"),
    ],
)
def test_runs(gold, run):
    assert ranked(gold, run) == (2, 0, 0)


def test_the_column_must_be_named_if_several_hold_tags():
    assert "--gold-column" in problems(nerscore.read_gold, HIPE)[0].message
    assert nerscore.read_gold(HIPE, scheme=SCHEME, column="NE-FINE-LIT").classes == ("loc.town",)
    assert "no column 'NE-X'" in problems(nerscore.read_gold, HIPE, column="NE-X")[0].message


def test_a_prediction_beside_the_golds_tags_needs_the_option(gold):
    run = rows("TOKEN NE-COARSE-LIT pred,St B-loc O,. I-loc O,Elsby I-loc O,Quay B-loc B-loc,opens O O")
    assert "--run-column" in refused(gold, run)
    assert ranked(gold, run, run_column="pred") == (1, 0, 1)


def test_the_text_goes_out_as_hipe_and_comes_back_as_a_run(gold):
    text = nerscore.write_text(gold)
    assert b"St\t_\t_\t_\t_\t_\t_\t_\t_\tNoSpaceAfter\n" in text
    back = nerscore.read_text(text, scheme=SCHEME)
    assert (back.sentences(), back.text.document_ids) == (gold.sentences(), gold.text.document_ids)
    assert "only '_' under 'NE-COARSE-LIT'" in refused(gold, text)
    assert ranked(gold, text.replace(b"Quay\t_", b"Quay\tB-loc")) == (1, 0, 1)


@pytest.mark.parametrize("column", [None, 3, "NE-FINE-LIT"])
def test_a_written_gold_is_the_same_gold(column):
    scheme = replace(SCHEME, column=column)
    gold = nerscore.read_gold(HIPE, scheme=scheme, column=2)
    back = nerscore.read_gold(nerscore.write(gold), scheme=scheme)
    assert (nerscore.signature(back), back.column(0)) == (nerscore.signature(gold), gold.column(0))


def test_faulty_rows_are_refused(gold):
    assert "line 11: the tag is empty" in refused(gold, HIPE.replace(b"opens\t_", b"opens\t"))
    assert "line 11: the row has more columns" in refused(gold, HIPE.replace(b"opens\t", b"op\tens\t"))

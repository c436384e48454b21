import pytest

import nerscore
from tests.scorer.files import CONLL, problems, ranked, refused, rows, tagged

TAGS = "B-PER,I-PER,O,O,B-LOC;B-ORG,I-ORG,O,O,O"
DOCUMENTS = rows("-DOCSTART- O;a B-X,b O;c O;-DOCSTART- O;d B-X")


def without_blank_lines(data):
    return data.replace(b"\n\n", b"\n")


def test_tags_become_spans_under_the_golds_breaks():
    assert ranked(tagged("B-X;B-X O"), tagged("B-X I-X O")) == (2, 0, 0)
    assert ranked(tagged("B-X I-X;O"), tagged("B-X;I-X O")) == (1, 0, 0)


def test_spans_are_cut_at_the_golds_breaks():
    result = nerscore.score(b"<gu a>\n<gu b> c", b"<gu a b> c")
    assert result.metrics["structured"].f1 == 100
    assert "split" in result.warnings[0]


def test_altered_tokens_are_scored_with_a_warning():
    result = nerscore.score(CONLL, CONLL.replace(b"rows", b"sails").replace(b"\nto", b"\nfor"))
    assert result.metrics["conll"].f1 == 100
    assert "2 tokens" in result.warnings[0]
    assert "'sails' for 'rows' (line 3 of the test file)" in result.warnings[0]


@pytest.mark.parametrize("tokens", ["A B C D E", "á b̌ č ď e", "[UNK] <unk> _  e", "[UNK] [UNK] [UNK] x y"])
def test_case_accents_and_masks_do_not_make_another_text(tokens):
    run = rows(",".join(f"{token} B-X" for token in tokens.split(" ")))
    assert ranked(rows("a B-X,b B-X,c B-X,d B-X,e B-X"), run) == (5, 0, 0)


def test_nor_does_which_digit_it_is():
    assert ranked(rows("19 B-X,27 O,35 O,48 O,5 O"), rows("00 B-X,00 O,00 O,00 O,0 O")) == (1, 0, 0)


def test_a_sentence_in_which_most_tokens_differ_is_refused():
    first, second = CONLL.strip().split(b"\n\n")
    found = problems(nerscore.score, CONLL, second + b"\n\n" + first)
    assert [problem.line for problem in found] == [1, 7]
    assert "another order" in found[0].message


def sentences(*texts):
    return rows(";".join(",".join(f"{word} O" for word in text.split()) for text in texts))


LONG = "the ferry from the north shore was late again because of ice"


def test_one_short_sentence_with_other_tokens_is_no_evidence():
    gold = sentences(LONG, "see also a.org b.org c.org", "and x.org y.org", LONG, "ask @ann @bo @cy @di")
    run = sentences(LONG, "see also url url url", "and url url", LONG, "ask ann bo cy di")
    assert "9 tokens" in nerscore.score(gold, run).warnings[0]


@pytest.mark.parametrize(
    "run",
    [
        ("k l m n o", "p q r s t", LONG, "v w x y z", LONG),
        ("v w x y z", "f g h i j", LONG, "a b c d e", LONG),
        (
            "a b c d e",
            "f g h i j",
            "one two three four five six seven eight nine ten and more",
            "v w x y z",
            LONG,
        ),
    ],
    ids=["stretch", "swapped", "long"],
)
def test_part_of_a_file_may_be_another_text(run):
    gold = sentences("a b c d e", "f g h i j", LONG, "v w x y z", LONG)
    assert "another or in another order" in refused(gold, sentences(*run))


def test_short_sentences_are_judged_only_as_a_whole():
    assert ranked(rows("a B-X,b O,c O,d O"), rows("w B-X,x O,y O,z O")) == (1, 0, 0)
    assert "most tokens differ" in refused(rows("a O,b O;" * 10), rows("x O,y O;" * 10))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            b"shut\tO\n",
            b"",
            "line 9: sentence 2 has 5 gold tokens and 4 run tokens; the first missing token is 'shut'",
        ),
        (
            b"to\t",
            b"##s\tO\nto\t",
            "line 4: sentence 1 has 5 gold tokens and 6 run tokens; the first extra token is '##s'",
        ),
        (
            b"LOC\n",
            b"LOC\n.\tO\n",
            "line 6: sentence 1 has 5 gold tokens and 6 run tokens; the first extra token is '.'",
        ),
    ],
)
@pytest.mark.parametrize("rest", [b"", b"\nmore\tO\nwords\tO\n"])
def test_a_missing_or_extra_token_is_named(old, new, words, rest):
    assert words in refused(CONLL + rest, CONLL.replace(old, new))


def test_the_place_is_named_without_blank_lines_and_past_an_altered_token():
    run = without_blank_lines(CONLL).replace(b"Tovi", b"Tom").replace(b"Works\tI-ORG\n", b"")
    assert "the first missing token is 'Works' (line 8 of the test file), in sentence 2" in refused(
        CONLL, run
    )


def test_a_run_that_ends_early_or_late():
    assert "ends early: the first missing token is 'Quill'" in refused(CONLL, CONLL.split(b"\n\n")[0])
    assert "after the end: the first extra token is 'Tovi'" in refused(CONLL, CONLL + b"\n" + CONLL)


def test_a_missing_sentence_is_named():
    gold = rows("a O,b O;c O,d O,e O,f O;g O,h O")
    assert "sentence 2 has 4 gold tokens and 2 run tokens" in refused(gold, rows("a O,b O;g O,h O"))


def test_a_missing_and_an_extra_token_do_not_cancel():
    gold = rows("a O,b O,c O,d O,e O,f O,g B-X,h O,i O,j O")
    assert "missing here" in refused(gold, rows("a O,b O,c O,d O,e O,g B-X,h O,x O,i O,j O"))
    assert "extra here" in refused(gold, rows("a O,b O,c O,d O,e O,x O,f O,g B-X,i O,j O"))
    assert "sentence 1 has 3 gold tokens and 2" in refused(rows("a O,b O,c O;d O"), rows("a O,b O;x O,d O"))


def test_tags_only_with_blank_lines_must_match_every_length():
    assert ranked(CONLL, rows(TAGS)) == (3, 0, 0)
    assert "sentence 1 has 5 gold tokens and 4 run tokens" in refused(CONLL, rows("O,O,O,O;O,O,O,O,O,O"))
    assert "sentence 1 has 4 gold tokens and 2" in refused(tagged("O O O O"), rows("O,O;O,O"))
    assert "agree up to sentence 2" in refused(CONLL, rows(TAGS + ";O"))


def test_masked_tokens_are_no_better_than_none():
    assert "sentence 1 has 2 gold tokens and 1" in refused(tagged("O O;O"), rows("_ O;_ O;_ O"))


def test_tags_only_without_blank_lines_must_match_the_count():
    result = nerscore.score(CONLL, without_blank_lines(rows(TAGS)))
    assert result.metrics["conll"].f1 == 100
    assert "alignment could not be checked" in result.warnings[0]
    assert "9 tags and the gold 10 tokens" in refused(CONLL, b"O\n" * 9)


@pytest.mark.parametrize(
    "run",
    [
        "B-X,O;O;B-X",
        "O;B-X,O;O;O;B-X",
        "O,B-X,O;O;O,B-X",
        "O,B-X,O,O,O,B-X",
        "B-X,O,O,B-X",
        "-DOCSTART-,B-X,O,O,-DOCSTART-,B-X",
    ],
)
def test_tags_only_with_or_without_docstart_rows(run):
    assert ranked(DOCUMENTS, rows(run)) == (2, 0, 0)


def test_a_row_for_docstart_must_be_o():
    assert "line 5: this row stands for a -DOCSTART-" in refused(DOCUMENTS, rows("O,B-X,O,O,B-X,O"))


def test_a_short_sentence_is_named_past_docstart_rows():
    gold = rows("-DOCSTART- O;a O,b O;c O,d O,e O;f O,g O")
    assert "sentence 3 has 2 gold tokens and 1 run token" in refused(
        gold, rows("O;O,O;O,O,O;O") + b"\nO\n" * 2
    )


def test_the_fix_for_another_text_fits_its_cause():
    gold = rows("für O,über O,schön O,a O,b O")
    assert "check the encoding" in refused(gold, gold, run_encoding="latin-1")
    assert "must be the first column" in refused(gold, rows("7 für O,3 über O,9 schön O,5 a O,8 b O"))
    assert "not the same sentence" in refused(gold, rows("x O,y O,z O"))


def test_tags_only_may_have_a_header_and_may_be_the_gold_or_the_text():
    assert ranked(CONLL, rows(f"label,{TAGS}")) == ranked(rows(TAGS), CONLL) == (3, 0, 0)
    assert len(nerscore.read_run(CONLL, nerscore.read_text(rows(TAGS))).spans) == 3

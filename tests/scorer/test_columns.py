"""Which column is which, and the tags and rows that are refused."""

import pytest

import nerscore
from tests.scorer.files import CONLL, GERMEVAL, entities, problems, ranked, refused, rows, tagged

TWO = rows("1 Elsby B-ORG B-LOC,2 baut O O")


@pytest.mark.parametrize(
    "run",
    [
        "Elsby B-ORG B-LOC,baut O O",
        "0 Elsby B-ORG B-LOC,1 baut O O",
        "1 Elsby NE B-ORG B-LOC,2 baut VV O O",
        "1 Elsby B-PER O B-ORG B-LOC,2 baut O O O O",
        "Elsby B-PER O B-ORG B-LOC,baut O O O O",
        "B-ORG B-LOC,O O",
        "B-PER O B-ORG B-LOC,O O O O",
        "Elsby B-ORG|B-LOC,baut O",
    ],
)
def test_germeval_layouts(run):
    result = nerscore.score(TWO, rows(run))
    assert (result.metrics["strict"].f1, result.warnings) == (100, ())


def test_four_tag_columns_are_gold_then_run():
    joined = rows("1 Elsby B-ORG B-LOC B-ORG O,2 baut O O B-PER O")
    assert ranked(joined, joined) == (1, 1, 1)


def test_one_tag_column_is_the_outer_level():
    result = nerscore.score(TWO, rows("Elsby B-ORG,baut O"))
    assert (result.metrics["outer"].f1, result.metrics["inner"].fn) == (100, 1)
    assert "outer level" in result.run.warnings[0]


@pytest.mark.parametrize("count", [3, 5])
def test_other_numbers_of_tag_columns_are_refused(count):
    assert f"{count} tag columns" in refused(TWO, rows(f"1 Elsby{' B-ORG' * count},2 baut{' O' * count}"))


@pytest.mark.parametrize("outside", ["0", "_", "-", ""])
def test_an_outer_level_with_a_wrong_outside_tag_is_not_passed_over(outside):
    run = GERMEVAL.replace(b"\tO\tO", f"\t{outside}\tO".encode()).replace(b"B-PER", outside.encode())
    assert problems(nerscore.score, GERMEVAL, run)[0].line == 3


@pytest.mark.parametrize(("repeats", "is_refused"), [(19, False), (20, True)])
def test_gold_and_prediction_side_by_side(repeats, is_refused):
    gold = rows(";".join(["1 Elsby B-LOC O,2 baut O O"] * repeats))
    run = gold.replace(b"B-LOC\tO", b"B-LOC\tB-LOC")
    if is_refused:
        assert "side by side" in refused(gold, run)
    else:
        assert ranked(gold, run) == (19, 19, 0)


def test_half_of_the_inner_level_may_repeat_the_outer():
    run = rows(";".join(["1 Elsby B-LOC B-LOC,2 Werft B-ORG B-LOC"] * 10))
    assert ranked(run, run) == (40, 0, 0)


@pytest.mark.parametrize(
    ("gold", "scheme"),
    [
        (GERMEVAL, "germeval"),
        (rows("Elsby B-ORG B-LOC,baut O O"), "germeval"),
        (rows("1 nichts O O"), "germeval"),
        (CONLL, "conll"),
        (rows("1951 CD B-NP O,Tovi NNP I-NP B-PER"), "conll"),
        (rows("rain NN B-NP O,falls VB B-VP O"), "conll"),
        (rows("1 Tovi B-PER,2 rows O"), "conll"),
        (rows("Jan B-P,dílo B-O"), "conll"),
        (rows("Jan B-P|B-pf,spí O"), "cnec2"),
        (b"<pf Jan> <no 2>", "cnec2"),
        (b"<pf Jan> <oc 2>", "cnec1"),
        (b"<PER Tovi> rows", "conll"),
    ],
)
def test_the_scheme_is_inferred(gold, scheme):
    assert nerscore.read_gold(gold).scheme.name == scheme


def test_a_typo_in_a_germeval_gold_does_not_change_its_scheme():
    assert "Did you mean 'PER'?" in str(problems(entities, GERMEVAL.replace(b"B-PER", b"B-PERS"))[0])


def test_a_gold_with_unclear_tag_columns_is_refused():
    gold = rows("Java B-Skill B-Skill,code I-Skill O")
    assert "unclear which" in str(problems(entities, gold)[0])
    assert entities(gold, format="conll") == [(0, 1, "Skill", 0)]
    own = nerscore.SCHEMES["germeval"].with_classes(["Skill"])
    assert entities(gold, scheme=own) == [(0, 2, "Skill", 0), (0, 1, "Skill", 1)]


def test_two_levels_under_a_flat_scheme_need_their_format_named():
    assert "unclear which" in str(problems(entities, GERMEVAL.replace(b"deriv", b""), scheme="conll")[0])
    outer = nerscore.read_gold(TWO, scheme="conll", format="germeval")
    assert list(outer.spans) == [(0, 1, "ORG", 0)]
    assert "only the outer level" in outer.warnings[0]


def test_the_format_is_not_judged_from_the_first_row():
    gold = nerscore.read_gold(rows("1 O,<b> O,{ O,Tovi B-PER,rows O"))
    assert gold.sentences() == [["1", "<b>", "{", "Tovi", "rows"]]


def test_an_index_gives_the_breaks_of_a_gold_without_blank_lines():
    assert nerscore.read_gold(GERMEVAL.replace(b"\n\n", b"\n")).sentence_starts.tolist() == [0, 5, 7]


@pytest.mark.parametrize("copies", [1, 300])
@pytest.mark.parametrize("gap", [b"", b"\n"])
def test_a_sentence_number_in_place_of_the_index(copies, gap):
    data = gap.join(rows(f"{number} a I-X,{number} b I-X,{number} c I-X") for number in range(2 * copies))
    gold = nerscore.read_gold(data)
    assert (gold.sentences(), len(gold.spans)) == ([["a", "b", "c"]] * 2 * copies, 2 * copies)


def test_an_index_that_is_mostly_1_is_no_sentence_number():
    gold = nerscore.read_gold(rows("1 a O,1 b O,1 c O,2 d O,1 e O,1 f O"))
    assert gold.sentence_starts.tolist() == [0, 1, 2, 4, 5, 6]


def test_a_double_spaced_gold_without_wider_gaps_is_refused():
    gold = (CONLL * 3).replace(b"\n\n", b"\n").replace(b"\n", b"\n\n")
    assert "blank line follows every row" in refused(gold, CONLL * 3)


def test_a_gold_of_single_words_is_not_taken_for_a_double_spaced_one():
    assert len(entities(rows("a B-X;b O;c I-Y;" * 10))) == 20


def test_docstart_rows_are_boundaries():
    gold = nerscore.read_gold(rows("-DOCSTART- -X- -X- O;a B-X,-DOCSTART- O,b I-X;c O"))
    assert gold.sentences() == [["a"], ["b"], ["c"]]
    assert gold.document_starts.tolist() == [0, 1]
    assert len(gold.spans) == 2


def test_further_columns_may_be_uneven():
    assert entities(b"Tovi N B-PER\nrows O\nfar A x O\naway A O\n") == [(0, 1, "PER", 0)]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("b\tN\t0", "digit zero"),
        ("b\tN\to", "letter 'O'"),
        ("b\tN\tB_PER", "Write 'B-PER'"),
        ("b\tN\tb-PER", "Write 'B-PER'"),
        ("b\tN\tPER-B", "Write 'B-PER'"),
        ("b\tN\tORG", "no B- or I- prefix"),
        ("b\tN\tS", "no B- or I- prefix"),
        ("b\tN\tB-", "no class"),
        ("b\tN\tB-I-PER", "starts with a tag's prefix"),
        ("b\tN\t[SEP]", "special label"),
        ("b\tN\t3", "label ids"),
        ("b\tN\tB-PER\u200b", r"'B-PER\u200b' holds an invisible character"),
        ("b\tN\tB-LOC,B-ORG", "is two tags"),
        ("b\tN\tB-LOC;I-ORG", "is two tags"),
        ("b\tN\tB-LOC+B-ORG+O", "is 3 tags"),
        ("b\tN\tB-PER/0.94", "probability after its tag. Write 'B-PER'"),
        ("b\tN\tB-PER:1.0", "probability after"),
        ("b\tN\tB-PER (0.94)", "probability after"),
        ("b\tN\tO|0.94", "probability after"),
        ("b\tN\tB-PER O", "separated by spaces"),
        ("b\tN\tB-PER|B-LOC", "nests deeper"),
        ("b\tN\t", "tag is empty or missing"),
        ("b\tI", "a tag or another field is missing"),
        ("b N O", "spaces where they have tabs"),
        ("b\tN\tO\tB-PER", "unclear which is the tag"),
        ("accuracy: 0.98", "title or a log message"),
    ],
)
def test_a_bad_row_is_refused_with_its_fix(row, words):
    gold = "a\tN\tO\n{}\nc\tN\tB-PER\nd\tN\tO\n"
    message = refused(gold.format("b\tN\tO").encode(), gold.format(row).encode())
    assert message.startswith("run, line 2: ")
    assert words in message


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (b"Tovi\nrows\n", "Each token needs one"),
        (b"Tovi rows\n", "is not a tag"),
    ],
)
def test_a_file_without_a_tag_column_is_refused(run, words):
    assert words in refused(rows("Tovi B-PER,rows O"), run)


def test_a_joined_row_without_its_prediction_is_refused():
    assert "line 1" in refused(rows("a B-X,b O,c O"), rows("a B-X ,b O O,c O O"))


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("B-LOCderv", "Did you mean 'LOCderiv'?"),
        ("B-PERS", "Did you mean 'PER'?"),
        ("S-PER", "Write 'B-PER'"),
        ("B", "without a class"),
    ],
)
def test_germeval_refuses_what_it_lacks(tag, words):
    assert words in refused(TWO, TWO.replace(b"B-ORG", tag.encode()))


def test_up_to_twenty_problems_are_listed_and_each_kind_is_among_them():
    found = problems(nerscore.score, tagged("O " * 40), tagged("0 " * 30 + "O " * 9 + "B_X"))
    assert [problem.line for problem in found] == [*range(1, 20), 40]


def test_bad_rows_and_bad_tags_are_listed_together():
    assert [p.line for p in problems(nerscore.score, CONLL, rows("a O,b,c 0,d O,e O"))] == [2, 3]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("{}/{}", "word/TAG pairs"),
        ("{}_{}", "word_TAG pairs"),
        ("{}", "no tags"),
    ],
)
def test_a_fault_of_the_whole_file_is_told_once(row, words):
    run = "\n".join(row.format(*line.split("\t")) for line in CONLL.decode().split("\n") if line)
    [problem] = problems(nerscore.score, CONLL, run.encode())
    assert words in problem.message


def test_swapped_levels_draw_a_warning():
    gold = rows("1 Elsby B-LOC O;" * 11)
    assert "far more entities" in nerscore.score(gold, gold.replace(b"B-LOC\tO", b"O\tB-LOC")).warnings[0]


@pytest.mark.parametrize(
    "row", [b" " * 50_000 + b"a\tB-X\n", b"a" + b"\t0.12345" * 768 + b"\tB-X\n"], ids=["gap", "wide"]
)
def test_very_long_rows(row):
    assert entities(row * 2) == [(0, 1, "X", 0), (1, 2, "X", 0)]


def test_a_docstart_row_may_have_an_index():
    gold = nerscore.read_gold(rows("1 -DOCSTART- O;1 a B-X,2 - O"))
    assert (gold.sentences(), gold.document_starts.tolist()) == ([["a", "-"]], [0])


@pytest.mark.parametrize("tag", ["B_ORG", "ORG"])
def test_an_outer_level_without_one_valid_tag_is_not_passed_over(tag):
    gold = rows("1 Elsby B-ORG O,2 baut O O,3 Boote O O")
    assert tag in refused(gold, rows(f"1 Elsby {tag} O,2 baut _ O,3 Boote _ O"))


def test_a_part_of_speech_is_no_outer_level():
    assert ranked(TWO, rows("1 Elsby PPER B-ORG B-LOC,2 baut PPER O O")) == (2, 0, 0)


def test_a_header_may_say_gold_if_there_are_no_other_tags():
    assert ranked(TWO, rows("id token gold_outer gold_inner") + TWO) == (2, 0, 0)


def test_a_comment_that_ends_in_a_tag_does_not_become_an_entity():
    [problem] = problems(entities, b"a O\n# text = die U-Bahn\nb B-X\n")
    assert (problem.line, "no comment" in problem.message) == (2, True)


def test_a_class_may_start_like_a_tag():
    data = rows("a B-B-cell,b I-B-cell,c B-T-cell")
    own = nerscore.SCHEMES["conll"].with_classes(["B-cell", "T-cell"])
    assert entities(data) == entities(data, scheme=own) == [(0, 2, "B-cell", 0), (2, 3, "T-cell", 0)]
    assert "tag's prefix" in problems(entities, rows("a B-B-cell,b B-I-cell"))[0].message


def test_cnec_depths_in_columns_are_not_read_as_the_innermost_alone():
    gold = b"<P<pf Jan> <ps Kos>> ji\n" * 10
    depths = rows("Jan B-P B-pf,Kos I-P B-ps,ji O O;" * 10)
    assert "'B-P|B-pf'" in refused(gold, depths)
    assert "'B-P|B-pf'" in problems(entities, depths)[0].message
    assert ranked(gold, rows("Jan B-pf B-pf,Kos B-ps B-pf,ji O O;" * 10)) == (10, 10, 20)

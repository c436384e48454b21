"""What is read from a column file, who decides it, and the line that says so."""

from dataclasses import replace

import pytest

import nerscore
from tests.scorer.files import CONLL, entities, problems, ranked, refused, rows

GOLD = rows("Tovi B-PER,rows O,to O,Elsby B-LOC")
# The gold's tags are in the column `g`, and a run that finds one entity of two in `p`.
FIELDS = {
    "t": ["Tovi", "rows", "to", "Elsby"],
    "g": ["B-PER", "O", "O", "B-LOC"],
    "p": ["B-PER", "O", "O", "O"],
    "n": ["1", "2", "3", "4"],
    "s": ["0.9", "0.8", "1.0", "0.7"],
    "c": ["B-NP", "B-VP", "B-PP", "B-NP"],
    "i": ["1", "0", "0", "0"],
    "o": ["O"] * 4,
    "_": ["B-PER", "_", "_", "_"],
}
HALF = (1, 0, 1)
FLAT, NESTED, LEVELS = (nerscore.SCHEMES[name] for name in ("conll", "nested", "germeval"))
SENTENCES = [["Tovi", "Marn", "rows", "to", "Peñalbo"], ["Quill", "Works", "shut", "in", "1951"]]


def table(columns, header=""):
    body = zip(*(FIELDS[column] for column in columns), strict=True)
    return "".join("\t".join(row) + "\n" for row in [header.split(), *body] if row).encode()


def lines(row):
    """CONLL, without blank lines, each row made from its place and its fields."""
    found, number = [], 0
    for sentence, text in enumerate(CONLL.decode().split("\n\n"), 1):
        for index, line in enumerate(text.splitlines(), 1):
            token, tag = line.split("\t")
            first = f"Sentence: {sentence}" if index == 1 else ""
            found.append(row.format(n=number, s=sentence, i=index, first=first, token=token, tag=tag))
            number += 1
    return "\n".join(found) + "\n"


@pytest.mark.parametrize("scheme", ["conll", "germeval", "nested"])
@pytest.mark.parametrize(
    ("columns", "header"),
    [
        ("tgp", "token gold pred"),
        ("tpg", "token y_pred y_true"),
        ("tpg", "word predictedLabel trueLabel"),
        ("tpg", "token prediction label"),
        ("tpg", "token tag gold"),
        ("tpg", "#token pred gold"),
        ("pgt", "system reference word"),
        ("ntpsg", "id token pred pred_score gold"),
        ("pg", "y_pred y_true"),
        ("np", "id tag"),
        ("tps", ""),
        ("pt", ""),
        ("tcps", ""),
    ],
)
def test_the_prediction_is_found_wherever_it_stands(columns, header, scheme):
    assert ranked(GOLD, table(columns, header), scheme=scheme) == HALF


@pytest.mark.parametrize("header", ["token pred gold", "token pred tag"])
def test_a_gold_is_read_from_the_golds_column(header):
    assert entities(table("tpg", header)) == entities(GOLD)


@pytest.mark.parametrize(
    ("columns", "header"),
    [
        ("tgps", ""),
        ("tgos", ""),
        ("tpg", "token pred1 pred2"),
        ("tpg", "token crf bert"),
        ("tpg", "word tag label"),
    ],
)
def test_two_columns_that_could_be_the_prediction_need_the_option(columns, header):
    run = table(columns, header)
    assert "--run-column, or in the upload's column field" in refused(GOLD, run)
    assert ranked(GOLD, run, run_column=columns.index("g") + 1) == (2, 0, 0)


@pytest.mark.parametrize(
    ("columns", "header"), [("tgi", ""), ("tg_", ""), ("tig", "token pred gold"), ("tg", "token gold pred")]
)
def test_a_faulty_prediction_does_not_get_the_golds_column_scored(columns, header):
    assert "tag" in refused(GOLD, table(columns, header))


@pytest.mark.parametrize("column", [2, "2", "mine", "MINE"])
def test_an_option_names_a_column_by_number_or_heading(column):
    assert ranked(GOLD, table("tpg", "token mine pred"), run_column=column) == HALF


@pytest.mark.parametrize("column", [1, 4, "0", "mine"])
def test_an_option_that_names_no_tag_column_is_refused(column):
    assert "no tag column" in refused(GOLD, table("tpg"), run_column=column)


@pytest.mark.parametrize("column", [2, "coarse"])
def test_a_schemes_column_decides_and_allows_simpler_runs(column):
    scheme = replace(FLAT, column=column)
    gold = table("tgo", "token coarse fine")
    for run in (
        table("tpg", "token coarse fine"),
        table("tp"),
        table("p"),
        table("ntp"),
        table("tp", "word tag"),
    ):
        assert ranked(gold, run, scheme=scheme) == HALF
    assert ranked(gold, gold, scheme=scheme, run_column=3) == (0, 0, 2)
    assert "--run-column" in refused(gold, table("tgp", "token coarse prediction"), scheme=scheme)


def test_under_two_levels_a_named_column_is_the_outer_one():
    assert entities(table("togp"), scheme=LEVELS, column=3) == entities(table("tgp"), scheme=LEVELS)
    alone = entities(table("tgp", "token gold pred"), scheme=LEVELS, column="gold")
    assert alone == entities(GOLD)


def test_a_header_may_put_the_inner_level_first():
    assert entities(table("tpg", "token inner outer")) == entities(table("tgp"))


def test_nested_entities_are_stacked_and_a_second_column_is_not_dropped():
    stacked = rows("Elsby B-ORG|B-LOC,Works I-ORG")
    assert entities(stacked, scheme=NESTED) == [(0, 2, "ORG", 0), (0, 1, "LOC", 1)]
    [problem] = problems(entities, rows("Elsby B-ORG B-LOC,Works I-ORG O"), scheme=NESTED)
    assert "--gold-column" in problem.message
    assert "'|'" in problem.message


def test_a_flat_gold_of_two_annotators_needs_the_option():
    gold = rows("Tovi B-PER B-PER,rows O O;" * 20)
    assert "--gold-column" in problems(entities, gold)[0].message
    assert nerscore.read_gold(gold, column=3).scheme.name == "conll"


def test_a_flat_gold_with_coarse_and_fine_tags_needs_the_option():
    gold = rows("Tovi B-PER B-pilot,rows O O,Elsby B-LOC B-town")
    assert "--gold-column" in problems(entities, gold)[0].message
    assert [name for _, _, name, _ in entities(gold, column=2)] == ["PER", "LOC"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{s}\t{token}\t{tag}"),
        ("", "s{s} {token} {tag}"),
        ("", "{s}\t{i}\t{token}\tNN\t{tag}"),
        ("", "{n}\t{s}.0\t{token}\t{tag}"),
        ("", "{first},{token},NN,{tag}"),
        ("", "{first}\t{token}\t{tag}"),
        ("", "{i}\t{n}7\t{token}\t{tag}"),
        ("Sentence #,Word,POS,Tag\n", "{first},{token},NN,{tag}"),
        (",sentence_id,words,labels\n", "{n},{s},{token},{tag}"),
        ("", "{token}\t{s}\t{tag}"),
        ("Sentence # Word POS Tag\n", "{s} {token} NN {tag}"),
        ("sentence_id words labels\n", "{n} {s} {token} {tag}"),
        ("words;labels;sentence_id\n", "{token};{tag};{s}"),
        ("doc_id,token_id,sent_id,token,ner\n", "d,{i},{s},{token},{tag}"),
    ],
)
def test_a_column_that_numbers_the_sentences(header, row):
    data = (header + lines(row)).encode()
    gold = nerscore.read_gold(data)
    assert (gold.sentences(), list(gold.spans)) == (SENTENCES, entities(CONLL))
    assert ranked(CONLL, data) == (3, 0, 0)


def test_a_text_without_labels_may_be_csv():
    text = nerscore.read_text(("sentence_id,word\n" + lines("{s},{token}")).encode())
    assert text.sentences() == SENTENCES


def test_what_a_spreadsheet_adds_loses_no_token():
    assert entities(b"sep=;\nid;word;tag\n1;a;O\n#N/A;b;B-X\n3;c;O\n") == [(1, 2, "X", 0)]


@pytest.mark.parametrize("pos", [["S", "I", "NN", "S"], [",", ",", "NN", ","]])
def test_parts_of_speech_are_neither_tags_nor_separators(pos):
    data = "\n".join(map(" ".join, zip(FIELDS["t"], pos, FIELDS["g"], strict=True)))
    gold = nerscore.read_gold(data.encode())
    assert (list(gold.spans), gold.column(0)) == (entities(GOLD), pos)


def test_csv_quoting():
    gold = nerscore.read_gold(b'token,tag\n",",O\n"""",O\n",O\n"a, ""b""",B-X\n5",O\n,\n;,"B-Y"\n')
    assert gold.sentences() == [[",", '"', '"', 'a, "b"', '5"'], [";"]]
    assert list(gold.spans) == [(3, 4, "X", 0), (5, 6, "Y", 0)]
    assert "double quotes" in problems(entities, b"a,O\n1,000,O\nb,B-X\n")[0].message


def conllu(*words):
    return "".join(f"{n}\t{form}\t_\tX\t_\t_\t0\tdep\t_\t{misc}\n" for n, form, misc in words).encode()


def test_conllu_with_the_tag_in_misc():
    words = [(1, "Tovi", "NE=B-PER"), ("2-3", "zum", "_"), (2, "zu", "_"), (3, "dem", "SpaceAfter=No")]
    words += [("3.1", "geht", "CopyOf=1"), (4, "Kai", "SpaceAfter=No|NE=B-LOC|Gloss=quay")]
    gold = nerscore.read_gold(b"# sent_id = 1\n" + conllu(*words))
    assert gold.sentences() == [["Tovi", "zu", "dem", "Kai"]]
    assert list(gold.spans) == entities(GOLD)
    assert b"NE=" not in nerscore.write_text(gold, range(len(gold.columns)))
    assert gold.layout.endswith("tags in column 10 ('NE')")


def test_a_key_of_misc_may_first_occur_late_in_a_long_file():
    gold = (conllu((1, "It", "_"), (2, "rains", "SpaceAfter=No")) + b"\n") * 10_000
    assert entities(gold + conllu((1, "Tovi", "NE=B-PER"))) == [(20_000, 20_001, "PER", 0)]


def test_two_keys_in_misc_need_the_option():
    gold = conllu((1, "Tovi", "a=B-PER|b=O"), (2, "rows", "a=O|b=B-X"))
    assert "--gold-column" in problems(entities, gold)[0].message
    assert entities(gold, column="b") == [(1, 2, "X", 0)]


def test_columns_after_the_tag_are_not_kept():
    gold = nerscore.read_gold(
        b"1\tTovi\tNE\tB-PER\tann\n2\trows\tVV\tO\t-\n3\tfar\tADV\tO\n4\toff\tADV\tO\t-\n"
    )
    assert (list(gold.spans), [column.to_list() for column in gold.columns]) == (
        [(0, 1, "PER", 0)],
        [["NE", "VV", "ADV", "ADV"]],
    )


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_a_sentence_of_tags_on_each_line(separator):
    run = "B-PER I-PER O O B-LOC\nB-ORG O O O O\n".replace(" ", separator)
    assert ranked(CONLL, run.encode()) == (2, 1, 1)
    assert "line 2: sentence 2 has 5 gold tokens and 4" in refused(CONLL, run[:-3].encode())
    assert ranked(rows("a B-X,b O;c O,d B-X"), f"B-X{separator}O\nO{separator}O\n".encode()) == HALF


@pytest.mark.parametrize("row", ["{} {}", "{}\t{}", "{} -X- _ {}", "{},{}", "{1}"])
def test_a_class_may_hold_spaces(row):
    tags = ["B-Work of Art", "I-Work of Art", "O", "B-Work"]
    data = "\n".join(row.format(*pair) for pair in zip(["a", "#b", "c", "d"], tags, strict=True))
    assert entities(data.encode()) == [(0, 2, "Work of Art", 0), (3, 4, "Work", 0)]


@pytest.mark.parametrize("name", ["I/O", "Web2.0", "loc.adm.town", "GO:0005", "R&D", "art-broadcast/tv"])
def test_a_class_may_hold_punctuation(name):
    assert entities(f"a\tB-{name}\nb\tO\n".encode()) == [(0, 1, name, 0)]


@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize(
    "row", ["#Elsby B_LOC", "#Elsby LOC", "#Elsby 0", "# b-LOC", "#Elsby town", "#Elsby"]
)
def test_a_hashtag_with_a_faulty_tag_is_no_comment(row, separator):
    gold = f"to O\n{row}\nby O\nboat O\n".replace(" ", separator).encode()
    assert [problem.line for problem in problems(entities, gold)] == [2]


@pytest.mark.parametrize("comment", ["# id 5a\tdomain=en", "# id 5a domain=en", "# sent_id = 5"])
def test_comments_in_a_text_without_labels(comment):
    text = nerscore.read_text(
        f"{comment}\na _ _ _\n# _ _ _\n\n{comment}\n# _ _ _\n#b _ _ _\n\nc _ _ _\n\n".encode() * 5
    )
    assert text.token_count == 25


@pytest.mark.parametrize(
    ("run", "layout"),
    [
        (table("tp"), "columns separated by tabs: tokens in column 1, tags in column 2"),
        (table("p"), "tags only, one on each line"),
        (b"B-PER O O O\n", "tags only, a sentence on each line"),
        (
            table("tpg", "word pred gold").replace(b"\t", b";"),
            "columns separated by semicolons: tokens in column 1 ('word'), tags in column 2 ('pred'); "
            "the tags in column 3 ('gold') are not read",
        ),
    ],
)
def test_the_result_says_what_was_read(run, layout):
    assert nerscore.score(GOLD, run).to_json()["layout"]["run"] == layout


def test_real_files(corpora):
    gold = nerscore.read_gold(corpora / "uner/en_ewt-ud-test.iob2")
    assert (gold.sentence_count, gold.token_count, len(gold.spans), gold.columns) == (2077, 25097, 1088, ())
    text = nerscore.read_text(corpora / "multiconer2/en-dev-unlabelled.conll")
    assert text.sentences() == nerscore.read_gold(corpora / "multiconer2/en-dev.conll").sentences()

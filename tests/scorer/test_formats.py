"""The formats that are not columns, and NameTag's stacked tags."""

import json

import pytest

import nerscore
from nerscore.files import decoding
from nerscore.files.formats import json_records
from tests.scorer.files import BRACKETS, CONLL, GERMEVAL, entities, problems, ranked, refused, rows


def lines(*records):
    return "\n".join(map(json.dumps, records)).encode()


def with_spans(*spans):
    keys = ("start", "end", "label", "level")
    return lines(
        {"tokens": ["a", "b", "c"], "spans": [dict(zip(keys, span, strict=False)) for span in spans]}
    )


def test_what_separates_tokens_in_brackets():
    gold = nerscore.read_gold("TV<n_ 3>x a\tb\xa0c\u200bd &lt;&amp;lt;&gt;".encode())
    assert gold.sentences() == [["TV", "3", "x", "a", "b", "c\u200bd", "<&lt;>"]]
    assert list(gold.spans) == [(1, 2, "n_", 0)]


def test_a_bracket_sentence_may_end_like_a_tag():
    assert nerscore.read_gold(b"<pf Karel> I").sentences() == [["Karel", "I"]]


@pytest.mark.parametrize("run", [b"Jan I\n", b"Jan I\n\n"])
def test_a_bracket_run_without_entities(run):
    assert ranked(b"<pf Jan> I", run) == (0, 0, 1)


def test_tokens_without_tags_are_not_a_cnec_run_without_entities():
    assert "is not a tag" in refused(b"<pf Jan> jede", b"Jan\njede\n")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("<pf Jan", "does not end"),
        ("Jan>", "closes no entity"),
        ("1 < 2", "no label"),
        ("<pf> Jan", "no tokens"),
    ],
)
def test_broken_brackets(line, words):
    [problem] = problems(entities, f"<gu Brno> je\n{line}\n<gu Brno> ne\n".encode())
    assert problem.line == 2
    assert words in problem.message


def test_cnec_xml():
    xml = b'<?xml version="1.0"?>\n<doc>\nTV<ne type="n_">3</ne>x &amp;lt;\n\n'
    xml += b'<ne type="P"><ne type="pf">A</ne></ne>\n</doc>'
    gold = nerscore.read_gold(xml)
    assert gold.sentences() == [["TV", "3", "x", "&lt;"], ["A"]]
    assert list(gold.spans) == [(1, 2, "n_", 0), (4, 5, "P", 0), (4, 5, "pf", 1)]
    assert gold.text.lines.tolist() == [3, 3, 3, 3, 5]


def test_nametag_xml_needs_no_root():
    xml = b'<sentence><ne type="gu"><token>a b</token></ne></sentence>\n'
    xml += b"<sentence><token>&lt;</token></sentence>"
    assert nerscore.read_gold(xml).sentences() == [["a b"], ["<"]]


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        ('<?xml version="1.0"?>\n<!DOCTYPE d [<!ENTITY a "b">]>\n<doc>&a;</doc>', "entity declarations"),
        ("<doc>\nA & B\n</doc>", "&amp;"),
        ('<doc>\n<ne type="gu">a\nb</ne>\n</doc>', "does not end in its line"),
        ("<doc>\n<ne>a</ne>\n</doc>", "has no type"),
        ('<doc>\n<entity type="gu">a</entity>\n</doc>', "'entity' is not part of this format"),
        ("<sentence>\nloose<token>a</token></sentence>", "outside a token"),
        ('<sentence>\n<ne type="gu"></ne><token>a</token></sentence>', "no <token>"),
        ('<sentence>\n<token><ne type="gu">a</ne></token></sentence>', "inside a <token>"),
    ],
)
def test_broken_xml(xml, words):
    [problem] = problems(entities, xml.encode())
    assert problem.line == 2
    assert words in problem.message


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-P|B-pf,I-P|I-pf", [(0, 2, "P"), (0, 2, "pf")]),
        ("B-P|B-pf,I-P|I-ps", [(0, 2, "P"), (0, 1, "pf"), (1, 2, "ps")]),
        ("B-P|B-pf,B-P|I-pf", [(0, 1, "P"), (0, 1, "pf"), (1, 2, "P"), (1, 2, "pf")]),
        ("B-P|B-pf,I-pf", [(0, 1, "P"), (0, 1, "pf"), (1, 2, "pf")]),
    ],
)
def test_a_stacked_tag_continues_only_if_those_before_it_do(tags, expected):
    assert [span[:3] for span in entities(rows(tags), scheme="cnec2")] == expected


def test_vertical_ids_count_sentence_ends():
    assert ranked(BRACKETS, "1,2\tP\tJan Novák\n10\tgu\tKolín\n".encode()) == (2, 0, 4)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("1,3\tP\tJan jede", "not consecutive"),
        ("6,7,8\tP\t. Pak", "not tokens of one sentence"),
        ("7\tgu\tPak", "not tokens of one sentence"),
        ("0\tpf\tJan", "not tokens of one sentence"),
        ("99\tpf\tJan", "not tokens of one sentence"),
        ("1\tpf\tJan\n9\tgu\tKolín\n8\tic\tŠkola", "most rows' text"),
        ("1\tpf\tJan\n2\tps\tNovák\nBrna", "not an entity's row"),
    ],
)
def test_broken_vertical(run, words):
    assert words in refused(BRACKETS, run.encode())


def test_vertical_with_one_altered_text_warns():
    result = nerscore.score(BRACKETS, "1\tpf\tJan\n2\tps\tNovák\n5\tgu\tPrahy".encode())
    assert "'Prahy' where the gold has 'Brna'" in result.warnings[0]


def test_vertical_is_a_run_only():
    assert "only be a run" in str(problems(entities, b"1,2\tP\tJan Novak\n")[0])


def test_an_empty_vertical_run_needs_its_format_named():
    assert len(nerscore.read_run(b"", nerscore.read_gold(BRACKETS), format="nametag-vertical").spans) == 0


def test_json_lines_with_two_levels():
    record = {
        "id": "7",
        "tokens": ["a", "b\u2028\n"],
        "ner_tags": ["B-ORG", "I-ORG"],
        "nested_ner_tags": ["O", "B-LOC"],
    }
    gold = nerscore.read_gold(lines(record))
    assert (gold.scheme.name, gold.sentences()) == ("germeval", [["a", "b\u2028\n"]])
    assert list(gold.spans) == [(0, 2, "ORG", 0), (1, 2, "LOC", 1)]


@pytest.mark.parametrize(("outer", "inner"), [("outer", "inner"), (0, 1), (1, 2), (None, None), (None, 1)])
def test_json_levels(outer, inner):
    assert entities(with_spans((1, 2, "LOC", inner), (0, 2, "ORG", outer))) == [
        (0, 2, "ORG", 0),
        (1, 2, "LOC", 1),
    ]


def test_a_json_level_of_one_throughout_is_outer_and_says_so():
    gold = nerscore.read_gold(with_spans((0, 1, "PER", 1)), scheme="germeval")
    assert list(gold.spans) == [(0, 1, "PER", 0)]
    assert "level 1" in gold.warnings[0]


@pytest.mark.parametrize(
    ("data", "scheme", "words"),
    [
        (lines({"tokens": ["a"], "ner_tags": [3]}), None, "label ids"),
        (lines({"tokens": ["a", "b"], "ner_tags": ["O"]}), None, 'has 2 items and "ner_tags" has 1'),
        (lines({"tokens": ["a"], "bio": ["O"]}), None, "only 'tokens', 'bio'"),
        (lines({"tokens": "a b", "ner_tags": ["O"]}), None, "not a list"),
        (lines({"tokens": ["\0"], "ner_tags": ["O"]}), None, "NUL"),
        (
            lines({"tokens": ["a"], "ner_tags": ["O"]}, {"tokens": ["a"], "spans": []}),
            None,
            "but the first has",
        ),
        (b"{'tokens': ['a'], 'ner_tags': ['O']}", None, "not JSON"),
        (with_spans((0, 12, "PER")), None, "not characters"),
        (with_spans((1, 1, "PER")), None, "does not fit"),
        (with_spans((0, 1.0, "PER")), None, "is not like"),
        (with_spans((0, 1, "PER", "top")), None, "level"),
        (with_spans((0, 2, "X"), (1, 2, "Y")), "conll", "'Y' entity 'b' overlaps"),
        (with_spans((0, 2, "gu"), (1, 3, "ic")), "cnec2", "not cross"),
        (with_spans((0, 2, "PER", 0), (1, 3, "LOC", 0)), "germeval", "on the outer level"),
        (with_spans((0, 3, "PER"), (0, 2, "LOC"), (0, 1, "ORG")), "germeval", "third level"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_json_lines(data, scheme, words):
    assert words in str(problems(entities, data, scheme=scheme)[0])


def test_a_json_run_that_keeps_the_gold_beside_its_prediction_is_refused():
    run = lines({"tokens": ["a"], "ner_tags": ["B-X"], "predictions": ["O"]})
    assert "'predictions' beside" in refused(rows("a B-X"), run)


@pytest.mark.parametrize(
    "text",
    [
        b"Tag\n#\njede\n\n1951\n",
        b"#\tsource\t[2020]\n1\tTag\n2\t#\n3\tjede\n\n1\t1951\n",
        b"Tag\tNN\n#\tZ\njede\tV\n\n1951\tC\n",
        b"token\tlemma\nTag\ttag\n#\t#\njede\tjet\n\n1951\t1951\n",
        b"Tag O\n# O\njede B-X\n\n1951 O\n",
        b"Tag # jede\n1951\n",
        b"<pf Tag> # jede\n1951\n",
        lines({"tokens": ["Tag", "#", "jede"], "ner_tags": [0, 0, 0]}, {"tokens": ["1951"]}),
    ],
)
def test_text_without_labels(text):
    corpus = nerscore.read_text(text)
    assert corpus.sentences() == [["Tag", "#", "jede"], ["1951"]]
    assert len(corpus.spans) == 0


@pytest.mark.parametrize(
    "gold", [CONLL, GERMEVAL, BRACKETS, rows("a x N O,# y V B-X"), rows("a x B-pf,b y O")]
)
def test_the_test_file_reads_back_and_takes_tags(gold):
    gold = nerscore.read_gold(gold)
    text = nerscore.write_text(gold, range(len(gold.columns)))
    back = nerscore.read_text(text, scheme=gold.scheme)
    assert back.sentences() == gold.sentences()
    assert [column.to_list() for column in back.columns] == [column.to_list() for column in gold.columns]
    run = b"\n".join(line and line + b"\tO" for line in text.split(b"\n")) if b"\t" in text else None
    assert ranked(gold, run or nerscore.write(back)) == (0, 0, len(gold.spans))


@pytest.mark.parametrize(
    ("gold", "format", "words"),
    [
        (BRACKETS, "conll", "loses 3 of 6 entities"),
        (GERMEVAL, "conll", "loses 1 of 4 entities"),
        (rows("1 a B-ORG O,2 b I-ORG B-LOC,3 c O I-LOC"), "brackets", "loses 1 of 2 entities"),
        (rows("1 a O B-LOC"), "nametag-xml", "level of 1 entity is lost"),
        (b"New York\tB-X\n", "brackets", "in 1 token"),
        (b"Mona\tB-Work of art\n", "cnec-xml", "'Work of art'"),
        (rows("-DOCSTART- O,a B-X"), "jsonl", "document boundaries"),
    ],
)
def test_a_lossy_conversion_says_so(gold, format, words):
    assert words in nerscore.losses(nerscore.read_gold(gold), format)[0]


def test_cnec_in_conll_columns_is_the_flat_view():
    flat = nerscore.write(nerscore.read_gold(BRACKETS), "conll")
    assert entities(flat) == [(0, 2, "P", 0), (4, 5, "G", 0), (7, 9, "I", 0)]


@pytest.mark.parametrize(
    "run", [b'"1"\t"pf"\t"Jan"\n', b"# a model\n1\tpf\tJan\n", b"ids\tlabel\ttext\n1\tpf\tJan\n5\tgu\tBrna\n"]
)
def test_vertical_in_quotes_or_under_a_heading(run):
    assert ranked(BRACKETS, run)[:2] == (run.count(b"pf") + run.count(b"gu"), 0)


@pytest.mark.parametrize(
    ("other", "is_refused"),
    [
        ('"model_output": ["O"]', True),
        ('"Predictions": [0]', True),
        ('"predictions": ["B-X"]', False),
        ('"pred_scores": [0.5]', False),
        ('"predicates": ["go"]', False),
    ],
)
def test_json_is_refused_only_if_another_key_could_be_the_run(other, is_refused):
    run = f'{{"tokens": ["a"], "ner_tags": ["B-X"], {other}}}'.encode()
    if is_refused:
        assert "either could be the run" in refused(rows("a B-X"), run)
    else:
        assert ranked(rows("a B-X"), run) == (1, 0, 0)


def test_a_json_array_must_hold_objects():
    assert ranked(rows("a B-X"), b'[{"tokens": ["a"], "ner_tags": ["B-X"]}]') == (1, 0, 0)
    assert "one object per line" in refused(rows("a B-X"), b'[["O", "B-X"], ["O"]]')


@pytest.mark.parametrize("block", [1, 7, 60, 10_000])
def test_a_json_array_reads_alike_wherever_its_blocks_end(block, monkeypatch):
    monkeypatch.setattr(json_records, "_BLOCK", block)
    values = [{"text": "ř}]😀", "spans": [{"start": 0}, {}]}, 12.5, {}, {"id": "}"}]
    pieces = [json.dumps(value, ensure_ascii=False, indent=1) for value in values]
    data = ("\n[" + ",\n\n".join(pieces) + "\n]\n").encode()
    assert list(json_records.read_records(data, "run")) == list(zip([2, 12, 14, 16], values, strict=True))
    for broken, line, cause in [
        (data.replace(b'"start":', b'"start"'), 6, "not JSON here (Expecting ':'"),
        (data.replace(b'"id"', b"id"), 17, "not JSON here (Expecting property name"),
        (data[:-2], None, "cut short"),
    ]:
        [problem] = problems(list, json_records.read_records(broken, "run"))
        assert problem.line == line
        assert cause in problem.message


def test_utf8_is_checked_across_blocks(monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", 3)
    gold = rows("Řeř😀 B-X,ž O")
    assert nerscore.read_gold(gold).tokens() == ["Řeř😀", "ž"]
    [problem] = problems(entities, gold.strip() + b"\n\xc5")
    assert problem.line == 3
    assert "0xC5 is not valid UTF-8" in problem.message


def test_a_models_tags_inside_xml_are_named_as_such():
    run = b"<doc>\n<PER>Jan</PER> jede\n</doc>"
    assert "marked inside the text" in refused(b"<pf Jan> jede\n", run)


def test_an_xml_comment_neither_ends_a_sentence_nor_shifts_the_lines():
    gold = nerscore.read_gold(b'<doc>\n<!-- a\nb -->\n<ne type="pf">Jan</ne> <!-- c\n--> je\n</doc>')
    assert (gold.sentences(), gold.text.line_of(0)) == ([["Jan", "je"]], 4)

"""A file as people really save it scores exactly as its clean twin does."""

import gzip
import re
from unicodedata import normalize

import pytest

import nerscore
from tests.scorer.files import BRACKETS, CONLL, GERMEVAL, entities, problems, ranked, refused, rows, zipped


def each_row(change):
    return lambda data: b"\n".join(change(line) if line else line for line in data.split(b"\n"))


def header(data):
    names = {2: b"Token\tLabel", 4: b"id\tword\touter\tinner"}
    return names[data.split(b"\n")[0].count(b"\t") + 1] + b"\n" + data


def in_quotes(row):
    return b"\t".join(b'"' + field.replace(b'"', b'""') + b'"' for field in row.split(b"\t"))


ANY_FORMAT = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "cr-cr-lf": lambda data: data.replace(b"\n", b"\r\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "no-final-newline": bytes.rstrip,
    "extra-blank-lines": lambda data: b"\n\n" + data.replace(b"\n\n", b"\n\n\n\n") + b"\n\n",
    "lines-of-spaces-and-tabs": lambda data: data.replace(b"\n\n", b"\n \t \n") + b"\t\n",
    "trailing-tabs": each_row(lambda row: row + b"\t\t"),
    "trailing-spaces": each_row(lambda row: row + b" \t "),
    "decomposed": lambda data: normalize("NFD", data.decode()).encode(),
    "gzip": gzip.compress,
    "zip": lambda data: zipped({"a/": b"", "a/b/run": data, "__MACOSX/a/._run": b"x", "a/.DS_Store": b"x"}),
    "gzip-in-zip": lambda data: zipped({"run.gz": gzip.compress(data)}),
}
COLUMNS = {
    "spaces": lambda data: data.replace(b"\t", b" "),
    "aligned-spaces": lambda data: data.replace(b"\t", b"    "),
    "spaces-and-trailing-tabs": each_row(lambda row: row.replace(b"\t", b" ") + b"\t"),
    "spaces-around-fields": lambda data: data.replace(b"\t", b" \t "),
    "no-break-spaces-after-tags": each_row(lambda row: row + "\xa0".encode()),
    "index-as-float": each_row(lambda row: re.sub(rb"^(\d)\t", rb"\1.0\t", row)),
    "quotes": each_row(in_quotes),
    "quotes-and-spaces": each_row(lambda row: in_quotes(row).replace(b"\t", b" ")),
    "quotes-but-not-on-numbers": each_row(lambda row: re.sub(rb'^"(\d)"', rb"\1", in_quotes(row))),
    "commas": lambda data: data.replace(b"\t", b","),
    "semicolons-and-header": lambda data: header(data).replace(b"\t", b";").replace(b"\n\n", b"\n;\n"),
    "commas-and-quotes": lambda data: each_row(in_quotes)(header(data)).replace(b"\t", b","),
    "commas-and-spaces": lambda data: data.replace(b"\t", b", "),
    "scores-last": each_row(lambda row: row + b"\t0.93"),
    "header": header,
    "header-again": lambda data: header(data).replace(b"\n\n", b"\n\n" + header(data).splitlines(True)[0]),
    "header-in-quotes": lambda data: each_row(in_quotes)(header(data)),
    "header-after-a-comment": lambda data: b"# made by a tagger\n" + header(data),
    "comments": lambda data: b"# text = vitamin B\n" + data.replace(b"\n\n", b"\n\n#\tsource\t[2020]\t\n"),
    "spaces-and-comments": lambda data: b"#\tsource\t[2020]\n# so do I\n" + data.replace(b"\t", b" "),
}


# These have tests of their own.
TESTED_APART = ("conll", "germeval", "hipe", "brat", "label-studio")


def figures(gold, run):
    """The whole result but the line that says how each file was read."""
    return nerscore.score(gold, run).to_json() | {"layout": None}


def assert_twins(clean, changed, gold):
    expected = figures(gold, clean)
    assert expected["metrics"][gold.scheme.ranking_metric]["f1"] == 100
    assert figures(gold, changed) == expected


@pytest.mark.parametrize("change", ANY_FORMAT)
@pytest.mark.parametrize("format", [name for name in nerscore.FORMATS if name not in TESTED_APART])
def test_any_format(format, change):
    gold = nerscore.read_gold(BRACKETS)
    clean = nerscore.write(gold, format)
    assert_twins(clean, ANY_FORMAT[change](clean), gold)


@pytest.mark.parametrize("change", ANY_FORMAT | COLUMNS)
@pytest.mark.parametrize("clean", [CONLL, GERMEVAL], ids=["conll", "germeval"])
@pytest.mark.parametrize("copies", [1, 300], ids=["whole", "sampled"])
def test_columns(clean, change, copies):
    clean = b"\n".join([clean] * copies)
    changed = (ANY_FORMAT | COLUMNS)[change](clean)
    assert_twins(clean, changed, nerscore.read_gold(clean))
    assert figures(changed, clean) == figures(clean, clean)


def test_a_file_of_many_blocks_keeps_its_lines():
    gold = b"\n".join([CONLL] * 6000)
    [problem] = problems(nerscore.score, gold, gold.removesuffix(b"O\n") + b"0\n")
    assert problem.line == gold.count(b"\n")


@pytest.mark.parametrize(
    "token", ['"', '""', "#", "NA", "null", "O", "\xad", "\x85", "\x96", "\u2028", "\x0c", "\xa0", "Tag"]
)
@pytest.mark.parametrize("separator", ["\t", " "])
def test_tokens_are_opaque(token, separator):
    data = f"{token}\tB-X\nand\tO\nthen\tO\n{token}\tO\nends\tO\n".replace("\t", separator).encode()
    gold = nerscore.read_gold(data)
    assert gold.sentences() == [[token, "and", "then", token, "ends"]]
    assert list(gold.spans) == [(0, 1, "X", 0)]


def test_a_token_may_hold_a_space_or_be_empty():
    assert nerscore.read_gold(b"New York\tB-LOC\n\tO\nx\tO\n").sentences() == [["New York", "", "x"]]
    assert nerscore.read_gold(b"a B-LOC\n\tO\nx O\n").sentences() == [["a", "", "x"]]


def test_a_quote_token_among_quoted_fields():
    for quote in (b'""""', b'"""', b'"\\""', b'"'):
        assert nerscore.read_gold(quote + b'\t"O"\n"a"\t"B-X"\n"b"\t"O"\n').sentences() == [['"', "a", "b"]]


def test_tabs_with_only_the_quotes_that_pandas_and_excel_need():
    saved = b'""""\tO\n"5"""\tO\n","\tO\na\tB-X\n'
    assert nerscore.read_gold(saved).sentences() == [['"', '5"', ",", "a"]]
    assert nerscore.read_gold(saved + b'"\tO\n').sentences() == [['""""', '"5"""', '","', "a", '"']]


def test_decomposed_classes_are_the_same_classes():
    gold = rows("Brno B-Město")
    assert ranked(gold, normalize("NFD", gold.decode()).encode()) == (1, 0, 0)


def test_with_an_index_a_hash_line_is_always_a_comment():
    assert nerscore.read_gold(rows("# url O O,1 # O O,2 a B-PER O")).sentences() == [["#", "a"]]


def test_a_first_row_with_a_bad_tag_is_no_header():
    assert "line 1: 'PER' has no B-" in refused(rows("Tag PER,x O,y O"), rows("Tag O,x O,y O"))
    assert "line 1: '0' is the digit zero" in refused(rows("word 0,x O,y O"), rows("word O,x O,y O"))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "utf-8"])
def test_a_named_encoding(encoding):
    data = CONLL.decode().encode(encoding)
    result = nerscore.score(data, data, gold_encoding=encoding, run_encoding=encoding)
    assert result.gold.tokens()[4] == "Peñalbo"
    assert result.to_json() == nerscore.score(CONLL, CONLL).to_json()


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 5), ("utf-16", 1), ("utf-16-le", 5)])
def test_an_encoding_is_never_guessed(encoding, line):
    message = refused(CONLL.replace(b"\n", b"\r").decode().encode(encoding), CONLL)
    assert message.startswith(f"gold, line {line}:")
    assert "--gold-encoding" in message


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
@pytest.mark.parametrize("named", [None, "latin-1"])
def test_a_byte_order_mark_names_its_encoding(encoding, named):
    message = refused(CONLL, CONLL.decode().encode(encoding), run_encoding=named)
    assert f"the file is {encoding.upper()}" in message
    assert message.endswith(f": {encoding}")


@pytest.mark.parametrize("encoding", ["klingon", "hex", "punycode", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    assert "not a known encoding" in refused(CONLL, CONLL, run_encoding=encoding)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zipped({"a.tsv": CONLL, "b/c.tsv": CONLL}), "2 files: 'a.tsv', 'b/c.tsv'"),
        (zipped({".hidden": CONLL}), "no file"),
        (zipped({"[Content_Types].xml": b"", "xl/workbook.xml": b""}), "spreadsheet"),
        (zipped({"inner.zip": zipped({"run": CONLL})}), "archive in an archive"),
        (zipped({"run": CONLL})[:-30], "damaged"),
        (gzip.compress(CONLL)[:-9], "damaged"),
        (b"%PDF-1.4", "PDF"),
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a\0\t\0O\0", "UTF-16"),
        (b"# only a comment\n", "no tokens"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_one_text_file_is_refused(data, words):
    assert words in refused(CONLL, data)


def test_a_missing_file_is_refused(tmp_path):
    assert "cannot be opened" in str(problems(entities, tmp_path / "absent")[0])


@pytest.mark.parametrize(
    "path", ["../run", "a/../../run", "/tmp/run", "..\\run", "C:\\run", "\\\\host\\a\\run", "../.run"]
)
def test_a_zip_path_that_leads_outside_is_refused(path):
    assert "outside" in refused(CONLL, zipped({path: CONLL}))
    assert "outside" in refused(CONLL, zipped({"run": CONLL, path: b""}))


@pytest.mark.parametrize("path", ["./run", "a/../run", "run..tsv", "a:b/run", "a\\run"])
def test_a_zip_path_that_stays_inside(path):
    assert ranked(CONLL, zipped({"/": b"", path: CONLL})) == (3, 0, 0)


@pytest.mark.parametrize("format", ["conll", "tags"])
@pytest.mark.parametrize("copies", [1, 300])
def test_doubled_line_ends(format, copies):
    gold = nerscore.read_gold(b"\n".join([CONLL] * copies))
    clean = nerscore.write(gold, format)
    doubled = clean.replace(b"\n", b"\n\n")
    assert_twins(clean, doubled, gold)
    assert_twins(clean, doubled.replace(b"\n", b"\n\n"), gold)
    assert_twins(clean, doubled.replace(b"\n\n\n\n", b"\n\n\n"), gold)
    assert nerscore.signature(nerscore.read_gold(doubled)) == nerscore.signature(gold)


def test_sentences_of_one_token_stay_apart_despite_extra_blank_lines():
    clean = rows(";".join(["a I-X"] * 30))
    spaced = clean.replace(b"\n\n", b"\n\n\n", 2)
    assert ranked(spaced, clean) == ranked(clean, spaced) == (30, 0, 0)


def test_a_hash_token_may_have_a_space_after_its_tag():
    assert entities("#\tB-X\xa0\na\tO\n".encode()) == [(0, 1, "X", 0)]


@pytest.mark.parametrize(
    "gold", ["B-PER I-PER O B-LOC", "B-PER O O B-LOC", "B-PER O B-LOC\nO B-ORG O", "B-PER I-PER\nO B-LOC"]
)
def test_a_few_sentences_of_tags_that_have_one_length_are_no_columns(gold):
    run = gold.replace("B-PER", "B-LOC")
    in_lists = nerscore.score(*([line.split() for line in side.splitlines()] for side in (gold, run)))
    assert nerscore.score(gold.encode(), run.encode()).to_json()["metrics"] == in_lists.to_json()["metrics"]

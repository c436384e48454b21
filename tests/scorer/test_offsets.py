"""Raw text with character offsets: brat, JSON, Label Studio, and runs of tokens on them."""

import gzip
import json
import zipfile
from io import BytesIO

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import nerscore
from nerscore.files import source
from nerscore.limits import Budget
from tests.scorer.files import CONLL, problems, ranked, refused, rows, zipped

TEXTS = {"a": "\ufeffMíra 😀 Tolvane\r\nsaw Lake Enne.\r\n", "b": "North and south Osterby", "c": "Nothing"}
ANN = {
    "a": "T1\tPER 1 15\tMíra 😀 Tolvane\nR1\tSaw Arg1:T1 Arg2:T2\n#1\tAnnotatorNotes T1\tsee 1 2\n"
    "T2\tLOC 21 30\tLake Enne\n",
    "b": "T1\tLOC 0 5;16 23\tNorth Osterby\nT2\tLOC 10 23\tsouth Osterby\n",
    "c": "",
}
SPANS = {
    "a": [{"start": 1, "end": 15, "label": "PER"}, {"start": 21, "end": 30, "label": "LOC"}],
    "b": [{"fragments": [[0, 5], [16, 23]], "label": "LOC"}, {"start": 10, "end": 23, "label": "LOC"}],
    "c": [],
}
RAW_FORMATS = ("brat", "jsonl", "label-studio")


def brat(annotations=ANN, texts=(), encoding="utf-8", folder=""):
    files = {f"{folder}{name}.ann": ann for name, ann in annotations.items()}
    files |= {f"{folder}{name}.txt": text for name, text in dict(texts).items()}
    return zipped({name: content.encode(encoding) for name, content in files.items()})


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def one(text, *spans, **keys):
    return lines({"id": "d", "text": text, "spans": list(spans), **keys})


def task(result, key="annotations", **more):
    values = [{"type": "labels", "value": {"start": s, "end": e, "labels": [n]}} for s, e, n in result]
    return {"id": 77, key: [{"result": values}], "data": {"id": "d", "text": "Mira rows"}, **more}


GOLD = brat(texts=TEXTS, folder="gold/")
MIRA = one("Mira rows", [0, 4, "PER"])


def test_offsets_count_the_text_as_stored():
    gold = nerscore.read_gold(GOLD)
    assert gold.spans.quotes(gold.text) == ["Míra 😀 Tolvane", "Lake Enne", "North Osterby", "south Osterby"]
    assert (gold.text.documents(), gold.scheme.name, gold.text.format) == (TEXTS, "nested", "brat")
    assert gold.layout == "brat standoff: 3 documents, offsets in characters"


@pytest.mark.parametrize(
    "run",
    [
        brat(),
        brat(texts=TEXTS, folder="other/folder/"),
        brat({name: "\ufeff" + ann.replace("\n", "\r\n") for name, ann in ANN.items()}),
        brat({name: ann.replace("\t", "  ").replace("\n", " \n\n") for name, ann in ANN.items()}),
        lines(*({"id": name, "entities": SPANS[name]} for name in "cba")),
        lines(*({"spans": SPANS[name]} for name in "abc")),
        json.dumps([{"id": n, "text": TEXTS[n], "label": SPANS[n]} for n in "bac"], indent=2).encode(),
    ],
    ids=range(7),
)
def test_one_run_in_many_shapes(run):
    result = nerscore.score(GOLD, run)
    assert (result.metrics["exact"].tp, result.metrics["exact"].f1, result.warnings) == (4, 100, ())


def test_a_folder_is_read_as_its_zip(tmp_path):
    nerscore.save(nerscore.read_gold(GOLD), tmp_path / "gold")
    for name in ("Thumbs.db", ".DS_Store", "annotation.conf"):
        (tmp_path / "gold" / name).write_bytes(b"\0\xff")
    assert ranked(tmp_path / "gold", brat()) == (4, 0, 0)
    assert ranked(tmp_path / "gold/b.ann", ANN["b"].encode()) == (2, 0, 0)


def test_the_text_to_label_keeps_the_order_of_documents():
    names = ["y/a", "x/a.b", "x/a-1"]
    gold = nerscore.read_gold(brat(dict.fromkeys(names, ""), dict.fromkeys(names, "x")))
    text = nerscore.read_text(nerscore.write_text(gold))
    assert gold.text.document_ids == text.text.document_ids == ("a-1", "a.b", "a")


def test_saving_never_mixes_two_corpora(tmp_path):
    for _ in range(2):
        nerscore.save(nerscore.read_gold(GOLD), tmp_path)
    with pytest.raises(FileExistsError, match="not part of this corpus"):
        nerscore.save(nerscore.read_gold(MIRA), tmp_path, "brat")


def test_the_encoding_applies_to_both_kinds_of_file():
    gold = brat({"d": "T1\tPER 2 6\tMíra\n"}, {"d": "é Míra"}, "latin-1")
    assert "d.ann, line 1: the byte 0xED" in str(problems(nerscore.read_gold, gold)[0])
    assert list(nerscore.read_gold(gold, encoding="latin-1").spans) == [(2, 6, "PER", 0)]


@pytest.mark.parametrize(
    "record",
    [
        {"label": [[0, 4, "PER"]]},
        {"label": ["sports"], "entities": [{"id": 9, "start_offset": 0, "end_offset": 4, "label": "PER"}]},
        {"label": [{"start": 0, "end": 4, "text": "Mira", "labels": ["PER"]}]},
        {
            "tokens": [{"text": "Mira", "start": 0, "end": 4}, {"text": "rows", "start": 5, "end": 9}],
            "spans": [{"start": 0, "end": 4, "token_start": 0, "token_end": 0, "label": "PER"}],
        },
    ],
    ids=["doccano", "doccano-relations", "label-studio-min", "prodigy"],
)
def test_annotation_tools(record):
    gold = nerscore.read_gold(lines({"text": "Nobody"}, {"text": "Mira rows", **record}))
    assert (gold.spans.quotes(gold.text), gold.classes) == (["Mira"], ("PER",))


def test_label_studio_reads_a_runs_predictions_and_a_golds_annotations():
    both = json.dumps([task([(0, 4, "PER")]) | task([(5, 9, "PER")], "predictions")]).encode()
    assert ranked(both, both) == (0, 1, 1)
    assert ranked(both, both, run_column="annotations") == (1, 0, 0)


def test_label_studio_annotations_that_differ_need_a_ground_truth():
    versions = task([(0, 4, "PER")])["annotations"] + task([])["annotations"]
    assert "2 annotations that differ" in refused(json.dumps([task([], annotations=versions)]).encode(), MIRA)
    versions[0]["ground_truth"] = True
    assert ranked(json.dumps([task([], annotations=versions)]).encode(), MIRA) == (1, 0, 0)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (brat({"a": "", "b": ""}), "the run lacks 1 document: 'c'"),
        (brat(ANN | {"z": ""}), "the gold lacks 1 document of the run: 'z'"),
        (lines({"spans": []}), "the run has 1 document and the gold 3"),
        (lines(*({"id": name, "spans": []} for name in "abca")), "'a' occurs twice"),
        (lines({"id": "a", "spans": []}, {"spans": []}), "only some documents have an id"),
        (lines(*({"id": name, "text": TEXTS[name]} for name in "abc")), "no object has a list of entities"),
        (brat(ANN | {"c": "T1\tX 3 99\n"}), "c.ann, line 1: in 'c', the offsets 3 to 99 are no stretch"),
        (brat(ANN | {"c": "T1\tX 0.0 3.0\tNot\n"}), "is not an entity's line"),
        (brat(ANN | {"c": "1\tX 0 3\tNot\n"}), "is not an entity's line"),
        (brat(texts=TEXTS | {"c": "Nothink"}), "at offset 6 it has 'k' and the gold 'g'"),
        (brat(texts=TEXTS | {"a": TEXTS["a"].replace("\r", "")}), "each CRLF line end as one character"),
        (b'```json\n{"id": "a", "spans": [[1, 5, "X"]]}\n```', "line 1: the line is not JSON"),
        (rows("O,O;O"), "tags without tokens"),
        (b"1,2\tPER\tMira\n", "the gold is raw text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(run, words):
    assert words in refused(GOLD, run)


def test_a_gold_needs_both_files_of_each_document():
    assert "'b.txt'" in refused(brat({"a": ""}, {"a": "x", "b": "y"}), MIRA)
    assert "'b' has no text" in refused(brat({"a": "", "b": ""}, {"a": "x"}), MIRA)


def test_a_text_that_only_ends_differently_draws_a_warning():
    [warning] = nerscore.score(GOLD, brat(texts=TEXTS | {"c": "Nothing\n"})).warnings
    assert "'c' differs from the gold's" in warning


@pytest.mark.parametrize(
    ("text", "start", "end", "cause"),
    [
        ("so Mira rows", 3, 6, "inclusive"),
        ("éé Mira rows", 5, 9, "UTF-8 bytes"),
        ("😀 Mira rows", 3, 7, "UTF-16 units"),
        ("a\r\nb\r\nMira rows", 4, 8, "CRLF"),
        ("\ufeffso Mira rows", 3, 7, "without the byte order mark"),
        ("so Mira rows", 4, 8, "count from 1"),
        ("so Mira rows", 8, 12, "give 'rows', but the entity quotes 'Mira'. Offsets count"),
    ],
)
def test_the_likely_cause_of_a_quote_that_does_not_fit(text, start, end, cause):
    assert cause in refused(one(text), brat({"d": f"T1\tPER {start} {end}\tMira\n"}))
    assert cause in refused(one(text), one(text, {"start": start, "end": end, "label": "X", "text": "Mira"}))


@pytest.mark.parametrize("other", [[[5, 9, "PER"]], [], ["Mira"], "<PER>Mira</PER> rows"])
def test_the_gold_beside_a_prediction_is_never_scored(other):
    assert "--run-column" in refused(MIRA, one("Mira rows", [0, 4, "PER"], prediction=other))


def test_the_column_option_picks_a_key():
    assert ranked(MIRA, one("Mira rows", [0, 4, "PER"], ours=[[5, 9, "PER"]]), run_column="ours") == (0, 1, 1)
    run = lines({"words": ["a"], "ner_tags": ["B-X"], "chunk_tags": ["B-NP"], "model_tags": ["O"]})
    assert "'model_tags' beside 'ner_tags'" in refused(rows("a B-X"), run)
    assert ranked(rows("a B-X"), run, run_column="model_tags") == (0, 0, 1)


@pytest.mark.parametrize("key", ["ner", "tags", "labels"])
def test_other_keys_of_tags(key):
    assert ranked(rows("a B-X"), lines({"words": ["a"], "pos": ["NN"], key: ["B-X"]})) == (1, 0, 0)


def test_parts_of_speech_under_tags_are_passed_over():
    assert ranked(rows("a B-X"), lines({"words": ["a"], "tags": ["NN"], "labels": ["B-X"]})) == (1, 0, 0)


TOKENS = {
    "a": "Míra B-PER,😀 I-PER,Tol I-PER,vane I-PER;saw O,Lake B-LOC,Enne I-LOC,. O",
    "b": "North O,and O,south B-LOC,Osterby I-LOC",
    "c": "Nothing O",
}


def test_a_run_of_tokens_is_found_in_the_text():
    run = ";".join(TOKENS.values())
    assert ranked(GOLD, rows(run)) == (3, 0, 1)
    assert ranked(GOLD, rows(run.replace("B-LOC,Enne", "B-LOC;Enne"))) == (2, 2, 2)
    assert ranked(GOLD, rows(run.replace(";Nothing O", ",Nothing I-LOC"))) == (3, 1, 1)
    message = refused(GOLD, rows(run.replace("saw O,", "")))
    assert "line 6: the tokens do not spell" in message
    assert "document 'a', offset 17" in message
    assert "the run has nothing more" in refused(GOLD, rows(TOKENS["a"]))


def test_column_files_are_matched_by_name():
    files = {f"run/{name}.conll": rows(TOKENS[name]) for name in "cab"}
    run = zipped(files | {"run/Thumbs.db": b"\0"})
    assert ranked(GOLD, run) == (3, 0, 1)
    assert ranked(run, run) == (3, 0, 0)
    assert nerscore.read_text(nerscore.write_text(nerscore.read_gold(run))).text.document_ids == tuple("abc")
    assert "b.conll, line 3" in refused(GOLD, zipped(files | {"run/b.conll": rows("N O,a O,s B_X,O O")}))
    del files["run/b.conll"]
    assert "lacks 1 document: 'b'" in refused(run, zipped(files))


def test_offsets_on_a_gold_of_tokens_need_their_text_and_whole_tokens():
    gold = rows("Mira B-PER,rows O")
    assert ranked(gold, MIRA) == (1, 0, 0)
    assert "does not start and end where tokens do" in refused(gold, one("Mira rows", [0, 3, "PER"]))
    assert "The gold has tokens" in refused(gold, brat({"d": "T1\tPER 0 4\tMira"}))


def test_tokens_and_raw_text_are_matched_by_id_in_any_order():
    raw = lines(
        {"id": "b", "text": "so Mira", "spans": [[3, 7, "X"]]}, {"id": "a", "text": "Enne", "spans": []}
    )
    tokens = zipped({"a.conll": rows("Enne O"), "b.conll": rows("so O,Mira B-X")})
    assert ranked(raw, tokens) == ranked(tokens, raw) == (1, 0, 0)
    assert ranked(
        nerscore.read_gold(raw), nerscore.read_gold(nerscore.write(nerscore.read_gold(raw), "brat"))
    ) == (1, 0, 0)


@st.composite
def raw_corpora(draw):
    ids = st.sampled_from(["a", "b", "7", "x/a", "y/a", "é.1"])
    texts = draw(st.dictionaries(ids, st.text("aT1 é😀\r\n\t\ufeff\u2028", max_size=12), min_size=1))
    text, entities = nerscore.Corpus.from_documents(texts, "nested"), []
    for mark, document in zip(text.text.document_marks.tolist(), texts.values(), strict=True):
        for edges in draw(st.lists(st.sets(st.integers(mark, mark + len(document)), max_size=4), max_size=3)):
            if fragments := list(zip(sorted(edges)[::2], sorted(edges)[1::2], strict=False)):
                entities.append((fragments, draw(st.sampled_from("XY"))))
    return text.with_spans(nerscore.Spans.from_fragments(entities))


@given(raw_corpora())
@settings(max_examples=40, phases=[Phase.generate])
def test_what_is_written_without_a_loss_is_read_back(corpus):
    for format in RAW_FORMATS:
        written = nerscore.write(corpus, format)
        gold = nerscore.read_gold(written)
        if not nerscore.losses(corpus, format):
            assert gold.text.documents() == corpus.text.documents()
            assert ranked(corpus, written) == (len(corpus.spans), 0, 0)
        test_file = nerscore.write_text(gold)
        assert test_file == nerscore.write_text(gold.with_spans([]))
        text = nerscore.read_text(test_file).text
        assert (text.format, text.documents()) == (format, gold.text.documents())
    if corpus.token_count:
        for format in ("conll", "nametag-conll", "nametag-xml", "brackets"):
            nerscore.read_run(nerscore.write(corpus, format), corpus, format=format)


def test_tokens_become_raw_text_and_back():
    for format in ("brat", "label-studio"):
        raw = nerscore.read_gold(nerscore.write(nerscore.read_gold(CONLL), format))
        assert raw.text.documents() == {"1": "Tovi Marn rows to Peñalbo\nQuill Works shut in 1951"}
        assert ranked(CONLL, nerscore.write(raw, "conll")) == (3, 0, 0)


def test_losses_and_endings():
    gold = nerscore.read_gold(GOLD)
    assert nerscore.losses(gold, "label-studio") == ["each fragment becomes an entity in 1 entity with a gap"]
    assert "loses 1 of 5 entities" in " ".join(nerscore.losses(gold, "conll"))
    endings = [
        nerscore.file_ending(gold),
        nerscore.file_ending(gold, "jsonl"),
        nerscore.text_file_ending(gold),
    ]
    assert endings == [".zip", ".jsonl", ".zip"]


def test_an_id_never_leads_outside_the_folder():
    gold = nerscore.read_gold(lines({"id": "../up", "text": "x", "spans": []}))
    assert list(nerscore.read_members(nerscore.write(gold, "brat"))) == ["%2E%2E%2Fup.ann", "%2E%2E%2Fup.txt"]
    assert "'../up'" in nerscore.losses(gold, "brat")[0]


def test_members_are_packed_reproducibly():
    files = {"a/é.txt": b"1", "b": b""}
    packed = nerscore.pack_members(files)
    assert nerscore.read_members(packed) == files
    assert {member.date_time[0] for member in zipfile.ZipFile(BytesIO(packed)).infolist()} == {1980}


def test_folders_and_zips_keep_the_limits_of_a_file(tmp_path):
    def why(files):
        return problems(nerscore.read_members, files)[0].message

    folder = tmp_path / "run"
    folder.mkdir()
    (tmp_path / "other").write_text("x")
    (folder / "a.ann").symlink_to(tmp_path / "other")
    assert "link that leads outside" in why(folder)
    assert "leads outside" in why(zipped({"a.ann": "", "x/../../b.ann": ""}))
    assert "twice" in why(zipped({"a.ann": "", "./a.ann": ""}))
    (folder / "a.ann").unlink()
    for name in "abc":
        (folder / name).write_bytes(bytes(400))
    packed = nerscore.pack_members(nerscore.read_members(folder))
    for each in (folder, packed):
        assert "larger than" in problems(source.open_source, each, "x", Budget(bytes=1000))[0].message
        assert "more than 2 files" in problems(source.open_source, each, "x", Budget(files=2))[0].message
    small = {f"{name}.conll.gz": gzip.compress(b"a O\n" * 100) for name in "abc"}
    assert "larger than" in problems(source.gunzip_members, small, "x", Budget(bytes=1000))[0].message


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PAR1\x15\x04\x15\xfe", "Parquet"),
        (b"x\x9c\xcb\x48\xcd", "spaCy"),
        (b'<?xml version="1.0"?>\n<treex_document>\n</treex_document>', "Treex"),
    ],
)
def test_files_of_other_tools_are_named(data, words):
    assert words in refused(CONLL, data)

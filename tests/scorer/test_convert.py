"""`convert` and `check` on raw text, on a language model's output, and with a class list."""

import json
from pathlib import Path

import pytest

import nerscore
from nerscore.cli import main
from tests.scorer.files import CONLL, ranked, refused, rows, zipped
from tests.scorer.test_offsets import GOLD, lines

TEXT = "Mira saw Lake Enne, and Enne saw Mira.\nMirage"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("text").write_bytes(lines({"id": "d", "text": TEXT}, {"id": "e", "text": "Quill"}))
    Path("gold.zip").write_bytes(GOLD)
    Path("conll").write_bytes(CONLL)

    def run(arguments, data=b""):
        Path("run").write_bytes(data)
        return main(arguments.split()), "".join(capsys.readouterr())

    return run


def written():
    run = nerscore.read_gold("out")
    return [f"{quote}/{span[2]}" for quote, span in zip(run.spans.quotes(run.text), run.spans, strict=True)]


MARKED = "<PER>Mira</PER> saw <LOC>Lake Enne</LOC>, and Enne saw <PER>Mira</PER>.\nMirage"
STRINGS = [["Mira", "PER"], ["Lake Enne", "LOC"]]


@pytest.mark.parametrize(
    "run",
    [
        f"{MARKED}\nQuill\n".encode(),
        f"Here is the text:\n```\n{MARKED.replace('and', 'while')}\nQuill\n```".encode(),
        zipped({"d.txt": MARKED, "e.txt": "Quill"}),
        lines({"id": "e", "output": "Quill"}, {"id": "d", "text": TEXT, "output": MARKED}),
        lines({"text": MARKED}, {"text": "Quill"}),
        lines({"entities": [{"text": words, "type": name} for words, name in STRINGS]}, {"entities": []}),
        lines({"id": "d", "entities": {"PER": ["Mira"], "LOC": ["Lake Enne"]}}, {"id": "e", "entities": {}}),
        lines({"PER": ["Mira", "Mira"], "LOC": ["Lake  Enne"]}, {"PER": []}),
        lines({"response": f"```json\n{json.dumps(STRINGS)}\n```"}, {"response": "[]"}),
        lines(STRINGS, []),
        b"```json\n" + lines({"entities": STRINGS}, {"entities": []}) + b"```",
        lines([{"entity": words, "label": name} for words, name in STRINGS], []),
    ],
    ids=range(12),
)
def test_model_output_is_refused_as_a_run_and_placed_by_convert(command, run):
    assert "nerscore convert" in refused(lines(*({"id": n, "text": "x", "spans": []} for n in "de")), run)
    status, said = command("convert run out --to jsonl --against text", run)
    assert (status, written()) == (0, ["Mira/PER", "Lake Enne/LOC", "Mira/PER"])
    assert "placed 3 entities by guess, and could not place 0" in said


def test_what_cannot_be_placed_is_reported(command):
    strings = [["Enne", "PER"], ["Lake Enne", "LOC"], ["Davo", "PER"], "Mira"]
    run = lines({"entities": strings}, {"output": "<ORG>Quills</ORG> <LOC>ahead"})
    _, said = command("convert run out --to jsonl --against text", run)
    assert written() == ["Lake Enne/LOC", "Enne/PER"]
    for words in ("could not place 4", "'d': 'Davo' as 'PER'", "no class", "'e': 'Quills'", "never closed"):
        assert words in said


def test_model_output_on_a_text_of_tokens(command):
    run = "<PER>Tovi Marn</PER> rows to <LOC>Peñ</LOC>albo\n<ORG><PER>Quill</PER> Works</ORG> shut in 1951"
    _, said = command("convert run out --to conll --against conll", run.encode())
    assert written() == ["Tovi Marn/PER", "Quill Works/ORG"]
    assert "inside a token" in said
    assert "nests deeper" in said


@pytest.mark.parametrize(
    "run",
    [
        rows("<b>x</b> B-X,y O"),
        rows("TOKEN NE-COARSE-LIT NEL-LIT NEL-METO MISC,<b>x</b> B-X _ _ _,y O _ _ _"),
        rows("1 <b>x</b> x X _ _ 0 root _ name=B-X,2 y y X _ _ 1 dep _ _"),
    ],
    ids=["conll", "hipe", "conllu"],
)
def test_markup_in_a_token_is_no_model_output(run):
    assert ranked(run, run) == (1, 0, 0)


@pytest.mark.parametrize("output", ["folder", "out.zip"])
def test_brat_is_written_to_a_folder_or_a_zip(command, output):
    assert command(f"convert conll {output} --to brat") == (0, "")
    assert Path(output).is_dir() == (output == "folder")
    assert command(f"convert {output} out --to conll")[0] == 0
    assert ranked(CONLL, "out") == (3, 0, 0)


def test_without_labels_nothing_of_them_is_left(command):
    gold = zipped({"d.txt": "Mirage is near\n" * 5, "d.ann": "T1\tPER 0 4\tMira", "e.txt": "x", "e.ann": ""})
    texts = nerscore.write_text(nerscore.read_gold(gold))
    assert "add an .ann file" in command("convert run out --to conll", texts)[1]
    for source in (gold, texts):
        assert command("convert run out --to conll --no-labels", source)[0] == 0
        assert (nerscore.read_gold("out").tokens(), written()) == (["Mirage", "is", "near"] * 5 + ["x"], [])


def test_check_states_the_layout(command):
    status, said = command("check gold.zip --against gold.zip")
    assert status == 0
    assert "3 documents, 4 entities.\nIt was read as brat standoff" in said


def test_check_holds_a_run_to_the_classes_of_a_labelled_text(command):
    status, said = command("check run --against conll", CONLL.replace(b"-LOC", b"-loc"))
    assert (status, "'loc' as 'LOC'" in said) == (0, True)
    status, said = command("check run --against conll", CONLL.replace(b"-LOC", b"-X").replace(b"-PER", b"-Y"))
    assert (status, "the task lacks the class of 2" in said) == (1, True)


def test_check_takes_the_column(command):
    run = lines({"tokens": ["a"], "ner_tags": ["B-X"], "ours": ["O"]})
    assert command("check run", run)[0] == 1
    assert "0 entities" in command("check run --column ours", run)[1]

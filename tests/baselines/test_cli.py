import shutil

import pytest

import nerscore
from nerbaselines.cli import main
from tests.baselines.corpora import as_raw, look_alikes, made_up


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("scheme", ["conll", "germeval", "cnec2"])
def test_training_and_tagging_give_a_run_that_scores(call, tmp_path, scheme):
    gold = made_up(scheme, seed=1)
    (tmp_path / "train").write_bytes(nerscore.write(made_up(scheme)))
    (tmp_path / "dev").write_bytes(nerscore.write(gold))
    (tmp_path / "text").write_bytes(nerscore.write_text(gold))
    status, output, log = call("train", "train", "--model", "model", "--dev", "dev")
    assert status == 0
    assert f"Scheme: {scheme}" in output
    assert f"Development F1 ({gold.scheme.ranking_metric}): 100.00" in output
    assert log.count("Training the CRF") == 1
    assert call("tag", "text", "--model", "model", "--output", "run")[0] == 0
    assert (tmp_path / "run").read_bytes() == nerscore.write(gold)


@pytest.mark.parametrize(("text", "run"), [("texts", "run"), ("texts.zip", "run.zip")])
def test_brat_and_a_scheme_file_give_a_folder_or_a_zip(call, tmp_path, text, run):
    gold = as_raw(made_up("cnec2", seed=1))
    (tmp_path / "task.toml").write_text('entities = "nested"\nmetrics.ner.match = "exact"')
    nerscore.save(as_raw(made_up("cnec2")), "train", "brat")
    (tmp_path / "texts").mkdir()
    for name, document in gold.text.documents().items():
        (tmp_path / "texts" / f"{name}.txt").write_bytes(document.encode())
    shutil.make_archive("texts", "zip", "texts")
    assert call("train", "train", "--model", "model", "--scheme", "task.toml")[0] == 0
    for _ in range(2):
        assert call("tag", text, "--model", "model", "--output", run)[0] == 0
    assert (tmp_path / run).is_dir() == (run == "run")
    assert list(nerscore.read_run(run, gold).spans) == list(gold.spans)


def test_a_hipe_text_gets_a_hipe_run(call, tmp_path):
    for name, seed in (("train", 0), ("gold", 1)):
        (tmp_path / name).write_bytes(nerscore.write(made_up("conll", seed=seed), "hipe"))
    call("train", "train", "--model", "model", "--gold-column", "NE-COARSE-LIT")
    call("tag", "gold", "--model", "model", "--output", "run")
    assert (tmp_path / "run").read_bytes() == (tmp_path / "gold").read_bytes()


def test_the_options_reach_the_model(call, tmp_path):
    corpus, places = look_alikes(0)
    (tmp_path / "train").write_bytes(nerscore.write(corpus).replace(b"see", b"s\xe9e"))
    (tmp_path / "places").write_text("\n".join([*places, "Köln"]), encoding="utf-8")
    (tmp_path / "text").write_bytes(b"s\xe9e\nK\xf6ln\ntoday\n")
    options = "--recipe paper --language en --gazetteer places --columns none --encoding latin-1"
    _, output, _ = call("train", "train", "--model", "model", *options.split())
    assert "the paper recipe" in output
    assert "Language: English" in output
    call("tag", "text", "--model", "model", "--output", "run", "--encoding", "latin-1", "--to", "tags")
    assert (tmp_path / "run").read_text().split() == ["O", "B-LOC", "O"]


def test_a_terminal_gets_a_bar(call, trained, tmp_path, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "text").write_text("nothing\nhere\n")
    _, _, log = call("tag", "text", "--model", trained("conll"), "--output", "run")
    assert "━" in log
    assert "100%" in log


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("train missing --model new", 1, "missing: the file cannot be opened"),
        ("train bad --model new", 1, "bad, line 2"),
        ("train good --model new --language xx", 1, "no lemmas for the language 'xx'"),
        ("train good --model new --scheme xx", 2, "xx"),
        ("train good --model new --columns lemma", 2, "numbers such as 0,1"),
        ("train good --model good", 2, "also being read"),
        ("tag good --model bad --output new", 1, "not a nerbaselines model"),
        ("tag good --model bad --output good", 2, "also being read"),
        ("tag good --model bad --output missing/new", 1, "cannot be written"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(call, tmp_path, arguments, status, message):
    files = {"good": b"Wien B-LOC\nist O\n", "bad": b"Wien B-LOC\nist 0\nda O\n"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    found, output, log = call(*arguments.split())
    assert (found, output) == (status, "")
    assert message in log
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == files

import json
import zipfile
from pathlib import Path

import pytest

import nerscore
from nerscore.cli import main
from tests.comparison.made_up import contestants

FILES = ["gold.tsv", "weak.tsv", "strong.tsv"]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold, runs = contestants("germeval", [0.3, 0.9])
    for name, corpus in zip(FILES, [gold, *runs], strict=True):
        Path(name).write_bytes(nerscore.write(corpus))


@pytest.fixture
def compare(capsys):
    def call(*arguments):
        try:
            status = main(["compare", *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


def test_overlap_on_the_real_runs(corpora, compare):
    folder, names = corpora / "germeval2014", ["microner", "bilstm", "germaner"]
    status, out, _ = compare(
        folder / "NER-de-test.tsv", *(folder / f"runs/{name}.tsv" for name in names), "--json"
    )
    found = json.loads(out)
    assert (status, found["systems"]) == (0, [*names, "gold"])
    expected = {
        (3, 0): (7015, 9591),
        (3, 1): (3991, 9274),
        (3, 2): (5291, 9514),
        (0, 1): (4091, 8958),
        (0, 2): (5453, 9210),
        (1, 2): (3459, 7894),
    }
    counts = found["findings"]["overlap"]
    for (a, b), (agreeing, counted) in expected.items():
        assert (counts["agreeing"][a][b], counts["counted"][a][b]) == (agreeing, counted)
        assert found["overlap"][a][b] == found["overlap"][b][a] == agreeing / counted


def test_json_follows_the_order_of_the_arguments(compare):
    found = json.loads(compare(*FILES, "weak.tsv", "--json")[1])
    assert found["systems"] == ["weak", "strong", "weak (2)", "gold"]
    assert (found["ranks"], found["tiers"]) == ([2, 1, 2], [2, 1, 2])
    assert found["p_values"][0] == [1, 1 / 10_001, 1]
    assert found["overlap"][0][2] == 1
    assert found["metrics"][1]["strict"]["recall"] <= found["oracle_recall"] <= 100
    assert "suspects" not in found["findings"]


def test_tables_go_to_the_terminal_and_one_run_gets_its_own_errors(compare):
    assert "Pairwise significance" in compare(*FILES)[1]
    assert "Confusion of classes: weak" in compare(*FILES[:2], "--train", "strong.tsv")[1]
    out = compare(*FILES, "--sections", "overlap", "--markdown")[1]
    assert [line for line in out.splitlines() if line.startswith("#")] == [
        "### Word overlap",
        "### Word overlap in counts",
    ]


def test_report_and_kit_are_written(compare):
    assert compare(*FILES, "--html", "r.html", "--kit", "k.zip", "--sections", "significance") == (0, "", "")
    assert "Intervals and tiers" in Path("r.html").read_text("utf-8")
    with zipfile.ZipFile("k.zip") as kit:
        assert "figures/intervals.pdf" in kit.namelist()
    assert compare(*FILES, "--html")[1].startswith("<!doctype html>")


def test_runs_with_one_file_name_are_told_apart_by_their_folders(compare):
    for name in FILES[1:]:
        Path(name[:-4]).mkdir()
        Path(name).rename(f"{name[:-4]}/run.tsv")
    found = json.loads(compare("gold.tsv", "weak/run.tsv", "strong/run.tsv", "--json")[1])
    assert found["systems"] == ["weak/run.tsv", "strong/run.tsv", "gold"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--html", "weak.tsv", "gold.tsv", "strong.tsv"], "left as it is"),
        ([*FILES, "--html", "x", "--kit", "x"], "a file of their own"),
        ([*FILES, "--json", "--html"], "only one thing"),
        ([*FILES, "--html", "no/such/r.html"], "cannot write"),
        ([*FILES, "--metric", "conll"], "They have strict, loose"),
        ([*FILES, "--sections", "plots"], "no section 'plots'"),
        ([*FILES, "--trials", "0"], "above 0"),
    ],
)
def test_a_wrong_call_is_explained_and_overwrites_nothing(compare, arguments, message):
    before = [Path(name).read_bytes() for name in FILES]
    status, out, err = compare(*arguments)
    assert (status, out) == (2, "")
    assert message in err
    assert [Path(name).read_bytes() for name in FILES] == before


def test_every_bad_run_is_named(compare):
    Path("bad.tsv").write_bytes(Path("weak.tsv").read_bytes().replace(b"B-PER", b"B_PER", 1))
    status, out, err = compare(*FILES, "bad.tsv", "absent.tsv")
    assert (status, out) == (1, "")
    assert "bad.tsv, line" in err
    assert "absent.tsv" in err


def test_a_teams_file_as_windows_saves_it(compare):
    Path("teams.toml").write_bytes(
        '\ufeff["Plzeň"]\r\nruns = ["weak", "strong"]\r\nmethods = ["CRF"]\r\n'.encode()
    )
    assert json.loads(compare(*FILES, "--teams", "teams.toml", "--json")[1])["systems"] == ["Plzeň", "gold"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[A", "not TOML"),
        (b"['Pl\xe9']", "not TOML in UTF-8"),
        (b"runs = 1", "is not a table"),
        (b"[weak]\nmethod = []", "unknown key 'method'"),
        (b"[weak]\nmethods = 'CRF'", "list of strings for methods"),
        (b"[weak]\nrole = 1", "string for role"),
        (b"[A]\nruns = ['other']", "from among 'weak', 'strong'"),
        (b"[weak]\n[B]\nruns = ['weak']", "no other team has"),
    ],
)
def test_a_bad_teams_file_is_refused_with_its_cause(compare, content, message):
    Path("teams.toml").write_bytes(content)
    status, _, err = compare(*FILES, "--teams", "teams.toml")
    assert status == 1
    assert message in err


def test_the_listing_has_a_row_for_each_error(compare):
    kinds = json.loads(compare(*FILES[:2], "--json")[1])["findings"]["errors"]["runs"][0]["kinds"]
    title, head, *rows = compare(*FILES[:2], "--sections", "listing", "--csv")[1].strip().splitlines()
    assert (title, head) == ("Errors of weak", "Sentence,Line,Kind,Gold,Run")
    assert len(rows) == sum(kinds.values())
    assert sum(",Missed," in row for row in rows) == kinds["missed"]


def test_folders_and_zips_under_a_scheme_file_list_errors_by_document_and_offset(compare):
    Path("task.toml").write_text('title = "Drugs"\nentities = "nested"\n[metrics.half]\nmatch = "partial"\n')
    text = nerscore.Corpus.from_documents({"a": "Ansa", "b": "aus\r\nElsby Nord"}, "nested")
    Path("gold.zip").write_bytes(nerscore.write(text.with_spans([(10, 20, "LOC", 0)]), "brat"))
    Path("run.v2").mkdir()
    Path("run.v2/a.ann").write_text("")
    Path("run.v2/b.ann").write_text("T1\tLOC 5 10\tElsby\n")
    status, out, _ = compare("gold.zip", "run.v2/", "--scheme", "task.toml", "--sections", "listing", "--csv")
    assert (status, *out.strip().splitlines()) == (
        0,
        "Errors of run.v2",
        "Document,Offset,Kind,Gold,Run",
        'b,5,Wrong boundary,"Elsby Nord [LOC, 5:15]","Elsby [LOC, 5:10]"',
    )
    before = Path("gold.zip").read_bytes()
    assert "no paper kit" in compare(*FILES, "--kit", "gold.zip")[2]
    assert Path("gold.zip").read_bytes() == before


def test_the_column_options_choose_each_sides_tags(compare):
    Path("both.tsv").write_text("token\tfirst\tsecond\nAnsa\tB-PER\tB-PER\nElsby\tB-LOC\tO\n")
    options = ["--gold-column", "first", "--run-column", "3", "--train", "both.tsv", "--scheme", "conll"]
    found = json.loads(compare("both.tsv", "both.tsv", *options, "--json")[1])
    assert [found["metrics"][0]["conll"][count] for count in ("tp", "fp", "fn")] == [1, 0, 1]
    assert found["data"]["Train"]["entities"] == 2

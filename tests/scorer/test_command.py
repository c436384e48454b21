import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import nerscore
from nerscore.cli import main
from nerscore.official import conlleval
from tests.scorer.files import BRACKETS, CONLL, GERMEVAL, problems, rows

FILES = {
    "gold": GERMEVAL,
    "run": GERMEVAL.replace(b"B-PER", b"I-LOC"),
    "bad": GERMEVAL.replace(b"B-PER", b"B-MISC"),
    "short": GERMEVAL.replace(b"3\tbaut\tO\tO\n", b""),
    "text": nerscore.write_text(nerscore.read_gold(GERMEVAL)),
    "czech": BRACKETS,
    "czech-text": nerscore.write_text(nerscore.read_gold(BRACKETS)),
    "vertical": b"1\tpf\tJan\n",
    "latin": CONLL.decode().encode("latin-1"),
    "conll": CONLL,
    "conll-text": nerscore.write_text(nerscore.read_gold(CONLL)),
}


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Runs the command among FILES, and returns its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    for name, data in FILES.items():
        Path(name).write_bytes(data)

    def call(line, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


@pytest.mark.parametrize("line", ["--help", "score --help"])
def test_help_fits_the_terminal(line, call, monkeypatch):
    heights = []
    for width in ("50", "200"):
        monkeypatch.setenv("COLUMNS", width)
        heights.append(call(line)[1].count("\n"))
    assert heights[0] > heights[1]


def test_the_installed_command(call):
    command = [Path(sys.executable).parent / "nerscore", "score", "gold", "-", "--json"]
    printed = json.loads(subprocess.check_output(command, input=FILES["gold"]))
    assert printed == nerscore.score(GERMEVAL, GERMEVAL).to_json()
    assert list(printed["metrics"]["strict"]) == ["tp", "fp", "fn", "precision", "recall", "f1", "classes"]


def test_score_prints_tables_and_sets_warnings_apart(call):
    status, out, err = call("score gold run")
    assert status == 0
    assert ["strict", "75.00", "75.00", "75.00", "3", "1", "1"] in [line.split() for line in out.splitlines()]
    assert "LOCderiv" in out
    assert "Scheme: germeval (inferred from the gold)" in out
    assert err.startswith("warning: run: repaired 1 invalid tag sequence")


def test_other_styles(call):
    assert "| strict " in call("score gold run --markdown")[1]
    assert "\\toprule" in call("score gold run --format latex")[1]
    assert "Classes under loose, inner" in call("score gold run --all-classes")[1]
    table = list(csv.DictReader(io.StringIO(call("score gold run --csv")[1])))
    assert [row["f1"] for row in table if (row["metric"], row["class"]) == ("strict", "LOC")] == ["66.67"]


def test_a_flat_run_shows_its_classes(call):
    call("convert czech flat --to conll")
    assert "Classes under conll" in call("score czech flat")[1]


def test_a_refusal_exits_1(call):
    status, out, err = call("score gold bad --json")
    assert (status, out) == (1, "")
    assert err.startswith("error: bad, line 5: the class 'MISC'")


@pytest.mark.parametrize(
    "line",
    [
        "",
        "score gold",
        "score gold run --scheme x",
        "score gold run --run-encoding x",
        "score gold run --classes A",
        "score gold run --json --csv",
        "convert gold out --to x",
        "convert gold gold --to conll",
        "convert gold no/folder --to conll",
        "conlleval -d (",
        "conlleval -d |",
    ],
)
def test_a_wrong_call_exits_2(call, line):
    status, out, err = call(line)
    assert (status, out) == (2, "")
    assert "error:" in err
    assert Path("gold").read_bytes() == GERMEVAL


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("score conll latin", 1),
        ("score conll latin --run-encoding latin-1", 0),
        ("score latin conll --gold-encoding latin-1", 0),
        ("score conll conll --run-format jsonl", 1),
        ("score gold bad --scheme germeval --classes ORG,LOC,LOCderiv,PER,MISC", 0),
        ("check run", 0),
        ("check bad", 1),
        ("check short", 0),
        ("check short --against text", 1),
        ("check bad --against text", 1),
        ("check run --against text", 0),
        ("check run --against gold", 0),
        ("check vertical", 1),
        ("check vertical --against czech-text", 0),
        ("check czech --against czech-text", 0),
        ("check conll --against conll-text", 0),
        ("check latin --against conll --encoding latin-1", 0),
    ],
)
def test_status(call, line, status):
    assert call(line)[0] == status


def test_convert_says_what_it_loses(call):
    assert call("convert gold out --to jsonl") == (0, "", "")
    assert nerscore.score(GERMEVAL, "out").metrics["strict"].f1 == 100
    status, out, err = call("convert czech - --to conll")
    assert (status, out.splitlines()[0]) == (0, "Jan\tB-P")
    assert "loses 3 of 6 entities" in err


def test_convert_takes_tokens_from_the_text(call):
    assert call("convert vertical - --to brackets --against czech-text")[1].startswith("<pf Jan> Novák")


def test_a_refused_conversion_writes_nothing(call):
    assert call("convert bad out --to conll")[0] == 1
    assert not Path("out").exists()


REPORT = """\
processed 4 tokens with 2 phrases; found: 2 phrases; correct: 2.
accuracy:  75.00%; precision: 100.00%; recall: 100.00%; FB1: 100.00
                X: precision: 100.00%; recall: 100.00%; FB1: 100.00  2
"""
JOINED = b"-DOCSTART- O O\n\n\xf1 B-X B-X\n-X- O O\n# B-X I-X\nc O O\n"


@pytest.mark.parametrize(
    ("options", "data"),
    [
        ("", JOINED),
        ("", JOINED.replace(b" ", b"\t").replace(b"\n", b"\r\n")),
        (r"-d \s+", JOINED.replace(b" ", b" \t ")),
        ("-d [;,]", JOINED.replace(b" ", b";")),
        ("-o NONE", JOINED.replace(b" O", b" NONE")),
    ],
)
def test_conlleval(call, options, data):
    assert call(f"conlleval {options}", data) == (0, REPORT, "")


def test_conlleval_with_raw_tags(call):
    assert "with 2 phrases; found: 1 phrases; correct: 1." in call("conlleval -r", b"a N N\nb N O\n")[1]


def test_nereval_keeps_our_corrections(call):
    joined = rows("# source,1 a B-PER O B-PER O;1 ÿ B-PER O I-PERpart O").replace("ÿ".encode(), b"\xff")
    status, out, _ = call("nereval -d ;", joined.replace(b"\t", b";"))
    assert status == 0
    assert out.startswith("STRICT: Found: 2 outer and 0 inner phrases; Gold: 2 (outer) and 0 (inner).\n")
    assert "Loose, Combined Evaluation:\nAccuracy:  75.00%;\nPrecision: 100.00%;" in out


@pytest.mark.parametrize(
    ("command", "data", "words"),
    [
        ("conlleval", rows("a O O,b O 0"), "line 2: '0'"),
        ("conlleval", rows("a O O,b O,c O O"), "line 2: the row has 2 columns"),
        ("conlleval", b"a;O;O\n", "-d"),
        ("conlleval", b"", "no tokens"),
        ("nereval", rows("1 a O O B-MISC O"), "line 1: the class 'MISC'"),
    ],
)
def test_the_official_commands_exit_1_on_bad_input(call, command, data, words):
    status, out, err = call(command, data)
    assert (status, out) == (1, "")
    assert words in err


@pytest.mark.parametrize("row", ["{} N {}\t{}", "{}\tN {} {}", "{} N\t{} {}", "{} N\t{}\t{}"])
def test_conlleval_takes_spaces_and_tabs_in_one_row(row):
    data = "\n".join(row.format(*fields) for fields in [("a", "B-X", "B-X"), ("b", "B-Y", "O")]).encode()
    assert "2 tokens with 2 phrases; found: 1 phrases; correct: 1." in conlleval.report(data, "joined")


def test_conlleval_names_utf_16():
    assert "UTF-16" in problems(conlleval.report, "a B-X B-X\n".encode("utf-16"), "joined")[0].message

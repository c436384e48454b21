import json
import os
import pickle
import subprocess
import sys

import pytest

import nerscore
from nerscore.cli import main
from tests.needs import CORPORA
from tests.scorer.files import counts, problems, tagged

_LISTED = CORPORA / "expected-schemes.json"
# Without the corpora one empty entry stands in, so that the fixture can skip or fail.
ENTRIES = json.loads(_LISTED.read_text()) if _LISTED.exists() else [{"run": "lacking"}]
FLAT = 'entities = "flat"\n'
EXACT = '[metrics.m]\nmatch = "exact"\n'


def scheme(text):
    return nerscore.read_scheme(text.encode())


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["run"])
def test_the_figures_of_real_tasks(corpora, entry):
    result = nerscore.score(corpora / entry["gold"], corpora / entry["run"], scheme=corpora / entry["scheme"])
    metrics = result.to_json()["metrics"]
    assert metrics.keys() == entry["metrics"].keys()
    for name, expected in entry["metrics"].items():
        assert {key: round(metrics[name][key], 2) for key in expected} == expected, name


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('entites = "flat"\n' + EXACT, "entites: there is no such key. Did you mean 'entities'?"),
        ('entities = "nestd"\n' + EXACT, "entities: 'nestd' is not known. Did you mean 'nested'?"),
        (EXACT, "entities: it is missing"),
        (FLAT, "metrics: a scheme needs between 1 and"),
        (FLAT + 'rank_by = "mm"\n' + EXACT, "rank_by: 'mm' is not known. Did you mean 'm'?"),
        (
            FLAT + '[metrics.m]\nmatch = "exakt"',
            "metrics.m.match: 'exakt' is not known. Did you mean 'exact'?",
        ),
        (FLAT + "[metrics.m]\nmatch = ['exact']", "metrics.m.match: '['exact']' is not text"),
        (FLAT + "[metrics.m]", "metrics.m.match: it is missing"),
        (FLAT + "[metrics]\nm = 1", "metrics.m: '1' is not a table"),
        (
            FLAT + EXACT + 'average = "class"',
            "metrics.m.average: 'class' is not known. Did you mean 'classes'?",
        ),
        (
            FLAT + EXACT + 'averge = "micro"',
            "metrics.m.averge: there is no such key. Did you mean 'average'?",
        ),
        (FLAT + EXACT + 'view = "outer"', "metrics.m.view: 'outer' is not known"),
        (FLAT + EXACT + 'only = "loc"', "metrics.m.only: 'loc' is not a list"),
        (FLAT + EXACT + 'only = ["a"]\nwithout = ["b"]', "either 'only' or 'without'"),
        (FLAT + 'classes = ["loc"]\n' + EXACT + 'only = ["lok"]', "'lok' is not known. Did you mean 'loc'?"),
        (
            FLAT + 'classes = ["loc"]\n' + EXACT + 'rename = {lok = "x"}',
            "metrics.m.rename: 'lok' is not known",
        ),
        (FLAT + 'classes = ["a", "a"]\n' + EXACT, "classes: The class list repeats 'a'"),
        (FLAT + "column = 0\n" + EXACT, "column: columns count from 1"),
        (FLAT + '[metrics.m]\nmatch = "span"\naverage = "classes"', "'span' ignores classes"),
        (FLAT + '[metrics.m]\nmatch = "surface"\naverage = "documents"', "over the whole text"),
        (FLAT + '[metrics."<b>"]\nmatch = "exact"', "'<b>' cannot name a metric"),
        ('entities = "nested"\n[metrics.m]\nmatch = "tags"', "no one tag for each token"),
        (FLAT + '[metrics.m]\nmatch = "tags"', "an accuracy alone"),
        ("entities = flat", "not valid TOML"),
        ("\nentities = “flat”\r\n", "in 'entities = “flat”'. Write straight quotes"),
        ('entities\xa0= "flat"', "no-break"),
    ],
)
def test_a_mistake_is_refused_with_its_key(text, words):
    assert any(words in problem.message for problem in problems(scheme, text))


def test_all_mistakes_are_listed_at_once():
    found = problems(scheme, 'entities = "flt"\n[metrics.a]\nmatch = "typ"\n[metrics.b]\nmatch = "lft"')
    assert [problem.message.split(":")[0] for problem in found] == [
        "entities",
        "metrics.a.match",
        "metrics.b.match",
    ]


def test_a_file_from_notepad_is_read():
    assert nerscore.read_scheme(("\ufeff" + FLAT + EXACT).replace("\n", "\r\n").encode()) == scheme(
        FLAT + EXACT
    )


@pytest.mark.parametrize(
    "written",
    [
        *nerscore.SCHEMES.values(),
        nerscore.SCHEMES["conll"].with_classes(["a b", 'q"\\'], "count"),
        scheme('title = "Š"\ncolumn = 3\n' + FLAT + EXACT + 'only = ["x"]\nrename = {"a.b/c" = "x"}'),
    ],
    ids=lambda each: each.name,
)
def test_a_written_scheme_reads_back_as_itself(written):
    assert nerscore.read_scheme(nerscore.write_scheme(written)) == written
    assert pickle.loads(pickle.dumps(written)) == written


def test_the_signature_covers_the_definition_but_not_its_wording():
    def signature(text):
        return nerscore.score([["B-x"]], [["B-x"]], scheme=scheme(text)).signature

    changes = ["", 'average = "classes"', 'only = ["x"]', 'without = ["y"]', 'rename = {x = "y"}']
    texts = [*(FLAT + EXACT + change for change in changes), 'entities = "nested"\n' + EXACT]
    texts += [FLAT + "column = 2\n" + EXACT, FLAT + EXACT.replace("exact", "type")]
    assert len(set(map(signature, texts))) == len(texts)
    assert signature(FLAT + EXACT + 'title = "Mine"') == signature(FLAT + EXACT)


def test_a_metric_that_does_not_apply_says_why():
    surface = '[metrics.s]\nmatch = "surface"\n'
    result = nerscore.score([["B-x"]], [["B-x"]], scheme=scheme(FLAT + surface + EXACT + 'only = ["X"]'))
    assert list(result.metrics) == ["m"]
    assert "s has no figure, because the gold has no words" in result.warnings[0]
    assert "m names classes that the gold lacks: 'X'" in result.warnings[1]
    assert "no metric" in problems(nerscore.score, [["O"]], [["O"]], scheme=scheme(FLAT + surface))[0].message


def test_the_command_takes_a_scheme_file(tmp_path, capsys):
    for name, content in {
        "g": tagged("B-x B-y"),
        "s.toml": (FLAT + EXACT).encode(),
        "bad.toml": b"x = 1",
    }.items():
        (tmp_path / name).write_bytes(content)
    call = ["score", str(tmp_path / "g"), str(tmp_path / "g"), "--scheme"]
    assert main([*call, str(tmp_path / "s.toml"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["metrics"]["m"]["tp"] == 2
    assert main([*call, str(tmp_path / "bad.toml")]) == 1
    assert "bad.toml: x: there is no such key" in capsys.readouterr().err


PLUGIN = '''
import numpy as np

import nerscore


def match(gold, run, text):
    """Pairs the entities that start alike, and credits the share of the longer that the shorter covers."""
    _, g, r = np.intersect1d(gold.start, run.start, return_indices=True)
    lengths = np.array([(gold.end - gold.start)[g], (run.end - run.start)[r]])
    return nerscore.Outcomes.of_pairs(gold, run, (g, r), lengths.min(axis=0) / lengths.max(axis=0))


PREFIX = nerscore.Matcher(match, "An entity earns the share that it covers.", by_class=False)
'''


def test_an_installed_package_adds_a_matcher(tmp_path):
    (tmp_path / "prefix_match.py").write_text(PLUGIN)
    metadata = tmp_path / "prefix_match-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: prefix-match\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[nerscore.matchers]\nprefix = prefix_match:PREFIX\n")
    (tmp_path / "scheme.toml").write_text(FLAT + '[metrics.m]\nmatch = "prefix"')
    (tmp_path / "gold").write_bytes(tagged(";".join(["B-x I-x I-x I-x", *["B-x"] * 20])))
    (tmp_path / "run").write_bytes(tagged(";".join(["B-x O O O", *["B-x"] * 20])))
    path = os.pathsep.join([str(tmp_path), *sys.path])
    arguments = ["compare", "gold", "run", "--scheme", "scheme.toml", "--json"]
    command = [sys.executable, "-c", "from nerscore.cli import main; main()", *arguments]
    output = subprocess.run(
        command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": path}, capture_output=True, check=True
    )
    answer = json.loads(output.stdout)
    assert answer["metrics"][0]["m"]["tp"] == 20.25
    low, high = answer["findings"]["intervals"]["metrics"]["m"][0]
    assert low < answer["metrics"][0]["m"]["f1"] < high
    assert "'prefix' is not known" in problems(nerscore.read_scheme, tmp_path / "scheme.toml")[0].message


@pytest.mark.parametrize("listed", ["", 'classes = ["loc", "pers"]\n'])
def test_a_class_in_another_case_is_that_class(listed):
    chosen = scheme(listed + FLAT + EXACT)
    gold = nerscore.read_gold(tagged("B-loc I-loc B-pers"), scheme=chosen)
    file = tagged("B-LOC I-LOC B-pers")
    for run in (file, [["B-LOC", "I-loc", "B-pers"]], nerscore.read_run(file, gold)):
        result = nerscore.score(gold, run)
        assert counts(result.metrics["m"]) == (2, 0, 0)
        assert any("'LOC' as 'loc'" in warning for warning in result.warnings)


def test_case_is_kept_where_it_tells_classes_apart():
    assert counts(nerscore.score([["B-p", "B-P", "B-loc"]], [["B-p", "B-p", "B-LOC"]]).metrics["conll"]) == (
        1,
        2,
        2,
    )
    assert counts(nerscore.score(b"<pf a> <gu b>", b"<PF a> <gu b>").metrics["structured"]) == (1, 0, 1)


def test_reading_a_run_learns_no_class_from_the_gold():
    gold = nerscore.read_gold(tagged("B-secret O"))
    assert nerscore.read_run(tagged("B-SECRET O"), gold).warnings == ()


@pytest.mark.parametrize("in_scheme", [True, False])
def test_unknown_classes_count_until_they_are_the_most(in_scheme):
    chosen = scheme(('classes = ["a", "b"]\n' if in_scheme else "") + FLAT + EXACT)
    gold, given = (
        nerscore.read_gold(tagged("B-a B-b O"), scheme=chosen),
        {} if in_scheme else {"classes": ["a", "b"]},
    )
    run = nerscore.read_run(tagged("B-a B-b B-x"), gold.without_labels(), **given)
    assert "count as false positives: 'x'" in run.warnings[0]
    assert counts(nerscore.score(gold, run).metrics["m"]) == (2, 1, 0)
    refusal = problems(nerscore.read_run, tagged("B-a B-y B-x"), gold, **given)[0]
    assert "2 of its 3 entities: 'x', 'y'. The task has 'a', 'b'" in refusal.message


def test_a_gold_is_held_to_the_class_list():
    chosen = scheme('classes = ["loc"]\n' + FLAT + EXACT)
    assert "Did you mean 'loc'?" in problems(nerscore.read_gold, tagged("B-LOC"), scheme=chosen)[0].message


def test_ioe_needs_no_repair():
    result = nerscore.score([["B-x", "I-x", "B-x", "O", "B-y"]], [["I-x", "E-x", "I-x", "O", "I-y"]])
    assert (counts(result.metrics["conll"]), result.warnings) == ((3, 0, 0), ())

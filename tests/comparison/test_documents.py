"""The paper kit and the HTML report. tests/browser/test_analysis_report.py opens the report."""

import csv
import io
import re
import shutil
import subprocess
import zipfile
from itertools import product

import pytest

from nerscore import Chapter, Document, OverallBoard, overall_exhibits, rank_by_mean, rank_by_points
from nerscore.comparison.exhibits import Point, Scatter
from nerscore.comparison.html_report import html_report
from nerscore.comparison.paper_kit import paper_kit
from nerscore.comparison.plot_text import named_axis, short_labels
from nerscore.comparison.scatter_layout import ScatterLayout
from nerscore.comparison.sections import chapters
from nerscore.comparison.split_tables import split_table
from nerscore.tables import Table
from tests.comparison.made_up import HOSTILE_NAMES, comparison


@pytest.fixture(scope="module")
def hostile():
    return comparison(names=HOSTILE_NAMES, title=r"Český úkol & 100% <b>\end{document}")


@pytest.fixture(scope="module")
def kit(hostile):
    with zipfile.ZipFile(io.BytesIO(paper_kit(hostile))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_kit_has_each_table_twice_and_each_figure(hostile, kit):
    exhibits = [each for shown in chapters(hostile).values() for each in shown]
    tables = {f"tables/{each.key}.{kind}" for each in exhibits if each.rows for kind in ("tex", "csv")}
    figures = {f"figures/{each.key}.pdf" for each in exhibits if each.figure}
    assert {name for name in kit if "pieces" not in name} == {"results.tex", "fonts.tex", *tables, *figures}
    assert len(figures) == 7
    assert all(kit[name].startswith(b"%PDF") and b"/Type3" not in kit[name] for name in figures)
    included = re.findall(r"^\\kit(table|figure)\{(.*?)\}", kit["results.tex"].decode(), re.MULTILINE)
    assert all(f"{path}.{'tex' if kind == 'table' else 'pdf'}" in kit for kind, path in included)
    assert {re.sub(r".*/|-\d+$", "", path) for _, path in included} == {each.key for each in exhibits}


def test_names_stay_text_in_latex_and_csv(kit):
    assert not any(rb"\input{x}" in content for name, content in kit.items() if name.endswith(".tex"))
    assert rb"\textbackslash{}input\{x\}" in kit["tables/metrics.tex"]
    assert kit["tables/metrics.tex"].count(rb"\midrule") == 2
    names = [row[1] for row in csv.reader(io.StringIO(kit["tables/metrics.csv"].decode()))]
    assert {"'=SUM(A1)", "007", "Москва 東京", "gold (2)"} <= set(names)


@pytest.mark.parametrize(
    ("engine", "printed"), [("pdflatex", "[U+6771][U+4EAC]"), ("lualatex", "Москва")], ids=["pdf", "lua"]
)
def test_the_kit_compiles(kit, tmp_path, engine, printed):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip("TeX is too large for the suite to require")
    for name, content in kit.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    command = [engine, "-halt-on-error", "-no-shell-escape", "results.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.search(b"Overfull|Missing character", (tmp_path / "results.log").read_bytes())
    text = subprocess.check_output(["pdftotext", "results.pdf", "-"], cwd=tmp_path).decode()
    first_table = text.partition("Table 1")[2].partition("Median")[0]
    assert all(name in first_table for name in (printed, "Příliš"))


def test_the_same_comparison_gives_the_same_kit():
    compared = comparison(sections=["overlap"])
    assert paper_kit(compared, ["overlap"]) == paper_kit(compared, ["overlap"])


def test_a_large_table_is_cut_into_pages_and_loses_no_cell():
    table = Table(
        "",
        ["System", *map(str, range(40))],
        [[f"s{row}", *range(40 * row, 40 * row + 40)] for row in range(100)],
    )
    pieces = split_table(table, stub=1)
    assert len(pieces) == 4
    assert all(piece.columns[0] == "System" for piece in pieces)
    assert sorted(cell for piece in pieces for row in piece.rows for cell in row[1:]) == list(range(4000))


def test_long_names_that_are_alike_keep_labels_of_their_own():
    names = [f"University of {middle} Group, the final run" for middle in ("Elsby NLP", "Elsby IR", "Harsk")]
    assert short_labels(["A", *names, "A"]) == [
        "A",
        "Univers…NLP Group, the fina…",
        "Univers…IR Group, the final…",
        "Univers…Harsk Group, the fi…",
        "A",
    ]
    padded = ["x" * 40 + "".join(middle) + "x" * 40 for middle in product("ab", ["-" * 50], "ab")]
    padded += short_labels(padded)[:1]
    assert len(set(named_axis(padded)["ticktext"])) == len(padded)
    (piece,) = split_table(Table("", ["System"], [[name] for name in padded]), stub=1)
    assert len({name for (name,) in piece.rows}) == len(padded)
    points = [Point(name, 0, 10 + 30 * i, None) for i, name in enumerate(names)]
    labels = ScatterLayout(Scatter([*points, Point("far", 90, 90, None)])).labels()
    assert [label.text for label in labels] == [*short_labels(names), "far"]


def test_the_report_escapes_names_and_quotes_the_gold_only_when_asked(hostile):
    own = html_report(hostile).partition("</main>")[0]
    assert not re.search(r'<script>|<a href="/x|<b>', own)
    assert "&lt;/script&gt;&lt;script&gt;alert(1)" in own
    quoted = r"w\d+ \[(PER|LOC|ORG)"
    assert not re.search(quoted, own)
    assert re.search(quoted, html_report(comparison(names="ABCD", sections=["suspects"]), ["suspects"]))


def test_an_overall_board_goes_into_a_report_and_a_kit():
    name = HOSTILE_NAMES[1]
    figures = {name: [80.0, 60.0], "B": [90.0, None]}
    by_mean = OverallBoard(
        "all", "All", "F1 東京 <b>", ["de", name], rank_by_mean(figures), (), {name: [65.0, 75.0]}
    )
    by_points = OverallBoard("cup", "Cup", "F1", ["de", "fr"], rank_by_points(figures, [5, 3]), [5, 3])
    (table, heatmap), (points, _) = overall_exhibits(by_mean), overall_exhibits(by_points)
    assert table.columns == ["Rank", "Team", "Mean", "95% from", "95% to", "de", name]
    assert table.rows == [[1, name, 70, 65, 75, 80, 60], [None, "B", None, None, None, 90, None]]
    assert heatmap.figure.values == list(figures.values())
    assert points.rows == [[1, name, 8, 80, 60], [2, "B", 5, 90, None]]
    document = Document("Task", [], [Chapter("overall", "<b> & all", [table, heatmap, points])])
    assert not re.search("<script>|<b>", html_report(document).partition("</main>")[0])
    with zipfile.ZipFile(io.BytesIO(paper_kit(document))) as kit:
        assert {"tables/overall-all.csv", "figures/overall-all-subtasks.pdf"} < set(kit.namelist())
        assert rb"\& all}" in kit.read("results.tex")

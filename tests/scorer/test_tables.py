import csv
import io

import pytest

from nerscore.tables import Table, latex_text, markdown_text, render

TABLE = Table("Teams", ["Team", "F1", "TP"], [["北京", 80.456, 5323], ["b", None, 7]])


def test_text_aligns_wide_characters_and_figures():
    assert (
        render(TABLE, "text")
        == "Team     F1     TP\n----  -----  -----\n北京  80.46  5,323\nb         -      7\n"
    )


def test_markdown():
    assert render(TABLE, "markdown").splitlines()[1:3] == [
        "| ---- | ----: | ----: |",
        "| 北京 | 80.46 | 5,323 |",
    ]


def test_csv_keeps_numbers_plain_and_formulas_text():
    table = Table("", ["=a", "n", "x"], [['=HYPERLINK("x")', 5323, -1.5], ['a,"b"', None, 2.0]])
    assert list(csv.reader(io.StringIO(render(table, "csv")))) == [
        ["'=a", "n", "x"],
        ['\'=HYPERLINK("x")', "5323", "-1.50"],
        ['a,"b"', "", "2.00"],
    ]


def test_latex():
    assert render(Table("", ["a_b", "F1"], [["x", None]]), "latex").splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"a\_b & F1 \\",
        r"\midrule",
        r"x    & -- \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("#$%&_", r"\#\$\%\&\_"),
        ("^~<|", r"\textasciicircum{}\textasciitilde{}\textless{}\textbar{}"),
        ("[1]*", "{[}1{]}{*}"),
        ("a--b", "a-{}-{}b"),
        ("Žluťoučký e\u0301", "Žluťoučký é"),
        ("中\n", r"\unicodetext{中}{[U+4E2D]}\textbackslash{}n"),
        ("ħ_я", r"\unicodetext{ħ}{[U+0127]}\_\unicodetext{я}{[U+044F]}"),
        ("אב ג 2", r"\unicodetext{אב ג}{[U+05D0][U+05D1] [U+05D2]} 2"),
    ],
)
def test_latex_text_stays_text(text, escaped):
    assert latex_text(text) == escaped


def test_a_latex_table_defines_the_command_that_it_needs():
    assert render(Table("", ["a"], [["я"]]), "latex").startswith(r"\providecommand{\unicodetext}[2]{#2}%")


def test_markdown_text_stays_text():
    assert markdown_text("<b>[a](b)|*c*_d_ e_f") == r"\<b\>\[a\](b)\|\*c\*\_d\_ e_f"


def test_a_terminal_gets_no_control_characters():
    assert r"\x1b[2J" in render(Table("", ["a"], [["\x1b[2J"]]), "text")


@pytest.mark.parametrize("formula", ["+1+1", "-1+1", "@SUM(A1)", "%a", "=cmd|' /C calc'!A0", "|a"])
def test_csv_defuses_every_start_of_a_formula(formula):
    _, (cell,) = csv.reader(io.StringIO(render(Table("", ["name"], [[formula]]), "csv")))
    assert cell == "'" + formula.replace("|", "\\|")

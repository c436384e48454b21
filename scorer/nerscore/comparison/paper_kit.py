"""A zip with each table as LaTeX and CSV, each figure as PDF, and a document that compiles them all."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.sections import USUAL_SECTIONS, chapters
from nerscore.comparison.study import Study
from nerscore.tables import Table, latex_text, render

# What fits on one page, in characters and rows.
_PAGE_WIDTH, _PAGE_ROWS = 128, 64
_PREAMBLE = r"""% Compile with: pdflatex results.tex
\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{lmodern,booktabs,graphicx,caption}
\captionsetup{font=small,labelfont=bf,skip=6pt}
\setlength{\parindent}{0pt}
\setlength{\tabcolsep}{4pt}
\raggedbottom
\newsavebox{\cells}
\newcommand{\exhibit}[1]{\begin{minipage}{\linewidth}\centering#1\end{minipage}\par\vspace{4ex}}
\newcommand{\kittable}[2]{\exhibit{#2\sbox{\cells}{\footnotesize\input{#1}}%
  \ifdim\wd\cells>\linewidth\resizebox{\linewidth}{!}{\usebox{\cells}}\else\usebox{\cells}\fi}}
\newcommand{\kitfigure}[2]{\exhibit{\sbox{\cells}{\includegraphics{#1}}%
  \ifdim\wd\cells>\linewidth\sbox{\cells}{\resizebox{\linewidth}{!}{\usebox{\cells}}}\fi
  \ifdim\ht\cells>.85\textheight\resizebox{!}{.85\textheight}{\usebox{\cells}}\else\usebox{\cells}\fi
  \captionof{figure}{#2}}}
\begin{document}"""


def paper_kit(study: Study, sections: Iterable[str] = USUAL_SECTIONS) -> bytes:
    """The same study always gives the same bytes."""
    from nerscore.comparison.pdf_figures import pdf_figure

    files: dict[str, str | bytes] = {}
    lines = [_PREAMBLE, rf"{{\LARGE\raggedright {latex_text(study.title)}\par}}\medskip"]
    lines += [rf"{latex_text(source)}\par" for source in study.sources]
    for section, exhibits in chapters(study, sections).items():
        lines += ["", rf"\section{{{section.title}}}"]
        for exhibit in exhibits:
            caption = latex_text(f"{exhibit.title}. {exhibit.caption}")
            if exhibit.figure:
                files[f"figures/{exhibit.key}.pdf"] = pdf_figure(exhibit.figure)
                lines.append(rf"\kitfigure{{figures/{exhibit.key}}}{{{caption}}}")
            if table := exhibit.table:
                files[f"tables/{exhibit.key}.tex"] = render(table, "latex")
                files[f"tables/{exhibit.key}.csv"] = render(table, "csv")
                for index, (path, piece) in enumerate(_pages(exhibit, table).items()):
                    files[f"{path}.tex"] = render(piece, "latex")
                    head = rf"\captionof*{{table}}{{{latex_text(exhibit.title)}, continued.}}"
                    lines.append(rf"\kittable{{{path}}}{{{head if index else _table_caption(caption)}}}")
            elif not exhibit.figure:
                lines.append(rf"{caption}\par")
    return _zipped({"results.tex": "\n".join([*lines, r"\end{document}", ""]), **files})


def _table_caption(text: str) -> str:
    return rf"\captionof{{table}}{{{text}}}"


def _pages(exhibit: Exhibit, table: Table) -> dict[str, Table]:
    """The table, or the pieces of one that is too large for a page, by their paths."""
    pieces = [
        table._replace(
            columns=[table.columns[i] for i in columns],
            rows=[[row[i] for i in columns] for row in table.rows[first : first + _PAGE_ROWS]],
        )
        for columns in _column_groups(table, exhibit.stub)
        for first in range(0, len(table.rows), _PAGE_ROWS)
    ]
    if len(pieces) == 1:
        return {f"tables/{exhibit.key}": table}
    return {f"tables/pieces/{exhibit.key}-{number}": piece for number, piece in enumerate(pieces, 1)}


def _column_groups(table: Table, stub: int) -> Iterator[list[int]]:
    widths = [
        2
        + max(len(f"{cell:.{table.decimals}f}" if isinstance(cell, float) else str(cell)) for cell in column)
        for column in zip(table.columns, *table.rows, strict=True)
    ]
    group = list(range(stub))
    for index in range(stub, len(widths)):
        if len(group) > stub and sum(widths[i] for i in (*group, index)) > _PAGE_WIDTH:
            yield group
            group = list(range(stub))
        group.append(index)
    yield group


def _zipped(files: dict[str, str | bytes]) -> bytes:
    output = BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return output.getvalue()

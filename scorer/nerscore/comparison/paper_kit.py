"""A zip with each table as LaTeX and CSV, each figure as PDF, and a document that compiles them all."""

from collections.abc import Iterable
from importlib import resources
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.document import Document, document_of
from nerscore.comparison.sections import USUAL_SECTIONS
from nerscore.comparison.split_tables import split_table
from nerscore.tables import latex_text, render

_PREAMBLE = r"""% Compile with pdflatex or, for names beyond the Latin script, with lualatex.
\documentclass[a4paper]{article}
\ifdefined\directlua
  \input{fonts}
\else
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  % A word's code points are made small rather than widen its table.
  \DeclareRobustCommand{\unicodetext}[2]{\resizebox{\ifdim\width>9em 9em\else\width\fi}{!}{#2}}
\fi
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx,caption}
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
_ADVICE = (
    r"\ifdefined\directlua\else"
    r"\fbox{Some letters are printed as code points. LuaLaTeX prints them as themselves.}\par\bigskip\fi"
)


def paper_kit(source: Comparison | Document, sections: Iterable[str] = USUAL_SECTIONS) -> bytes:
    """The kit of these sections of a comparison, or of a whole document. Equal input gives equal bytes."""
    from nerscore.comparison.pdf_figures import pdf_figure

    document = document_of(source, sections)
    static = resources.files("nerscore.comparison") / "static"
    files: dict[str, str | bytes] = {"fonts.tex": (static / "fonts.tex").read_bytes()}
    lines = [_PREAMBLE, rf"{{\LARGE\raggedright {latex_text(document.title)}\par}}\medskip"]
    lines += [rf"{latex_text(line)}\par" for line in document.sources]
    for _, title, exhibits in document.chapters:
        lines += ["", rf"\section{{{latex_text(title)}}}"]
        for exhibit in exhibits:
            caption = latex_text(f"{exhibit.title}. {exhibit.caption}")
            if exhibit.figure:
                files[f"figures/{exhibit.key}.pdf"] = pdf_figure(exhibit.figure)
                lines.append(rf"\kitfigure{{figures/{exhibit.key}}}{{{caption}}}")
            if table := exhibit.table:
                whole = f"tables/{exhibit.key}"
                files |= {f"{whole}.tex": exhibit.file("latex"), f"{whole}.csv": exhibit.file("csv")}
                pieces = split_table(table, exhibit.stub)
                for number, piece in enumerate(pieces, 1):
                    path = whole if piece is table else f"tables/pieces/{exhibit.key}-{number}"
                    files.setdefault(f"{path}.tex", render(piece, "latex"))
                    continued = rf"\captionof*{{table}}{{{latex_text(exhibit.title)}, continued.}}"
                    head = continued if number > 1 else rf"\captionof{{table}}{{{caption}}}"
                    lines.append(rf"\kittable{{{path}}}{{{head}}}")
            elif not exhibit.figure:
                lines.append(rf"{caption}\par")
    if any("\\unicodetext{" in each for each in (*lines[1:], *files.values()) if isinstance(each, str)):
        lines.insert(1, _ADVICE)
    return _zip({"results.tex": "\n".join([*lines, r"\end{document}", ""]), **files})


def _zip(files: dict[str, str | bytes]) -> bytes:
    output = BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return output.getvalue()

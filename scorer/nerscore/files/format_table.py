"""The table of file formats. Their modules are imported on first use, which keeps the command's start short.

A reader turns UTF-8 bytes and ReadOptions into a ParsedFile. A writer of tokens takes a corpus and its tokens
and yields pieces of the file. A writer of raw text takes a corpus and returns the file's bytes.
"""

from collections.abc import Mapping
from importlib import import_module
from types import MappingProxyType
from typing import Any, NamedTuple


class Format(NamedTuple):
    title: str
    ending: str
    # Functions, by their path below `nerscore.files`. A format has one of the two writers, or both.
    reader: str
    writer: str = ""
    raw_writer: str = ""
    # Writes the text without labels, given the corpus and further columns, if teams get it in this format.
    text_writer: str = ""
    # A regular expression for the start of such a file, if that is enough to know it.
    opening: bytes = b""
    # How many times the work of a column reader its reader does for one mark: see `limits.Budget`.
    cost: int = 1


_COLUMNS = "formats.columns.reader.read"
# After any blank lines and comments, a line of headings with TOKEN and one of HIPE's tag columns among them.
_HIPE_HEADER = (
    rb'(?i)(?:[ \t]*+(?:#.*+)?\n)*+(?=[-\w\t ,;"]{0,999}(?:\n|$))'
    rb"(?=.*\bTOKEN\b).*(?<!-)\bNE-(?:(?:COARSE|FINE)-(?:LIT|METO|COMP)|NESTED)"
)

TABLE: Mapping[str, Format] = {
    "germeval": Format("GermEval TSV", ".tsv", _COLUMNS, "formats.columns.writers.germeval"),
    "conll": Format("CoNLL columns", ".conll", _COLUMNS, "formats.columns.writers.conll"),
    "tags": Format("Tags only", ".txt", _COLUMNS, "formats.columns.writers.tags_only"),
    "brackets": Format("CNEC brackets", ".txt", "formats.brackets.read", "formats.brackets.write", cost=2),
    "cnec-xml": Format("CNEC XML", ".xml", "formats.xml.read_cnec", "formats.xml.write_cnec", cost=4),
    "nametag-conll": Format("NameTag CoNLL", ".conll", _COLUMNS, "formats.columns.writers.nametag_conll"),
    "nametag-vertical": Format(
        "NameTag vertical", ".tsv", "formats.vertical.read", "formats.vertical.write", cost=8
    ),
    "nametag-xml": Format(
        "NameTag XML", ".xml", "formats.xml.read_nametag", "formats.xml.write_nametag", cost=2
    ),
    "hipe": Format(
        "HIPE TSV",
        ".tsv",
        "formats.hipe.read",
        "formats.hipe.write",
        text_writer="formats.hipe.write_text",
        opening=_HIPE_HEADER,
    ),
    "brat": Format(
        "brat standoff",
        ".zip",
        "formats.brat.read",
        raw_writer="formats.brat.write",
        text_writer="formats.brat.write_text",
        opening=rb"\s*T\d+\t\S+ \d+ \d+[\t;]",
        cost=20,
    ),
    "label-studio": Format(
        "Label Studio JSON",
        ".json",
        "formats.label_studio.read",
        raw_writer="formats.label_studio.write",
        text_writer="formats.label_studio.write_text",
        opening=rb'(?s)\s*\[\s*\{\s*(?=").*?"data"\s*:\s*\{',
        cost=4,
    ),
    "jsonl": Format(
        "JSON Lines",
        ".jsonl",
        "formats.jsonl.read",
        "formats.json_tokens.write",
        raw_writer="formats.json_documents.write",
        # After a Markdown fence or a comment too, so that the reader can name that line.
        opening=rb'(?:\s*+(?:```|//|#).*+)*+\s*+\[?\s*+\{\s*"[^"\t\n]*"\s*:',
        cost=4,
    ),
}
FORMATS: Mapping[str, str] = MappingProxyType({name: format.title for name, format in TABLE.items()})


def load(path: str) -> Any:
    """The function that the table names."""
    module, _, function = path.rpartition(".")
    return getattr(import_module(f"nerscore.files.{module}"), function)


def known_format(name: str) -> str:
    if name not in FORMATS:
        raise ValueError(f"There is no format {name!r}. The formats are {', '.join(FORMATS)}.")
    return name

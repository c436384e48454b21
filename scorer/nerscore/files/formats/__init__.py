"""The file formats, and a reader for each family of them. A reader turns UTF-8 bytes into a ParsedFile."""

from collections.abc import Mapping
from types import MappingProxyType

FORMATS: Mapping[str, str] = MappingProxyType(
    {
        "germeval": "GermEval TSV",
        "conll": "CoNLL columns",
        "tags": "Tags only",
        "brackets": "CNEC brackets",
        "cnec-xml": "CNEC XML",
        "nametag-conll": "NameTag CoNLL",
        "nametag-vertical": "NameTag vertical",
        "nametag-xml": "NameTag XML",
        "jsonl": "JSON Lines",
    }
)


def known_format(name: str) -> str:
    if name not in FORMATS:
        raise ValueError(f"There is no format {name!r}. The formats are {', '.join(FORMATS)}.")
    return name

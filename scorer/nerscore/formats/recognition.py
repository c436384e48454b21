"""Which reader a file needs, judged from lines all over it."""

import re
from collections import Counter

from nerscore.formats.layout import fields_of
from nerscore.formats.request import Request
from nerscore.formats.sample import most, sampled_lines
from nerscore.labels.grammar import is_tag_like

_ENTITY = r"<[^\s<>]+[ \xa0<][^<>\t\n]*>"


def recognised_format(data: bytes, request: Request) -> str:
    """A name from FORMATS. All column formats have one reader, and go by 'conll' here."""
    lines = sampled_lines(data)
    uncommented = [line for line in lines if not line.startswith("#")] or lines
    if _is_json(lines):
        return "jsonl"
    if request.role != "text" and _is_vertical(uncommented, request):
        return "nametag-vertical"
    tagged = most(lambda line: is_tag_like(_last_word(line)), uncommented)
    if tagged and not any("<" in line and re.search(_ENTITY, line) and "\t" not in line for line in lines):
        return "conll"
    if re.search(rb"^\s*<(\?xml|!DOCTYPE|!--|doc[ >]|sentence[ >])", data[:4096]) or b"<ne type=" in data:
        return "nametag-xml" if re.search(rb"<(token|sentence)[ >]", data) else "cnec-xml"
    if _has_columns(data, uncommented):
        return "conll"
    if re.search(_ENTITY.replace(r"\xa0", r"\xc2").encode(), data):
        return "brackets"
    # Plain sentences are a text, or a CNEC run that found nothing; elsewhere they are a file without tags.
    plain = request.role == "text" or (request.scheme is not None and request.scheme.structure == "nested")
    return "brackets" if plain or any("<" in line for line in lines) else "conll"


def _last_word(line: str) -> str:
    last = line.rstrip(" \t").rpartition("\t")[2].strip(' "\xa0')
    return last if "\t" in line and is_tag_like(last) else last.rpartition(" ")[2].strip('"')


def _is_json(lines: list[str]) -> bool:
    if most(lambda line: re.match(r"""\s*\[?\s*\{\s*["'][^\t]*["']\s*:""", line), lines):
        return True
    # An indented array or object: its reader says what to write instead.
    return len(lines) > 1 and lines[0].strip() in ("[", "{") and bool(re.match(r'\s+[{"\[]', lines[1]))


def _is_vertical(lines: list[str], request: Request) -> bool:
    rows = [fields_of(line, on_spaces=False) for line in lines]
    if not most(lambda row: len(row) == 3 and re.fullmatch("[0-9][0-9, ]*", row[0]), rows):
        return False
    if most(lambda row: is_tag_like(row[-1]), rows):
        return False
    classes = request.scheme.classes if request.scheme else ()
    is_class = re.compile(r"[A-Z][A-Z_]*|[a-z][a-z_]").fullmatch
    return any("," in row[0] for row in rows) or most(
        lambda row: row[1:] and (row[1] in classes or is_class(row[1])), rows
    )


def _has_columns(data: bytes, lines: list[str]) -> bool:
    """Whether lines without tags are rows and not sentences: rows have tabs, or one width."""
    if any(re.search(_ENTITY, line) for line in lines):
        return False
    if most(lambda line: "\t" in line.strip(" \t"), lines):
        return True
    rows = [fields_of(line, on_spaces=True) for line in lines]
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    if 10 * count < 7 * len(rows):
        return False
    return width <= 2 or (width <= 4 and len(rows) >= 20) or (width <= 8 and b"\n\n" in data.strip())

"""Which reader a file needs, judged from lines all over it."""

import re
from collections import Counter

from nerscore.files.formats.columns.layout import counts_up
from nerscore.files.formats.columns.separators import (
    CSV_SEPARATORS,
    fields_of,
    find_separator,
    is_quoted,
    token_lines,
)
from nerscore.files.formats.sample import most, sample_lines
from nerscore.files.options import ReadOptions
from nerscore.grammar import is_tag_like

_ENTITY = r"<[^\s<>]++[ \t\xa0][^<>\n]*+>"
# In a file this short, sentences may all have one length by chance, as rows do.
_FEW_LINES = 20


def recognise_format(data: bytes, options: ReadOptions) -> str:
    """A name from FORMATS. All column formats have one reader, and go by 'conll' here."""
    lines = sample_lines(data)
    uncommented = token_lines(lines)
    nested = options.scheme is not None and options.scheme.is_cnec
    if _is_json(lines):
        return "jsonl"
    if options.role != "text" and _is_vertical(uncommented, options):
        return "nametag-vertical"
    if nested and len(lines) < _FEW_LINES and b"<" not in data and _are_the_golds_sentences(lines, options):
        return "brackets"
    marked_up = [line for line in lines if "<" in line and re.search(_ENTITY, line)]
    tagged = most(lambda line: is_tag_like(_last_word(line)), uncommented)
    if tagged and all("\t" in line for line in marked_up):
        return "conll"
    if re.match(rb"\s*<(\?xml|!DOCTYPE|!--|doc[ >]|sentence[ >])", data) or b"<ne type=" in data:
        return "nametag-xml" if re.search(rb"<(token|sentence)[ >]", data) else "cnec-xml"
    has_tabs = most(lambda line: "\t" in line.strip(" \t"), uncommented)
    if marked_up and (not has_tabs or options.role != "text"):
        return "brackets"
    if has_tabs or find_separator(lines) in CSV_SEPARATORS or _have_one_width(data, uncommented, nested):
        return "conll"
    # Plain sentences are a text, or a CNEC run that found nothing; elsewhere they are a file without tags.
    return "brackets" if options.role == "text" or nested or re.search(rb"<[^\s<>]+[ <]", data) else "conll"


def _last_word(line: str) -> str:
    last = line.rstrip(" \t").rpartition("\t")[2].strip(' "\xa0')
    return last if "\t" in line and is_tag_like(last) else last.rpartition(" ")[2].strip('"')


def _is_json(lines: list[str]) -> bool:
    if most(lambda line: "{" in line and re.match(r"""[\s\[]*\{\s*["'][^\t"']*+["']\s*:""", line), lines):
        return True
    if len(lines) == 1 and re.match(r'\[\["[^"]+", ?"', lines[0]):
        return True
    # An indented array or object: its reader says what to write instead.
    return len(lines) > 1 and lines[0].strip() in ("[", "{") and bool(re.match(r'\s+[{"\[]', lines[1]))


def _is_vertical(lines: list[str], options: ReadOptions) -> bool:
    if not most(lambda line: line.rstrip(" \t").count("\t") == 2, lines):
        return False
    rows = [fields_of(line, on_spaces=False) for line in lines]
    if is_quoted(rows):
        rows = [[field.removeprefix('"').removesuffix('"') for field in row] for row in rows]
    if not most(lambda row: len(row) == 3 and re.fullmatch("[0-9][0-9, ]*", row[0]), rows):
        return False
    if most(lambda row: is_tag_like(row[-1]), rows):
        return False
    # Otherwise it is index, token and something that is no tag, which the column reader explains.
    if options.against is not None and options.against.tokens is not None:
        first = options.against.tokens[0]
        return not counts_up([row[0] for row in rows]) or all(row[1:2] != [first] for row in rows[:2])
    is_class = re.compile("[A-Z][A-Z_]*|[a-z][a-z_]").fullmatch
    return not counts_up([row[0] for row in rows]) or most(lambda row: row[1:] and is_class(row[1]), rows)


def _are_the_golds_sentences(lines: list[str], options: ReadOptions) -> bool:
    gold = options.against
    if gold is None or len(lines) != gold.sentence_count or all(is_tag_like(line.strip()) for line in lines):
        return False
    return all(len(fields_of(line, on_spaces=True)) == gold.length_of(i) for i, line in enumerate(lines))


def _have_one_width(data: bytes, lines: list[str], nested: bool) -> bool:
    """Whether lines without tags or tabs are rows of fields, and not sentences."""
    rows = [fields_of(line, on_spaces=True) for line in lines]
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    if 10 * count < 7 * len(rows) or (width > 1 and len(rows) == 1) or width > 8:
        return False
    if width == 1 or counts_up([row[0] for row in rows]) or (width <= 4 and len(rows) >= _FEW_LINES):
        return True
    return not nested and (width == 2 or b"\n\n" in data.strip())

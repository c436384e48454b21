"""A folder or a zip with a file for each document: brat, raw texts, or tokens."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain
from posixpath import splitext

import numpy as np

from nerscore.arrays import distinct, offsets
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.documents import describe_unmatched
from nerscore.files.formats import brat
from nerscore.files.formats.model_output import has_tags, refuse_model_output
from nerscore.files.formats.sample import most
from nerscore.files.names import document_ids
from nerscore.files.options import ReadOptions
from nerscore.files.source import not_one_file
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted, quoted, refusal
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import FOLDER_OF_FILES, Text

# So many files tell what kind a folder's are.
_FILES_SAMPLED = 20
# From a file's bytes, its encoding, the options, and its format if that is known already.
ParseBytes = Callable[[bytes, str | None, ReadOptions, str | None], ParsedFile]


def read(
    files: Mapping[str, bytes], encoding: str | None, options: ReadOptions, parse: ParseBytes
) -> ParsedFile:
    """All documents as one file. `parse` reads one file of tokens."""
    if options.format == "brat" or (options.format is None and _is_brat(files, options)):
        return brat.read_folder(files, encoding, options)
    gold = options.against
    if options.role == "run" and options.format is None:
        for data in list(files.values())[:_FILES_SAMPLED]:
            refuse_model_output(data, options.name)
    if len(files) == 1 and gold is not None and len(gold.document_ids) != 1:
        return parse(next(iter(files.values())), encoding, options, None)
    paths = _paths_by_id(files, options)

    def parse_one(path: str, format: str | None) -> ParsedFile:
        return parse(files[path], encoding, options._replace(name=f"{options.name}/{path}"), format)

    # A document without words has no rows, and a short one too few to show their format.
    filled = {name: path for name, path in paths.items() if files[path].strip()}
    if not filled:
        raise refusal(options.name, None, "all its files are empty. Check that they were saved")
    try:
        format = parse_one(max(filled.values(), key=lambda path: len(files[path])), None).text.format
    except Refusal as fault:
        if not _are_raw_texts(files):
            raise
        message = "it holds .txt files without labels. For brat, add an .ann file for each"
        raise Refusal([Problem(options.name, None, message), *fault.problems[:1]]) from None
    parts = {name: parse_one(path, format) for name, path in filled.items()}
    if len(files) == 1 and (only := next(iter(parts.values()))).text.document_ids:
        return only
    return _join(list(paths), parts, options)


def _is_brat(files: Mapping[str, bytes], options: ReadOptions) -> bool:
    endings = {splitext(path)[1].lower() for path in files}
    return ".ann" in endings or (options.role == "text" and _are_raw_texts(files))


def _are_raw_texts(files: Mapping[str, bytes]) -> bool:
    endings = {splitext(path)[1].lower() for path in files}
    return endings - {".conf"} == {".txt"} and not most(has_tags, list(files.values())[:_FILES_SAMPLED])


def _paths_by_id(files: Mapping[str, bytes], options: ReadOptions) -> dict[str, str]:
    """Each document's file by its id. A run's come in the gold's order."""
    gold = options.against
    paths = dict(zip(document_ids([splitext(path)[0] for path in files]), files, strict=True))
    if not files or (gold is not None and not gold.document_ids):
        raise not_one_file(options.name, files)
    if len(paths) < len(files) or len({splitext(path)[1].lower() for path in files}) > 1:
        raise not_one_file(options.name, files, "Pack exactly one, or one of the same kind for each document")
    if gold is None:
        return dict(sorted(paths.items(), key=lambda pair: f"{pair[0]}.txt"))
    if messages := describe_unmatched(list(paths), gold.document_ids):
        raise Refusal(Problem(options.name, None, message) for message in messages)
    return {name: paths[name] for name in gold.document_ids}


def _join(ids: list[str], by_id: dict[str, ParsedFile], options: ReadOptions) -> ParsedFile:
    parts = list(by_id.values())
    if problems := [problem for part in parts for problem in part.problems]:
        raise Refusal(problems)
    first, texts = parts[0], [part.text for part in parts]
    for part in parts:
        if part.text.is_raw:
            raise refusal(part.name, None, "it holds documents of its own. Put all of them in one file")
        if _shape(part) != _shape(first):
            message = f"it has other columns than {quoted(first.name)}. Write all files alike"
            raise refusal(part.name, None, message)
    marks = offsets([by_id[name].text.size if name in by_id else 0 for name in ids])
    starts = offsets([text.size for text in texts])[:-1].tolist()
    tokens = [text.tokens for text in texts if text.tokens is not None]
    text = Text(
        sentence_starts=distinct(
            np.concatenate([text.sentence_starts + start for text, start in zip(texts, starts, strict=True)])
        ),
        tokens=_join_strings(tokens) if tokens else None,
        lines=np.concatenate([text.lines for text in texts if text.lines is not None]),
        document_marks=marks[:-1],
        columns=tuple(map(_join_strings, zip(*(text.columns for text in texts), strict=False))),
        document_ids=tuple(ids),
        entities_cross_sentences=first.text.entities_cross_sentences,
        format=FOLDER_OF_FILES,
    )
    return replace(
        first,
        name=options.name,
        text=text,
        tags=[_join_tags([part.tags[level] for part in parts], starts) for level in range(len(first.tags))],
        spans=None if first.spans is None else _join_spans(parts, starts),
        warnings=list(chain.from_iterable(part.warnings for part in parts))[:MOST_PROBLEMS],
        layout=f"{counted(len(ids), 'file')}, one for each document; {first.layout}",
        files=tuple(by_id[name].name if name in by_id else options.name for name in ids),
    )


def _shape(part: ParsedFile) -> tuple[object, ...]:
    return len(part.tags), part.spans is None, part.text.tokens is None


def _join_strings(parts: "list[Strings] | tuple[Strings, ...]") -> Strings:
    return Strings.from_joined(b"".join(part.joined() for part in parts))


def _join_tags(parts: list[Tags], starts: list[int]) -> Tags:
    names: dict[str, int] = {}
    codes = [np.array([names.setdefault(name, len(names)) for name in tags.names], int) for tags in parts]
    return Tags(
        list(names),
        np.concatenate([tags.at + start for tags, start in zip(parts, starts, strict=True)]),
        np.concatenate([code[tags.code] for tags, code in zip(parts, codes, strict=True)]),
    )


def _join_spans(parts: list[ParsedFile], starts: list[int]) -> Spans:
    moved = []
    for part, start in zip(parts, starts, strict=True):
        assert part.spans is not None
        positions = np.arange(part.text.size + 1) + start
        moved.append(part.spans.moved(positions, positions))
    classes = tuple(dict.fromkeys(name for spans in moved for name in spans.classes))
    return Spans.concatenated([spans.renamed(classes=classes) for spans in moved])

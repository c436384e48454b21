"""JSON Lines, or a JSON array. Its first object tells whether it has sentences of tokens or raw text."""

from itertools import chain, islice

from nerscore.corpus.parsed import ParsedFile
from nerscore.files.formats import json_documents, json_tokens
from nerscore.files.formats.json_records import Record, named_key, read_records
from nerscore.files.options import ReadOptions
from nerscore.grammar import is_tag
from nerscore.problems import MOST_PROBLEMS


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    values = read_records(data, options.name)
    head = list(islice(values, MOST_PROBLEMS))
    first = next((value for _, value in head if isinstance(value, dict)), None)
    if first is not None and _is_document(first, options):
        return json_documents.read(chain(head, values), options)
    return json_tokens.read(chain(head, values), options)


def _is_document(record: Record, options: ReadOptions) -> bool:
    tokens = next((record[key] for key in json_tokens.TOKEN_KEYS if key in record), None)
    if tokens is not None:
        # Prodigy's tokens are objects, and its spans count characters all the same.
        return "text" in record and isinstance(tokens, list) and all(isinstance(t, dict) for t in tokens[:1])
    lists = [record.get(key) for key in (named_key(options), *json_tokens.TAG_KEYS)]
    firsts = [values[0] for values in lists if isinstance(values, list) and values]
    if "ner_tags" in record or any(isinstance(first, str) and is_tag(first) for first in firsts):
        return False
    return "text" in record or "id" in record or (options.against is not None and options.against.is_raw)

"""Between the ids of documents and the names of their files."""

from collections.abc import Sequence
from unicodedata import normalize

from nerscore.files.source import is_ignored

_NOT_IN_NAMES = '\\:*?"<>|'


def document_ids(stems: Sequence[str]) -> list[str]:
    """The id for each path without its ending: the file's name, and its folders if names repeat."""
    # macOS decomposes the accents in a name.
    paths = [normalize("NFC", stem).split("/") for stem in stems]
    names = [path[-1] for path in paths]
    if len(set(names)) == len(names):
        return names
    shared = 0
    while all(len(path) > shared + 1 and path[shared] == paths[0][shared] for path in paths):
        shared += 1
    return ["/".join(path[shared:]) for path in paths]


def file_names(ids: Sequence[str]) -> list[str]:
    """A safe path without an ending for each id: the ids themselves, if they would be read back."""
    if all(_is_safe(part) for each in ids for part in each.split("/")) and document_ids(ids) == list(ids):
        return list(ids)
    return ["".join(map(_escape, each)) or "%" for each in ids]


def _is_safe(name: str) -> bool:
    return bool(name) and name.isprintable() and not is_ignored(name) and set(_NOT_IN_NAMES).isdisjoint(name)


def _escape(character: str) -> str:
    if character.isalnum() or character in "-_ ":
        return character
    return "".join(f"%{byte:02X}" for byte in character.encode())

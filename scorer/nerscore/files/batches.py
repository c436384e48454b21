"""Which subtasks an upload is for, by the name of the file or of the files and folders in its zip."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from nerscore.files.source import pack_members, read_members
from nerscore.limits import ANY_FILE, Budget
from nerscore.problems import listed, refusal

ZIP_START = b"PK\x03\x04"
NAMES_LISTED = 20

PathParts = tuple[str, ...]
# A subtask's slug, and the file or folder that is named after it.
Place = tuple[str, PathParts]


class NamedFile(NamedTuple):
    name: str
    content: bytes


def subtask_named_in(name: str, slugs: Sequence[str]) -> str | None:
    """The one slug that is among the name's words: "ajmc-de" in "team2_AJMC_de_1.tsv".

    A slug that is only there as part of a longer one, as "de" is here, does not count.
    """
    words = _words(name)
    found = {_words(slug): slug for slug in slugs if _words(slug) in words}
    longest = [slug for own, slug in found.items() if not any(own in other for other in found.keys() - {own})]
    return longest[0] if len(longest) == 1 else None


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", name.casefold())) + " "


def split_by_subtask(
    name: str, content: bytes, slugs: Sequence[str], budget: Budget = ANY_FILE
) -> dict[str, NamedFile]:
    """A run for each slug that a file or folder in the zip is named after. Raises `Refusal`.

    It is empty if the upload is one run: no zip, or one in which nothing is named after a subtask.
    """
    if not content.startswith(ZIP_START):
        return {}
    members = {
        PurePosixPath(path).parts: data
        for path, data in read_members(content, name, budget).items()
        if PurePosixPath(path).stem.casefold() != "readme"
    }
    places = _places(list(members), slugs)
    if not places:
        return {}
    if stray := ["/".join(path) for path in members if path not in places]:
        message = (
            f"no subtask goes with {listed(stray, NAMES_LISTED)}. Name each file or folder after "
            f"exactly one of: {', '.join(slugs)}. If the zip is a single run, name its subtask instead."
        )
        raise refusal(name, None, message)
    by_slug: dict[str, dict[PathParts, dict[PathParts, bytes]]] = defaultdict(lambda: defaultdict(dict))
    for path, (slug, named) in places.items():
        by_slug[slug][named][path] = members[path]
    return {slug: _run_of(name, slug, by_slug[slug]) for slug in slugs if slug in by_slug}


def pack_by_subtask(runs: Mapping[str, NamedFile]) -> NamedFile:
    """A zip that `split_by_subtask` turns into these of its runs again, byte for byte."""
    # A lone brat file has its subtask in its own name, and would be packed if it stood in a folder.
    files = {name if name.endswith(".ann") else f"{slug}/{name}": data for slug, (name, data) in runs.items()}
    return NamedFile("runs.zip", pack_members(files))


def _places(paths: list[PathParts], slugs: Sequence[str]) -> dict[PathParts, Place]:
    """For each path that has one, the outermost name of a subtask in it.

    A folder around everything, such as "team-de/", is passed over if all that is in it has a name of its own.
    One that is just a slug is not: "de/bert-en.tsv" is for "de".
    """
    named = {name: subtask_named_in(name, slugs) for name in {name for path in paths for name in path}}

    def from_depth(start: int) -> dict[PathParts, Place]:
        return {
            path: (slug, path[: depth + 1])
            for path in paths
            for depth in reversed(range(start, len(path)))
            if (slug := named[path[depth]])
        }

    outermost = {_words(path[0]) for path in paths}
    is_wrapped = len(outermost) == 1 and outermost.isdisjoint(map(_words, slugs))
    inside = from_depth(1) if is_wrapped else {}
    return inside if len(inside) == len(paths) else from_depth(0)


def _run_of(zip_name: str, slug: str, found: Mapping[PathParts, Mapping[PathParts, bytes]]) -> NamedFile:
    """The file that is named after the subtask, or its folder as a zip."""
    if len(found) > 1:
        names = listed(["/".join(path) for path in found], NAMES_LISTED)
        message = (
            f"the zip has {len(found)} runs for {slug}: {names}. Send one at a time. "
            "If these files are one run, put them in a folder of that name."
        )
        raise refusal(zip_name, None, message)
    ((named, files),) = found.items()
    if len(files) == 1:
        ((path, content),) = files.items()
        if path == named or not path[-1].endswith(".ann"):  # a brat file is known by its name
            return NamedFile(path[-1], content)
    inside = {"/".join(path[len(named) :]): content for path, content in files.items()}
    return NamedFile(f"{named[-1]}.zip", pack_members(inside))

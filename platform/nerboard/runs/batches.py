"""Which subtasks an upload is for, by the name of the file or of the files and folders in its zip."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

import nerscore
from nerboard.competitions.models import Subtask
from nerboard.competitions.models.subtasks import MOST_SUBTASKS
from nerboard.competitions.uploads import Incoming

ZIP_START = b"PK\x03\x04"
NAMES_LISTED = 20

Path = tuple[str, ...]
# A subtask, and the file or folder that is named after it.
Place = tuple[Subtask, Path]


def subtask_named_in(name: str, subtasks: Sequence[Subtask]) -> Subtask | None:
    """The one subtask whose slug is among the name's words: "ajmc-de" in "team2_AJMC_de_1.tsv".

    A slug that is only there as part of a longer one, as "de" is here, does not count.
    """
    words = _words(name)
    found = {_words(each.slug): each for each in subtasks if _words(each.slug) in words}
    longest = [
        each for slug, each in found.items() if not any(slug in other for other in found.keys() - {slug})
    ]
    return longest[0] if len(longest) == 1 else None


@lru_cache(maxsize=4 * MOST_SUBTASKS)
def _words(name: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", name.casefold())) + " "


def split_zip(incoming: Incoming, subtasks: Sequence[Subtask]) -> dict[Subtask, Incoming]:
    """A run for each subtask that a file or folder in the zip is named after. Raises `nerscore.Refusal`.

    It is empty if the upload is one run: no zip, or one in which nothing is named after a subtask.
    """
    if not incoming.content.startswith(ZIP_START):
        return {}
    members = {
        PurePosixPath(path).parts: content
        for path, content in nerscore.read_members(incoming.content, name=incoming.name).items()
        if PurePosixPath(path).stem.casefold() != "readme"
    }
    places = _places(list(members), subtasks)
    if not places:
        return {}
    if stray := ["/".join(path) for path in members if path not in places]:
        raise incoming.refusal(
            f"no subtask goes with {nerscore.listed(stray, NAMES_LISTED)}. Name each file or folder after "
            f"exactly one of: {slugs_of(subtasks)}. If the zip is a single run, name its subtask instead."
        )
    by_subtask: dict[Subtask, dict[Path, dict[Path, bytes]]] = defaultdict(lambda: defaultdict(dict))
    for path, (subtask, named) in places.items():
        by_subtask[subtask][named][path] = members[path]
    return {each: _run_of(incoming, each, by_subtask[each]) for each in subtasks if each in by_subtask}


def slugs_of(subtasks: Sequence[Subtask]) -> str:
    return ", ".join(each.slug for each in subtasks)


def _places(paths: list[Path], subtasks: Sequence[Subtask]) -> dict[Path, Place]:
    """For each path that has one, the outermost name of a subtask in it.

    A folder around everything, such as "team-de/", is passed over if all that is in it has a name of its own.
    One that is just a slug is not: "de/bert-en.tsv" is for "de".
    """
    named = {name: subtask_named_in(name, subtasks) for name in {name for path in paths for name in path}}

    def from_depth(start: int) -> dict[Path, Place]:
        return {
            path: (subtask, path[: depth + 1])
            for path in paths
            for depth in reversed(range(start, len(path)))
            if (subtask := named[path[depth]])
        }

    outermost = {_words(path[0]) for path in paths}
    is_wrapped = len(outermost) == 1 and outermost.isdisjoint(_words(each.slug) for each in subtasks)
    inside = from_depth(1) if is_wrapped else {}
    return inside if len(inside) == len(paths) else from_depth(0)


def _run_of(incoming: Incoming, subtask: Subtask, found: Mapping[Path, Mapping[Path, bytes]]) -> Incoming:
    """The file that is named after the subtask, or its folder as a zip."""
    if len(found) > 1:
        names = nerscore.listed(["/".join(path) for path in found], NAMES_LISTED)
        raise incoming.refusal(
            f"the zip has {len(found)} runs for {subtask.slug}: {names}. Send one at a time. "
            "If these files are one run, put them in a folder of that name."
        )
    ((named, files),) = found.items()
    if len(files) == 1:
        ((path, content),) = files.items()
        if path == named or not path[-1].endswith(".ann"):  # a brat file is known by its name
            return replace(incoming, name=path[-1], content=content)
    inside = {"/".join(path[len(named) :]): content for path, content in files.items()}
    return replace(incoming, name=f"{named[-1]}.zip", content=nerscore.pack_members(inside))

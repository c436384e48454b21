"""The files of a bundle, by the paths that its task.toml gives.

They are all read before any path is looked at. A path is only ever a key among them, and never opened.
"""

import posixpath
from pathlib import Path, PureWindowsPath
from typing import Any
from unicodedata import normalize

import nerscore
from nerboard.bundles.contents import SETTINGS_FILE, BadBundle
from nerboard.competitions.uploads import Incoming

LONGEST_TEXT_FILE = 1_000_000
# A file is read and stored once for each key that names it, so these count it each time.
MOST_DATA_FILES = 1000
MOST_POSITIONS = 100_000_000


class BundleFiles:
    def __init__(self, source: Path | bytes, name: str) -> None:
        """`source` is a folder, its task.toml, or a zip. Raises `BadBundle`."""
        if isinstance(source, Path) and source.name == SETTINGS_FILE:
            source = source.parent
        try:
            self.members = _below_settings_file(nerscore.read_members(source, name=name), name)
        except nerscore.Refusal as refusal:
            raise BadBundle([str(problem) for problem in refusal.problems]) from None
        self.data_files = self.data_bytes = self.positions = 0

    def settings(self) -> dict[str, Any]:
        try:
            return nerscore.parse_toml(_decode(self.members[SETTINGS_FILE]))
        except ValueError as error:
            raise BadBundle([f"{SETTINGS_FILE} cannot be read: {error}"]) from None

    def file(self, path: str) -> bytes:
        """Raises `ValueError`, as the next two do, with what is wrong with the path or the file."""
        key = _member_path(path)
        if key not in self.members:
            # In TOML, "de\train.tsv" has a tab, which a message shows just as it was typed.
            hint = "" if path.isprintable() else ". A backslash starts an escape, so write / in a path"
            raise ValueError(f"the bundle has no file {nerscore.listed([path])}{hint}")
        return self.members[key]

    def text(self, path: str) -> str:
        return _decode(self.file(path)).replace("\r\n", "\n").strip()

    def data(self, path: str) -> Incoming:
        """A file or, as a zip, a folder."""
        self.count(files=1)
        key = _member_path(path)
        name, folder = posixpath.basename(key), f"{key}/"
        inside = {
            each.removeprefix(folder): data for each, data in self.members.items() if each.startswith(folder)
        }
        if inside:
            self.count(size=sum(map(len, inside.values())))
            return Incoming(f"{name}.zip", nerscore.pack_members(inside))
        content = self.file(path)
        self.count(size=len(content))
        return Incoming(name, content)

    def count(self, files: int = 0, size: int = 0, positions: int = 0) -> None:
        """Add to what the bundle asks of the site. Raises `BadBundle` as soon as that is past a limit."""
        self.data_files += files
        self.data_bytes += size
        self.positions += positions
        for amount, most, unit in (
            (self.data_files, MOST_DATA_FILES, "data files"),
            (self.data_bytes, nerscore.MOST_BYTES, "bytes of data"),
            (self.positions, MOST_POSITIONS, "tokens or characters of labelled text"),
        ):
            if amount > most:
                raise BadBundle([f"{SETTINGS_FILE} names more than {most:,} {unit}, which is the limit"])


def _below_settings_file(members: dict[str, bytes], name: str) -> dict[str, bytes]:
    """The files by their paths from task.toml, which packing a folder often puts one folder down."""
    found = [path for path in members if posixpath.basename(path) == SETTINGS_FILE]
    if SETTINGS_FILE in found:
        found = [SETTINGS_FILE]
    if len(found) != 1:
        held = f"several: {nerscore.listed(found)}" if found else "none"
        raise nerscore.refusal(name, None, f"a bundle has one {SETTINGS_FILE}, and this has {held}")
    root = found[0].removesuffix(SETTINGS_FILE)
    return {
        normalize("NFC", path.removeprefix(root)): content
        for path, content in members.items()
        if path.startswith(root)
    }


def _member_path(path: str) -> str:
    key = posixpath.normpath(normalize("NFC", path).replace("\\", "/"))
    if PureWindowsPath(path).anchor or key.split("/")[0] == "..":
        raise ValueError(
            f"{nerscore.listed([path])} leads outside the bundle. "
            f"Put the file inside, and give its path from {SETTINGS_FILE}"
        )
    return key


def _decode(content: bytes) -> str:
    if len(content) > LONGEST_TEXT_FILE:
        raise ValueError(f"the file has more than {LONGEST_TEXT_FILE:,} bytes, which is the limit")
    try:
        if b"\0" not in content:
            return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise ValueError("the file is not text in UTF-8. Save it as UTF-8")

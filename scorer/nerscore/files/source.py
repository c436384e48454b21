"""From a path or bytes to a file's content, or to the files of a folder or a zip."""

import ntpath
import os
import posixpath
import re
import stat
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import IO, TYPE_CHECKING

from nerscore.limits import ANY_FILE, Budget
from nerscore.problems import Refusal, counted, listed, quoted, refusal

if TYPE_CHECKING:
    from zipfile import ZipInfo

Source = str | os.PathLike[str] | bytes

_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_KINDS = {
    b"%PDF-": "a PDF",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    b"{\\rtf": "rich text",
}
_TO_JSON = "Write it as JSON Lines, with tags such as 'B-PER' and not label ids"
_DATA_SETS = {
    rb"PAR1\x15": ("a Parquet table", _TO_JSON),
    rb"ARROW1\0|\xff\xff\xff\xff..\0\0": ("an Arrow table", _TO_JSON),
    # spaCy's DocBin is nothing but a zlib stream.
    rb"x(?:[\x01\x9c]|\xda(?![\x80-\xbf]))": (
        "compressed as spaCy's .spacy files are",
        "Write each Doc's text and entities as JSON Lines, with offsets in characters",
    ),
}
_ZIP_ENTRY, _UTF8_NAME, _UNIX = b"PK\x01\x02", 0x800, 3
_PLAIN_TEXT = "Save it as plain text; it may be gzipped or zipped"


def name_of(source: Source, name: str | None, role: str) -> str:
    return name or (role if isinstance(source, bytes) else os.fspath(source))


def is_folder(source: Source) -> bool:
    return not isinstance(source, bytes) and os.path.isdir(source)  # noqa: PTH112


def read_members(source: Source, name: str | None = None, budget: Budget = ANY_FILE) -> dict[str, bytes]:
    """The files of a folder or a zip by their paths, sorted, without hidden ones.

    All of them together are held to the limits of one file, and none lies outside the folder.
    """
    name = name_of(source, name, "zip")
    files = open_source(source, name, budget)
    if isinstance(files, bytes):
        raise refusal(name, None, "it is neither a folder nor a zip")
    return files


def open_source(source: Source, name: str, budget: Budget = ANY_FILE) -> bytes | dict[str, bytes]:
    """The bytes of a file, or the files of a folder or a zip."""
    if not isinstance(source, bytes) and is_folder(source):
        return dict(sorted(_from_folder(os.fspath(source), name, budget).items()))
    data = read_bytes(source, name, budget)
    return dict(sorted(_from_zip(data, name, budget, True).items())) if data.startswith(_ZIP) else data


def pack_members(files: Mapping[str, bytes]) -> bytes:
    """A zip of these files, by their paths. The same files always give the same bytes."""
    import zipfile

    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in files.items():
            if leads_outside(path):
                raise ValueError(f"The path {path!r} leads outside the zip.")
            member = zipfile.ZipInfo(path)
            member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_unpacked(source: Source, name: str) -> bytes:
    """The bytes of a file, out of its gzip or zip wrapping."""
    data = read_bytes(source, name, ANY_FILE)
    if data.startswith(_ZIP):
        [data] = _from_zip(data, name, ANY_FILE, False).values()
    return unwrap(data, name)


def unwrap(data: bytes, name: str, budget: Budget = ANY_FILE) -> bytes:
    """The bytes out of any gzip. Refuses the kinds of file that are no text."""
    if data.startswith(_GZIP):
        data = _from_gzip(data, name, budget)
    for magic, (kind, fix) in _DATA_SETS.items():
        if re.match(magic, data):
            raise refusal(name, None, f"the file is {kind}. {fix}")
    kinds = [kind for magic, kind in _OTHER_KINDS.items() if data.startswith(magic)]
    if data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
        kinds.append("a tar archive")
    if kinds or data.startswith((_GZIP, *_ZIP)):
        raise refusal(
            name, None, f"the file is {kinds[0] if kinds else 'an archive in an archive'}. {_PLAIN_TEXT}"
        )
    return data


def gunzip_members(files: Mapping[str, bytes], name: str, budget: Budget = ANY_FILE) -> dict[str, bytes]:
    """The files with those that end in .gz unpacked, all within the limit of one."""
    unpacked, size = {}, 0
    for path, data in files.items():
        inner = path.removesuffix(".gz")
        if inner == path or inner in files:
            unpacked[path] = data
        else:
            unpacked[inner] = data = unwrap(data, f"{name}/{path}", budget)
        if data.startswith(_GZIP):
            raise refusal(f"{name}/{path}", None, "the file is gzipped. End its name in .gz, or unpack it")
        if (size := size + len(data)) > budget.bytes:
            raise _too_large(name, budget)
    return unpacked


def read_bytes(source: Source, name: str, budget: Budget = ANY_FILE) -> bytes:
    """The bytes of a file as they are, packed or not."""
    data = source if isinstance(source, bytes) else _from_disk(source, name, budget)
    if len(data) > budget.bytes:
        raise _too_large(name, budget)
    return data


def _from_disk(path: str | os.PathLike[str], name: str, budget: Budget) -> bytes:
    with _opening(name), open(path, "rb", buffering=0) as file:  # noqa: PTH123
        size = os.fstat(file.fileno()).st_size
        if size > budget.bytes:
            raise _too_large(name, budget)
        return file.readall() if size else read_limited(file, name, budget)


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise refusal(name, None, f"the file cannot be opened: {error.strerror}. Check the path") from None


def _from_gzip(data: bytes, name: str, budget: Budget) -> bytes:
    import gzip
    import zlib

    try:
        # Measured first, so that a bomb costs no memory.
        if gzip.GzipFile(fileobj=BytesIO(data)).seek(budget.bytes + 1) > budget.bytes:
            raise _too_large(name, budget)
        return gzip.GzipFile(fileobj=BytesIO(data)).read()
    except (OSError, EOFError, zlib.error):
        raise refusal(name, None, "the gzip file is damaged or cut short. Pack it again") from None


def _from_zip(data: bytes, name: str, budget: Budget, folder_fits: bool) -> dict[str, bytes]:
    import zipfile
    import zlib

    # Counted in the bytes, because the list of files would itself cost the memory.
    if data.count(_ZIP_ENTRY) > budget.files:
        raise _too_many(name, budget)
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if escaping := next(filter(leads_outside, archive.namelist()), None):
                message = f"the path {quoted(escaping)} leads outside the zip"
                raise refusal(name, None, f"{message}. Pack the file again from its own folder")
            members = [(path, member) for member in archive.infolist() if (path := _path_in_zip(member))]
            paths = [path for path, _ in members]
            if "[Content_Types].xml" in paths or "mimetype" in paths:
                raise refusal(
                    name, None, f"the file is a spreadsheet or another office document. {_PLAIN_TEXT}"
                )
            if not folder_fits and len(paths) != 1:
                raise not_one_file(name, paths)
            if repeated := [path for path, count in Counter(paths).items() if count > 1]:
                raise refusal(name, None, f"the zip holds {listed(repeated)} twice. Pack it afresh")
            if sum(member.file_size for _, member in members) > budget.bytes:
                raise _too_large(name, budget)
            files = {}
            for path, member in members:
                # Other methods unpack without bound, whatever size the archive claims.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise refusal(
                        name, None, "the zip uses an unusual compression. Pack it again with the default one"
                    )
                if stat.S_ISLNK(member.external_attr >> 16):
                    raise refusal(name, None, f"{quoted(path)} is a link. Pack the file itself")
                with archive.open(member) as file:
                    files[path] = file.read(member.file_size + 1)
            return files
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError):
        message = "the zip is damaged, cut short or has a password. Pack it again, without a password"
        raise refusal(name, None, message) from None


def _path_in_zip(member: "ZipInfo") -> str:
    """The path with forward slashes; nothing for a folder or a file that is ignored."""
    path = member.filename
    if not path.isascii() and not member.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    if path.endswith(("/", "\\")):
        return ""
    parts = posixpath.normpath(path.replace("\\", "/")).split("/")
    return "" if any(map(is_ignored, parts)) else "/".join(parts)


def _from_folder(folder: str, name: str, budget: Budget) -> dict[str, bytes]:
    files, size, pending, seen = {}, 0, [""], 0
    root = os.path.realpath(folder)
    while pending:
        inner = pending.pop()
        with _opening(name):
            entries = [entry for entry in os.scandir(f"{root}/{inner}") if not is_ignored(entry.name)]
        if (seen := seen + len(entries)) > budget.files:
            raise _too_many(name, budget)
        for entry in entries:
            path = inner + entry.name
            if entry.is_dir(follow_symlinks=False):
                pending.append(f"{path}/")
                continue
            if entry.is_symlink() and not os.path.realpath(entry).startswith(root + os.sep):
                message = f"{quoted(path)} is a link that leads outside the folder. Put the file itself there"
                raise refusal(name, None, message)
            if entry.is_file():
                files[path] = _from_disk(entry.path, f"{name}/{path}", budget)
                if (size := size + len(files[path])) > budget.bytes:
                    raise _too_large(name, budget)
    return files


def not_one_file(name: str, paths: Collection[str], fix: str = "Pack exactly one") -> Refusal:
    held = f"{counted(len(paths), 'file')}: {listed(paths, 20)}" if paths else "no file"
    return refusal(name, None, f"the {'folder' if is_folder(name) else 'zip'} holds {held}. {fix}")


def leads_outside(path: str) -> bool:
    """By the rules of Windows, which know both slashes and drives. A lone '/' is the zip's own root."""
    if ".." not in path and path[:1].isalnum() and path[1:2] != ":":
        return False
    has_drive = path[1:3] in (":/", ":\\")
    return path != "/" and (has_drive or ntpath.normpath(path).partition("\\")[0] in ("", ".."))


def is_ignored(name: str) -> bool:
    """Whether a file or folder is hidden, or one that a desktop leaves behind."""
    return name.startswith(".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def read_limited(file: IO[bytes], name: str, budget: Budget = ANY_FILE) -> bytes:
    pieces, size = [], 0
    while piece := file.read(1 << 20):
        pieces.append(piece)
        size += len(piece)
        if size > budget.bytes:
            raise _too_large(name, budget)
    return b"".join(pieces)


def _too_large(name: str, budget: Budget) -> Refusal:
    limit = f"{budget.bytes / 1_000_000:.0f} MB"
    return refusal(
        name,
        None,
        f"the file is larger than {limit} unpacked, which is the limit{budget.scope}. Make it smaller",
    )


def _too_many(name: str, budget: Budget) -> Refusal:
    message = f"it holds more than {budget.files:,} files, which is the limit{budget.scope}"
    return refusal(name, None, f"{message}. Write the documents as JSON Lines")

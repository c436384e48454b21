"""From a path or bytes to a file's content, out of any gzip or zip."""

import ntpath
import os
from io import BytesIO
from typing import IO

from nerscore.limits import MOST_BYTES
from nerscore.problems import Refusal, listed, quoted, refusal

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
_PLAIN_TEXT = "Save it as plain text; it may be gzipped or zipped"


def name_of(source: Source, name: str | None, role: str) -> str:
    return name or (role if isinstance(source, bytes) else os.fspath(source))


def unpacked(source: Source, name: str) -> bytes:
    """The bytes of a file, out of its gzip or zip wrapping."""
    data = source if isinstance(source, bytes) else _from_disk(source, name)
    if len(data) > MOST_BYTES:
        raise _too_large(name)
    if data.startswith(_ZIP):
        data = _from_zip(data, name)
    if data.startswith(_GZIP):
        data = _from_gzip(data, name)
    kinds = [kind for magic, kind in _OTHER_KINDS.items() if data.startswith(magic)]
    if data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
        kinds.append("a tar archive")
    if kinds or data.startswith((_GZIP, *_ZIP)):
        raise refusal(
            name, None, f"the file is {kinds[0] if kinds else 'an archive in an archive'}. {_PLAIN_TEXT}"
        )
    return data


def _from_disk(path: str | os.PathLike[str], name: str) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            size = os.fstat(file.fileno()).st_size
            if size > MOST_BYTES:
                raise _too_large(name)
            return file.read() if size else read_limited(file, name)
    except OSError as error:
        raise refusal(name, None, f"the file cannot be opened: {error.strerror}. Check the path") from None


def _from_gzip(data: bytes, name: str) -> bytes:
    import gzip
    import zlib

    try:
        # Measured first, so that a bomb costs no memory.
        if gzip.GzipFile(fileobj=BytesIO(data)).seek(MOST_BYTES + 1) > MOST_BYTES:
            raise _too_large(name)
        return gzip.GzipFile(fileobj=BytesIO(data)).read()
    except (OSError, EOFError, zlib.error):
        raise refusal(name, None, "the gzip file is damaged or cut short. Pack it again") from None


def _from_zip(data: bytes, name: str) -> bytes:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if escaping := next(filter(_leads_outside, archive.namelist()), None):
                message = f"the path {quoted(escaping)} leads outside the zip"
                raise refusal(name, None, f"{message}. Pack the file again from its own folder")
            members = [member for member in archive.infolist() if _is_candidate(member.filename)]
            names = [member.filename for member in members]
            if "[Content_Types].xml" in names or "mimetype" in names:
                raise refusal(
                    name, None, f"the file is a spreadsheet or another office document. {_PLAIN_TEXT}"
                )
            if len(members) != 1:
                held = f"{len(names):,} files: {listed(names, 20)}" if names else "no file"
                raise refusal(name, None, f"the zip holds {held}. Pack exactly one")
            if members[0].file_size > MOST_BYTES:
                raise _too_large(name)
            # Other methods unpack without bound, whatever size the archive claims.
            if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise refusal(
                    name, None, "the zip uses an unusual compression. Pack it again with the default one"
                )
            with archive.open(members[0]) as file:
                return read_limited(file, name)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError):
        message = "the zip is damaged, cut short or has a password. Pack it again, without a password"
        raise refusal(name, None, message) from None


def _leads_outside(path: str) -> bool:
    """By the rules of Windows, which know both slashes and drives. A lone '/' is the zip's own root."""
    has_drive = path[1:3] in (":/", ":\\")
    return path != "/" and (has_drive or ntpath.normpath(path).partition("\\")[0] in ("", ".."))


def _is_candidate(path: str) -> bool:
    parts = [part for part in path.replace("\\", "/").split("/") if part not in (".", "..")]
    return bool(parts and parts[-1]) and not any(part == "__MACOSX" or part.startswith(".") for part in parts)


def read_limited(file: IO[bytes], name: str) -> bytes:
    pieces, size = [], 0
    while piece := file.read(1 << 20):
        pieces.append(piece)
        size += len(piece)
        if size > MOST_BYTES:
            raise _too_large(name)
    return b"".join(pieces)


def _too_large(name: str) -> Refusal:
    limit = f"{MOST_BYTES // 1_000_000} MB"
    return refusal(
        name, None, f"the file is larger than {limit} unpacked, which is the limit. Split it or drop columns"
    )

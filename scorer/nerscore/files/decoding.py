"""From a file's content to UTF-8 lines that end in LF."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE, iterdecode, lookup

import numpy as np

from nerscore.limits import LONGEST_LINE
from nerscore.problems import quoted, refusal

_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {BOM_UTF32_LE: "utf-32", BOM_UTF32_BE: "utf-32", BOM_UTF16_LE: "utf-16", BOM_UTF16_BE: "utf-16"}
# Bytes checked at once. A large file as one string would take up to four times its size in fresh memory.
_BLOCK = 1 << 16


def as_utf8(data: bytes, name: str, encoding: str | None, option: str) -> bytes:
    """`option` is the command's option that names this file's encoding."""
    advice = f"Save the file as UTF-8, or name its encoding with {option} or in the upload's encoding field"
    if encoding and not is_encoding(encoding):
        message = f"{quoted(encoding)} is not a known encoding. Name one such as utf-8, latin-1 or cp1250"
        raise refusal(name, None, message)
    marked = next((marked for mark, marked in _MARKS.items() if data.startswith(mark)), None)
    if marked and not lookup(encoding or "utf-8").name.startswith(marked):
        raise refusal(
            name, 1, f"its byte order mark says that the file is {marked.upper()}. {advice}: {marked}"
        )
    try:
        if encoding or not _is_utf8(data):
            data = data.decode(encoding or "utf-8-sig").encode(errors="replace")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding or "utf-8", "replace")
        line = _with_lf(before.encode(errors="replace")).count(b"\n") + 1
        fault = f"the byte 0x{error.object[error.start]:02X} is not valid {encoding or 'UTF-8'}"
        raise refusal(name, line, f"{fault}. {advice}: latin-1, cp1250 or utf-16-le, say") from None
    return as_lines(data, name, f"{advice}: utf-16-le, say")


def as_lines(data: bytes, name: str, advice: str) -> bytes:
    """With LF line ends and no byte order mark. `advice` is for a file in UTF-16."""
    data = _with_lf(data.removeprefix(BOM_UTF8))
    if (position := data.find(0)) >= 0:
        message = f"the file holds a NUL byte, so it is UTF-16 or no text at all. {advice}"
        raise refusal(name, data.count(b"\n", 0, position) + 1, message)
    if (start := _overlong_line(data)) is not None:
        message = f"the line is longer than {LONGEST_LINE // 1_000_000} MB, which is the limit"
        fix = "Give each token or sentence a line of its own"
        raise refusal(name, data.count(b"\n", 0, start) + 1, f"{message}. {fix}")
    return data


def is_encoding(name: str) -> bool:
    """Python's codecs also include escapes and transforms, which no text file is saved in."""
    try:
        return bool("a".encode(name)) and lookup(name).name not in _NOT_FOR_FILES
    except (LookupError, ValueError):
        return False


def _is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    try:
        for _ in iterdecode(blocks, "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True


def _with_lf(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    raw = np.frombuffer(data, np.uint8)
    if not ((raw[:-1] == ord("\r")) & (raw[1:] != ord("\n"))).any():
        return data.replace(b"\r", b"")
    # CR CR LF is what Python's csv module writes on Windows.
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _overlong_line(data: bytes) -> int | None:
    """Where the first line that is past the limit starts."""
    start = 0
    while len(data) - start > LONGEST_LINE:
        newline = data.rfind(b"\n", start, start + LONGEST_LINE + 1)
        if newline < 0:
            return start
        start = newline + 1
    return None

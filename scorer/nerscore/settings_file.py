"""TOML files that people write: reading them, with each mistake named by its key, and writing them."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar
from unicodedata import normalize

from nerscore.problems import nearest, quoted, visible

Value = TypeVar("Value")
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in square brackets",
    dict: "a table",
}
_LONGEST_LINE = 1000
# What text from a word processor, a web page or Windows brings along, and TOML does not take.
_HINTS = {
    "[“”„‘’]": 'Write straight quotes (") in place of curly ones',
    "\xa0": "Write ordinary spaces in place of no-break ones",
    r"\w\\\w": "Between double quotes a backslash starts an escape, so write / in a path",
}


def parse_toml(text: str) -> dict[str, Any]:
    """The file's values. Raises `ValueError`, which quotes the faulty line and names a likely cause."""
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("its lists or tables nest too deep") from None
    except tomllib.TOMLDecodeError as error:
        if not (place := re.search(r"\(at line (\d+), column \d+\)$", str(error))):
            raise
        line = text.split("\n")[int(place[1]) - 1].rstrip("\r")
        hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, line)]
        raise ValueError(". ".join([f"{error} in {quoted(line)}", *hints])) from None


class Section:
    """One table of a file. A wrong value is noted in `mistakes` and read as if it were absent."""

    def __init__(
        self,
        values: Mapping[str, Any],
        keys: Collection[str] | None,
        path: str = "",
        mistakes: list[str] | None = None,
    ) -> None:
        """`keys` are those that it may have, or None for any. Sections of one file share `mistakes`."""
        self.values, self.path = values, path
        self.mistakes = [] if mistakes is None else mistakes
        for key in values:
            if keys is not None and key not in keys:
                self.mistake(key, f"there is no such key. {_advice(key, keys)}")

    def mistake(self, key: str, message: str) -> None:
        self.mistakes.append(f"{visible(self.path_of(key))}: {message}")

    def path_of(self, key: str) -> str:
        return ".".join(filter(None, [self.path, key]))

    def get(self, key: str, kind: type[Value]) -> Value | None:
        value = self.values.get(key)
        if value is None or type(value) is kind:
            return value
        self.mistake(key, f"{quoted(str(value))} is not {_KINDS.get(kind, f'a {kind.__name__}')}")
        return None

    def line(self, key: str) -> str:
        text = normalize("NFC", " ".join((self.get(key, str) or "").split()))
        if len(text) > _LONGEST_LINE or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
            self.mistake(key, f"write at most {_LONGEST_LINE:,} characters, and no control characters")
        return text

    def texts(self, key: str) -> tuple[str, ...]:
        items = self.get(key, list) or []
        if wrong := [item for item in items if not isinstance(item, str)]:
            self.mistake(key, f"{quoted(str(wrong[0]))} is not {_KINDS[str]}")
        return tuple(normalize("NFC", item) for item in items if isinstance(item, str))

    def names(self, key: str) -> dict[str, str]:
        """A table whose values are all text."""
        table = self.section(key, None)
        return {normalize("NFC", name): table.line(name) for name in table.values}

    def choice(self, key: str, choices: Collection[str], *, required: bool = False) -> str:
        value = self.get(key, str)
        if required and key not in self.values:
            self.mistake(key, f"it is missing. The choices are {', '.join(choices)}")
        return value if value is not None and self.require_among(key, [value], choices) else ""

    def choices(self, key: str, choices: Collection[str]) -> tuple[str, ...]:
        values = self.texts(key)
        return values if self.require_among(key, values, choices) else ()

    def require_among(self, key: str, values: Iterable[str], choices: Collection[str]) -> bool:
        unknown = [value for value in values if value not in choices]
        for value in unknown[:3]:
            self.mistake(key, f"{quoted(value)} is not known. {_advice(value, choices)}")
        return not unknown

    def section(self, key: str, keys: Collection[str] | None) -> "Section":
        return Section(self.get(key, dict) or {}, keys, self.path_of(key), self.mistakes)

    def sections(self, key: str, keys: Collection[str]) -> dict[str, "Section"]:
        """The tables inside a table, such as [metrics.strict] and [metrics.fuzzy], by name."""
        outer = self.section(key, None)
        return {name: outer.section(name, keys) for name in outer.values}


def _advice(name: str, choices: Collection[str]) -> str:
    guess = nearest(name, choices)
    shown = visible(", ".join(list(choices)[:50]))
    return f"{f'Did you mean {quoted(guess)}? ' if guess else ''}The choices are {shown}"


def toml_text(values: Mapping[str, Any], path: str = "") -> str:
    """Text, numbers, booleans, times, lists of these, tables, and lists of tables."""

    def holds_tables(value: object) -> bool:
        return isinstance(value, list) and bool(value) and isinstance(value[0], dict)

    plain, tables = "", ""
    for key, value in values.items():
        name = f"{path}{_key(key)}"
        if holds_tables(value):
            tables += "".join(f"\n[[{name}]]\n{toml_text(each, f'{name}.')}" for each in value)
        elif isinstance(value, dict):
            inside = toml_text(value, f"{name}.")
            tables += inside if inside.startswith("\n") else f"\n[{name}]\n{inside}"
        else:
            plain += f"{_key(key)} = {_value(value)}\n"
    return plain + tables


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str):
        escapes = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}
        text = re.sub(r'["\\\x00-\x1f\x7f]', lambda m: escapes.get(m[0], f"\\u{ord(m[0]):04x}"), value)
        return f'"{text}"'
    return str(value).lower() if isinstance(value, bool) else str(value)

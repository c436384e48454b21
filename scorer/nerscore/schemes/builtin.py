"""The built-in schemes, and finding a scheme by its name or its file."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from nerscore.limits import LONGEST_SCHEME_FILE
from nerscore.problems import refusal
from nerscore.schemes.definition import parse_definition
from nerscore.schemes.scheme import Scheme

SchemeSource = str | os.PathLike[str] | Scheme

_NAMES = ("germeval", "cnec2", "cnec1", "conll", "nested")
CONTAINERS = ("P", "T", "A", "C")
# The 42 that all 1.x releases share.
_CNEC1_TYPES = (
    "ah at az g_ gc gh gl gp gq gr gs gt gu i_ ia ic if io mn mr mt o_ oa oc oe om op or "
    "p_ pb pc pd pf pm pp ps td tf th ti tm ty"
)


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (importing pathlib would slow the command)
            return file.read(LONGEST_SCHEME_FILE + 1)
    except OSError as error:
        message = f"the scheme file cannot be opened: {error.strerror}. Check the path"
        raise refusal(os.fspath(path), None, message) from None


@cache
def _built_in(name: str) -> Scheme:
    if name == "cnec1":
        classes = (*_CNEC1_TYPES.split(), *CONTAINERS)
        return replace(_built_in("cnec2"), name=name, title="CNEC 1.x", classes=classes)
    path = f"{__file__.removesuffix('builtin.py')}{name}.toml"
    return replace(parse_definition(_read(path), path), name=name)


class _BuiltInSchemes(Mapping[str, Scheme]):
    """Each scheme's file is read on first use, which keeps the command's start short."""

    def __getitem__(self, name: str) -> Scheme:
        if name not in _NAMES:
            raise KeyError(name)
        return _built_in(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)

    def __repr__(self) -> str:
        return repr(dict(self))


SCHEMES: Mapping[str, Scheme] = _BuiltInSchemes()


def cnec_types() -> set[str]:
    """The two-letter types of either release of CNEC."""
    return {*SCHEMES["cnec1"].classes, *SCHEMES["cnec2"].classes} - set(CONTAINERS)


def read_scheme(source: str | os.PathLike[str] | bytes, name: str | None = None) -> Scheme:
    """The scheme in a TOML file, given as a path or as bytes. Raises `Refusal` with every mistake.

    A file that says what a built-in scheme says gets that scheme's name, and so its signature.
    """
    data = source if isinstance(source, bytes) else _read(source)
    scheme = parse_definition(data, name or ("scheme" if isinstance(source, bytes) else os.fspath(source)))
    return next(
        (replace(scheme, name=key) for key, each in SCHEMES.items() if scheme.scores_like(each)), scheme
    )


def find_scheme(scheme: SchemeSource) -> Scheme:
    """A scheme as it is, by a built-in name, or by the path of its file."""
    if isinstance(scheme, Scheme):
        return scheme
    if isinstance(scheme, str) and scheme in SCHEMES:
        return SCHEMES[scheme]
    if not isinstance(scheme, str) or scheme.lower().endswith(".toml") or os.path.isfile(scheme):  # noqa: PTH113
        return read_scheme(scheme)
    raise ValueError(f"There is no scheme {scheme!r}. The schemes are {', '.join(SCHEMES)}, or a .toml file.")

"""The scoring schemes, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from nerscore.schemes.cnec import CNEC1, CNEC2
from nerscore.schemes.conll import CONLL
from nerscore.schemes.germeval import GERMEVAL
from nerscore.schemes.scheme import Scheme

SCHEMES: Mapping[str, Scheme] = MappingProxyType({s.name: s for s in (GERMEVAL, CNEC2, CNEC1, CONLL)})


def scheme_named(scheme: str | Scheme) -> Scheme:
    if isinstance(scheme, Scheme):
        return scheme
    if scheme not in SCHEMES:
        raise ValueError(f"There is no scheme {scheme!r}. The schemes are {', '.join(SCHEMES)}.")
    return SCHEMES[scheme]


def scheme_with(name: str, classes: tuple[str, ...]) -> Scheme:
    return SCHEMES[name].with_classes(classes)

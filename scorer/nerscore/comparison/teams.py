"""What a comparison from files cannot read from its runs: whose they are, and how the systems work."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from nerscore.comparison.comparison import Description
from nerscore.files.source import Source, read_unpacked
from nerscore.problems import listed, quoted, refusal
from nerscore.settings_file import parse_toml

_TEXTS = ("role", "system", "institution", "paper", "code")
_LISTS = ("runs", "methods", "features")


@dataclass(frozen=True)
class Team:
    """Its best run counts. With a `role`, such as "baseline", it has no rank."""

    name: str
    runs: Collection[str]
    role: str = ""
    description: Description = field(default_factory=Description)


def read_teams(source: Source, name: str, runs: Collection[str]) -> list[Team]:
    """A TOML file with a table for each team. `runs` are the names of the runs that are compared."""
    try:
        tables = parse_toml(read_unpacked(source, name).decode("utf-8-sig"))
    except ValueError as error:
        raise refusal(name, None, f"it is not TOML in UTF-8: {error}") from None
    teams, free = [], set(runs)
    for team, fields in tables.items():
        if problem := _problem(fields):
            raise refusal(name, None, f"{quoted(team)} {problem}")
        own = fields.pop("runs", [team])
        if not own or not free.issuperset(own):
            message = f"{quoted(team)} needs `runs` that no other team has, from among {listed(runs)}"
            raise refusal(name, None, message)
        free -= set(own)
        teams.append(Team(team, own, fields.pop("role", ""), Description(**fields)))
    return teams


def _problem(fields: Any) -> str:
    if not isinstance(fields, dict):
        return "is not a table. Start each team with its name in brackets, as in [Hamburg]"
    for key, value in fields.items():
        if key not in _TEXTS + _LISTS:
            return f"has the unknown key {quoted(key)}. The keys are {', '.join(_TEXTS + _LISTS)}"
        if key in _TEXTS and not isinstance(value, str):
            return f"needs a string for {key}"
        if key in _LISTS and not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            return f"needs a list of strings for {key}"
    return ""

"""From the tables of task.toml to unsaved rows, with each mistake noted under its key."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models

import nerscore
from nerboard.competitions.models import Overall, Phase, Subtask, Track
from nerboard.competitions.names import is_same_name
from nerscore import Section

Named = TypeVar("Named", Overall, Phase, Subtask, Track)

MOST_TABLES = 100
LARGEST_NUMBER = 32_767  # what PostgreSQL keeps in a small integer


@contextmanager
def note_mistakes(section: Section, key: str) -> Iterator[None]:
    """Note what goes wrong inside as mistakes of this key, and go on after the block."""
    try:
        yield
    except nerscore.Refusal as refusal:
        for problem in refusal.problems:
            section.mistake(key, str(problem))
    except ValidationError as error:
        section.mistake(key, " ".join(error.messages))
    except ValueError as error:
        section.mistake(key, str(error))


def read_tables(section: Section, key: str, keys: Collection[str]) -> list[Section]:
    """The tables [[key]]. A mistake names one by its slug, as `phase[test]`, or else by its number from 1."""
    items = section.values.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        section.mistake(key, f"write each one as a table under [[{key}]], with two brackets")
        return []
    if len(items) > MOST_TABLES:
        section.mistake(key, f"there are more than {MOST_TABLES}, which is the limit")
        return []
    return [
        Section(
            item, keys, f"{section.path_of(key)}[{str(item.get('slug') or number)[:50]}]", section.mistakes
        )
        for number, item in enumerate(items, 1)
    ]


def require(section: Section, *keys: str) -> None:
    for key in keys:
        if key not in section.values:
            section.mistake(key, "it is missing")


def set_fields(row: models.Model, section: Section, names: Iterable[str]) -> None:
    """Give the row the values that the table has for these fields, if they pass the fields' own checks."""
    for name in names:
        field = row._meta.get_field(name)
        assert isinstance(field, models.Field)
        if (value := _value_for(field, section)) is not None:
            with note_mistakes(section, name):
                setattr(row, name, field.clean(value, row))


def _value_for(field: "models.Field[Any, Any]", section: Section) -> object:
    if field.choices:
        return section.choice(field.name, [value for value, _ in field.flatchoices]) or None
    if isinstance(field, models.BooleanField):
        return section.get(field.name, bool)
    if not isinstance(field, models.IntegerField):
        text = section.get(field.name, str)
        return text and text.strip()
    number = section.get(field.name, int)
    if number is not None and not 0 <= number <= LARGEST_NUMBER:
        section.mistake(field.name, f"write a number up to {LARGEST_NUMBER:,}, or no key for no limit")
        return None
    return number


def add_named(row: Named, section: Section, fields: Iterable[str], siblings: list[Named]) -> Named:
    """The row with these fields set, now among its siblings. Its name is its slug unless it has another."""
    require(section, "slug")
    row.slug = row.name = ""
    set_fields(row, section, fields)
    row.name = row.name or (row.slug if isinstance(row, Subtask) else row.slug[:1].upper() + row.slug[1:])
    kind = row._meta.verbose_name
    if row.slug and any(each.slug == row.slug for each in siblings):
        section.mistake("slug", f"another {kind} has that slug")
    elif row.name and any(is_same_name(each.name, row.name) for each in siblings):
        section.mistake("name", f"another {kind} has that name")
    siblings.append(row)
    return row


def by_slug(rows: Iterable[Named]) -> dict[str, Named]:
    return {row.slug: row for row in rows if row.slug}

"""Which subtasks an upload is for. The rules are the scorer's, since `nerscore submit` follows them too."""

from collections.abc import Sequence
from dataclasses import replace

import nerscore
from nerboard.competitions.models import Subtask
from nerboard.competitions.uploads import Incoming

ZIP_START = b"PK\x03\x04"


def subtask_named_in(name: str, subtasks: Sequence[Subtask]) -> Subtask | None:
    slug = nerscore.subtask_named_in(name, [each.slug for each in subtasks])
    return next((each for each in subtasks if each.slug == slug), None)


def split_zip(
    incoming: Incoming, subtasks: Sequence[Subtask], budget: nerscore.Budget | None = None
) -> dict[Subtask, Incoming]:
    """A run for each subtask that a file or folder in the zip is named after. Raises `nerscore.Refusal`."""
    by_slug = {each.slug: each for each in subtasks}
    runs = nerscore.split_by_subtask(incoming.name, incoming.content, [*by_slug], budget or nerscore.Budget())
    return {
        by_slug[slug]: replace(incoming, name=run.name, content=run.content) for slug, run in runs.items()
    }


def slugs_of(subtasks: Sequence[Subtask]) -> str:
    return ", ".join(each.slug for each in subtasks)

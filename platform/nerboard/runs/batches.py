"""Which subtasks an upload is for. The rules are the scorer's, since `nerscore submit` follows them too."""

from collections.abc import Sequence
from dataclasses import replace

import nerscore
from nerboard.competitions.models import Phase, Subtask
from nerboard.competitions.uploads import Incoming

ZIP_START = b"PK\x03\x04"
# A text without spaces has few words, so its gold's size stands in for them, at so many bytes each.
BYTES_PER_TOKEN = 20


def subtask_named_in(name: str, subtasks: Sequence[Subtask]) -> Subtask | None:
    slug = nerscore.subtask_named_in(name, [each.slug for each in subtasks])
    return next((each for each in subtasks if each.slug == slug), None)


def are_confusable(slug: str, other: str) -> bool:
    """Whether a file's name could not tell these two subtasks apart, as with "de-ch" and "DE_ch"."""
    return bool(nerscore.subtask_named_in(slug, [other]) and nerscore.subtask_named_in(other, [slug]))


def split_zip(incoming: Incoming, phase: Phase) -> dict[Subtask, Incoming]:
    """A run for each subtask that a file or folder in the zip is named after. Raises `nerscore.Refusal`."""
    by_slug = {each.slug: each for each in phase.task.subtask_list}
    runs = nerscore.split_by_subtask(incoming.name, incoming.content, [*by_slug], _budget(phase))
    return {
        by_slug[slug]: replace(incoming, name=run.name, content=run.content) for slug, run in runs.items()
    }


def _budget(phase: Phase) -> nerscore.Budget:
    """What a zip may hold: as much as one run on all of the phase's texts together."""
    golds = [gold for each in phase.evaluation_list if (gold := each.newest_gold)]
    tokens = sum(max(gold.statistics["tokens"], gold.size // BYTES_PER_TOKEN) for gold in golds)
    documents = sum(gold.statistics.get("documents", 0) for gold in golds)
    return nerscore.run_budget(tokens, documents)._replace(scope=" for the runs of this phase")


def slugs_of(subtasks: Sequence[Subtask]) -> str:
    return ", ".join(each.slug for each in subtasks)

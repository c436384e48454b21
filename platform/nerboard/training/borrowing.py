"""A subtask without training data can borrow another's."""

from nerboard.competitions.datasets import classes_in_data, offered_datasets
from nerboard.competitions.models import Dataset, Subtask, Task

# A class learned in another language is worth less: most of what a CRF knows is words and spelling.
SAME_LANGUAGE_WEIGHT = 2


def shared_classes(train: Dataset, classes: list[str]) -> list[str]:
    """The training data's classes that are among these. The scorer forgives another letter case."""
    known = {name.casefold() for name in classes}
    return sorted(name for name in train.statistics["classes"] if name.casefold() in known)


def lenders(task: Task) -> dict[Subtask, list[Subtask]]:
    """For each subtask without training data, those whose data it can borrow. The most alike is first."""
    subtasks = {each.pk: each for each in task.subtask_list}
    with_data = set(task.datasets.filter(kind=Dataset.Kind.TRAIN).values_list("subtask", flat=True))
    offered = offered_datasets(task).filter(kind=Dataset.Kind.TRAIN)
    data = {subtasks[train.subtask_id]: train for train in offered}
    borrowers = [each for each in subtasks.values() if each.pk not in with_data]
    found = classes_in_data(borrowers)
    return {each: _lenders_to(each, list(each.scheme.classes) or found[each.pk], data) for each in borrowers}


def _lenders_to(borrower: Subtask, classes: list[str], data: dict[Subtask, Dataset]) -> list[Subtask]:
    scheme = borrower.scheme
    likeness = {}
    for lender, train in data.items():
        shared = shared_classes(train, classes)
        # The model writes its runs under its own scheme.
        is_readable = (train.scheme.structure, train.scheme.column) == (scheme.structure, scheme.column)
        if is_readable and (shared or not classes):
            is_same_language = lender.language == borrower.language
            weight = len(shared) * (SAME_LANGUAGE_WEIGHT if is_same_language else 1)
            likeness[lender] = (weight, is_same_language, train.statistics["entities"])
    return sorted(likeness, key=likeness.__getitem__, reverse=True)

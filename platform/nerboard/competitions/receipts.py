"""What an organizer is told of a file that has just been uploaded, in the browser and by the commands."""

from nerboard.competitions.leaks import hidden_leaks
from nerboard.competitions.models import Dataset, Gold

WORDS_SHOWN = 5


def summary_of(file: Gold | Dataset) -> str:
    """What was read. Under a named encoding, a few words show whether it was the right one."""
    if not file.arrays:
        return f"{file.file_name} is uploaded."
    corpus = file.corpus()
    counts = file.tokens_and_entities("word") if corpus.text.is_raw else file.counts
    summary = f"{file.file_name} was read as {counts}."
    summary += f" Its layout is {corpus.layout}." if corpus.layout else ""
    tokens = corpus.tokens() if file.encoding else []
    if words := list(dict.fromkeys(token for token in tokens if not token.isascii()))[:WORDS_SHOWN]:
        summary += f" In {file.encoding} it has words such as {', '.join(map(repr, words))}."
    return summary


def warnings_on(files: list[Gold | Dataset]) -> list[str]:
    """The reader's warnings, and the downloads that are held back because of these files of one task."""
    warnings = [warning for file in files for warning in file.warnings]
    for leak in hidden_leaks(files[0].task).holding_back() if files else []:
        if leak.gold in files or leak.dataset in files:
            warnings.append(f"{leak}, so teams cannot download it.")
    return warnings

"""Without tokens, a run is aligned by its sentence lengths, or failing those by its count."""

from dataclasses import replace

import numpy as np

from nerscore.arrays import Ints, among, distinct
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.mismatches import length_problems, sentence_counts, sentence_problem
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted
from nerscore.text import Text


def align_by_lengths(parsed: ParsedFile, gold: Text) -> None:
    run = parsed.text = replace(parsed.text, tokens=None)
    # Lists in memory always have their breaks. A -DOCSTART- row is not a blank line.
    has_breaks = run.lines is None or not among(run.sentence_starts[1:-1], run.document_marks).all()
    if _has_docstart_rows(parsed, gold):
        _drop_docstart_rows(parsed, gold, has_breaks)
        run = parsed.text
    # HIPE's blank lines part documents, and not sentences.
    if any(
        np.array_equal(run.sentence_starts, starts) for starts in (gold.sentence_starts, gold.entity_bounds)
    ):
        return
    if has_breaks:
        raise Refusal(length_problems(parsed, gold) or [_first_uneven_sentence(parsed, gold)])
    if run.token_count != gold.token_count:
        message = (
            f"the run has {counted(run.token_count, 'tag')} and the gold {counted(gold.token_count, 'token')}"
        )
        if marks := len(gold.document_marks):
            message += f", or {gold.token_count + marks:,} with its -DOCSTART- rows"
        fix = "Give each token one tag. With blank lines between the sentences, the place could be named"
        raise Refusal([parsed.problem(min(run.token_count - 1, gold.token_count), f"{message}. {fix}")])
    parsed.warn("alignment could not be checked, for lack of tokens and blank lines. Only the count matches")


def _first_uneven_sentence(parsed: ParsedFile, gold: Text) -> Problem:
    run = parsed.text
    shared = min(run.sentence_count, gold.sentence_count)
    uneven = np.flatnonzero(run.sentence_starts[1 : shared + 1] != gold.sentence_starts[1 : shared + 1])
    if len(uneven):
        return sentence_problem(parsed, gold, int(uneven[0]), int(uneven[0]))
    message = f"{sentence_counts(run, gold)}; they agree up to sentence {shared}. Tag exactly the test file"
    return parsed.problem(min(int(run.sentence_starts[shared]), run.token_count - 1), message)


def _docstart_rows(gold: Text) -> Ints:
    return gold.document_marks + np.arange(len(gold.document_marks))


def _has_docstart_rows(parsed: ParsedFile, gold: Text) -> bool:
    """Whether the run has an O for each of the gold's -DOCSTART- rows."""
    run, rows = parsed.text, _docstart_rows(gold)
    if not len(rows) or len(run.document_marks) or parsed.spans is not None:
        return False
    if run.token_count in (gold.token_count, gold.token_count + len(rows)):
        return run.token_count > gold.token_count
    # The run is refused either way; the reading under which more sentences fit names the right place.
    with_rows, without = (
        among(distinct(starts), gold.sentence_starts).sum()
        for starts in (run.sentence_starts - rows.searchsorted(run.sentence_starts), run.sentence_starts)
    )
    return bool(with_rows > without)


def _drop_docstart_rows(parsed: ParsedFile, gold: Text, has_breaks: bool) -> None:
    run, rows = parsed.text, _docstart_rows(gold)
    tagged = distinct(np.concatenate([tags.at[among(tags.at, rows)] for tags in parsed.tags]))
    if len(tagged) and run.token_count == gold.token_count + len(rows):
        message = (
            "this row stands for a -DOCSTART- row of the gold, so it must be 'O'. Check the rows before it"
        )
        raise Refusal(parsed.problem(row, message) for row in tagged[:MOST_PROBLEMS].tolist())
    rows = rows[rows < run.token_count]
    starts = np.append(run.sentence_starts, rows) if has_breaks else run.sentence_starts
    lines = None if run.lines is None else np.delete(run.lines, rows)
    parsed.text = Text(distinct(starts - rows.searchsorted(starts)), lines=lines)
    parsed.tags = [Tags(names, at - rows.searchsorted(at), code) for names, at, code in parsed.tags]

"""A run must have the gold's tokens, one for one. Nothing here sees the gold's labels."""

from dataclasses import replace

import numpy as np

from nerscore.arrays import Ints, among, distinct, stretches
from nerscore.labels.draft import Draft
from nerscore.labels.tags import Tags
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted, quoted
from nerscore.reading.likeness import Differences, masks, unlike
from nerscore.strings import Strings
from nerscore.text import Text

_SHORTEST_JUDGED_SENTENCE = 5
_SHORTEST_JUDGED_FILE = 20
_EVERY_TOKEN = "Keep every token of the test file, one for one: no cutting of long sentences, no subwords"
_SAME_TEXT = "Tag this phase's test file, and keep its sentences in their order"


def align(draft: Draft, gold: Text) -> None:
    """Refuses the run, or leaves it with as many tokens as the gold and with any warnings."""
    tokens = draft.text.tokens
    if tokens is None or gold.tokens is None:
        _align_by_lengths(draft, gold)
        return
    size = min(len(tokens), len(gold.tokens))
    differences = unlike(gold.tokens.take(slice(size)), tokens.take(slice(size)))
    if 2 * len(differences.masked) > size and len(masks(tokens)) == len(tokens):
        _align_by_lengths(draft, gold)
        return
    if len(tokens) != gold.token_count:
        raise Refusal(
            _length_problems(draft, gold, differences.foreign)
            or [_first_slip(draft, gold, differences.foreign)]
        )
    if len(differences.altered):
        _check_differences(draft, gold, gold.tokens, tokens, differences)


def _check_differences(
    draft: Draft, gold: Text, expected: Strings, tokens: Strings, differences: Differences
) -> None:
    altered, masked, foreign = differences
    run = draft.text
    problems = _length_problems(draft, gold, foreign, only_at=np.concatenate([masked, foreign]))
    problems = (
        problems
        or _foreign_sentences(draft, gold, differences)
        or _shifts(draft, gold, expected, tokens, foreign)
    )
    compared = len(tokens) - len(masked)
    if not problems and compared >= _SHORTEST_JUDGED_FILE and 2 * len(foreign) > compared:
        problems = [
            draft.problem(
                int(foreign[0]), f"most tokens differ: {_pair(run, gold, int(foreign[0]))}. {_SAME_TEXT}"
            )
        ]
    if problems:
        raise Refusal(problems)
    first = int(altered[0])
    draft.warn(
        f"the text of {counted(len(altered), 'token')} differs from the gold's, first at {run.place_of(first)}: "
        f"{_pair(run, gold, first)}. Tokens are matched by position"
    )


def _foreign_sentences(draft: Draft, gold: Text, differences: Differences) -> list[Problem]:
    foreign, masked = (
        np.bincount(gold.sentences_of(tokens), minlength=gold.sentence_count)
        for tokens in (differences.foreign, differences.masked)
    )
    compared = np.diff(gold.sentence_starts) - masked
    problems = []
    for sentence in np.flatnonzero((compared >= _SHORTEST_JUDGED_SENTENCE) & (2 * foreign > compared))[
        :MOST_PROBLEMS
    ]:
        token = int(differences.foreign[differences.foreign.searchsorted(gold.sentence_starts[sentence])])
        share = f"{foreign[sentence]} of the {gold.length_of(sentence)} tokens of sentence {sentence + 1}"
        message = f"{share} differ from the gold's, so the text is another or in another order"
        problems.append(draft.problem(token, f"{message}: {_pair(draft.text, gold, token)}. {_SAME_TEXT}"))
    return problems


def _shifts(draft: Draft, gold: Text, expected: Strings, tokens: Strings, foreign: Ints) -> list[Problem]:
    """A missing token and an extra one cancel in the count, but the tokens between them are off by one."""
    problems = []
    for step, cause in (
        (1, "a token is missing here and another is extra"),
        (-1, "a token is extra here and another is missing"),
    ):
        at = foreign[(foreign + step >= 0) & (foreign + step < len(tokens))]
        start, end = stretches(np.delete(at, unlike(expected.take(at + step), tokens.take(at)).altered))
        for first in start[end - start > 1][:MOST_PROBLEMS].tolist():
            token = first + min(step, 0)
            lengths = _lengths(draft.text, gold, token)
            message = f"{lengths}, but {cause} further on: {_pair(draft.text, gold, token)}. {_EVERY_TOKEN}"
            problems.append(draft.problem(token, message))
    return problems


def _length_problems(draft: Draft, gold: Text, foreign: Ints, only_at: Ints | None = None) -> list[Problem]:
    """With as many sentences on both sides, those whose lengths differ; if given, only around some tokens."""
    run = draft.text
    if run.sentence_count != gold.sentence_count:
        return []
    uneven = np.flatnonzero(np.diff(run.sentence_starts) != np.diff(gold.sentence_starts))
    if only_at is not None and not among(uneven, distinct(gold.sentences_of(only_at))).any():
        return []
    return [
        _sentence_problem(draft, gold, sentence, sentence) for sentence in uneven[:MOST_PROBLEMS].tolist()
    ]


def _sentence_problem(draft: Draft, gold: Text, sentence: int, run_sentence: int) -> Problem:
    run = draft.text
    gold_length, run_length = gold.length_of(sentence), run.length_of(run_sentence)
    gold_start, run_start = int(gold.sentence_starts[sentence]), int(run.sentence_starts[run_sentence])
    lengths = f"sentence {sentence + 1} has {counted(gold_length, 'gold token')} and {counted(run_length, 'run token')}"
    if run.tokens is None or gold.tokens is None:
        place = f" (gold {gold.place_of(gold_start)})" if gold.lines is not None else ""
        return draft.problem(
            run_start, f"{lengths}{place}. Give each token one tag, and keep the sentence breaks"
        )
    shared = min(gold_length, run_length)
    foreign = unlike(
        gold.tokens.take(slice(gold_start, gold_start + shared)),
        run.tokens.take(slice(run_start, run_start + shared)),
    ).foreign
    offset = _start_of_slip(foreign, shared)
    slip = _slip(run, run_start + offset, gold, gold_start + offset, missing=run_length < gold_length)
    return draft.problem(run_start + min(offset, run_length - 1), f"{lengths}; {slip}. {_EVERY_TOKEN}")


def _first_slip(draft: Draft, gold: Text, foreign: Ints) -> Problem:
    """Where a run with other sentence breaks, or none, first parts from the gold."""
    run = draft.text
    shared = min(run.token_count, gold.token_count)
    token = _start_of_slip(foreign, shared)
    sentence = gold.sentence_of(token)
    totals = f"{counted(gold.token_count, 'gold token')} and {counted(run.token_count, 'run token')}"
    if run.sentence_count > 1:
        for index in (max(sentence - 1, 0), sentence):
            own = run.sentence_of(int(gold.sentence_starts[index]))
            if run.sentence_starts[own] == gold.sentence_starts[index] and run.length_of(
                own
            ) != gold.length_of(index):
                problem = _sentence_problem(draft, gold, index, own)
                sizes = f"The gold has {counted(gold.sentence_count, 'sentence')} and the run {run.sentence_count:,}"
                return replace(problem, message=f"{problem.message}. {sizes}")
    slip = _slip(run, token, gold, token, missing=run.token_count < gold.token_count)
    if token == shared:
        ending = (
            "the run ends early"
            if run.token_count < gold.token_count
            else "the run goes on after the gold's end"
        )
        slip = f"{ending}, and {slip}"
    place = f"sentence {sentence + 1}, which has {counted(gold.length_of(sentence), 'gold token')}"
    return draft.problem(
        min(token, run.token_count - 1), f"there are {totals}; {slip}, in {place}. {_EVERY_TOKEN}"
    )


def _start_of_slip(foreign: Ints, size: int) -> int:
    """The first position from which most tokens differ: a lone altered token is not the place."""
    padded = np.append(foreign, np.arange(size, size + 4))
    return int(padded[np.argmax(padded[3:] - padded[:-3] <= 4)])


def _slip(run: Text, run_token: int, gold: Text, gold_token: int, *, missing: bool) -> str:
    assert run.tokens is not None
    assert gold.tokens is not None
    if missing:
        return (
            f"the first missing token is {quoted(gold.tokens[gold_token])} (gold {gold.place_of(gold_token)})"
        )
    return f"the first extra token is {quoted(run.tokens[run_token])} (near gold {gold.place_of(gold_token)})"


def _lengths(run: Text, gold: Text, token: int) -> str:
    sentence = gold.sentence_of(token)
    lengths = f"sentence {sentence + 1} has {counted(gold.length_of(sentence), 'gold token')}"
    own = run.length_of(run.sentence_of(token))
    return f"{lengths} and {counted(own, 'run token')}" if run.sentence_count > 1 else lengths


def _pair(run: Text, gold: Text, token: int) -> str:
    assert run.tokens is not None
    assert gold.tokens is not None
    return (
        f"{quoted(run.tokens[token])} stands for {quoted(gold.tokens[token])} (gold {gold.place_of(token)})"
    )


def _align_by_lengths(draft: Draft, gold: Text) -> None:
    has_breaks = draft.text.sentence_count > 1 or draft.text.lines is None
    if _has_docstart_rows(draft, gold):
        _drop_docstart_rows(draft, gold)
    run = draft.text
    if np.array_equal(run.sentence_starts, gold.sentence_starts) and (has_breaks or gold.sentence_count == 1):
        return
    if (
        has_breaks
        and gold.sentence_count == 1
        and gold.token_count == run.token_count
        and gold.lines is not None
    ):
        has_breaks = False
    if has_breaks:
        draft.text = replace(run, tokens=None)
        raise Refusal(
            _length_problems(draft, gold, run.sentence_starts) or [_first_uneven_sentence(draft, gold)]
        )
    if run.token_count != gold.token_count:
        marks = len(gold.document_marks)
        expected = f"{gold.token_count:,} tokens" + (
            f", or {gold.token_count + marks:,} with -DOCSTART- rows" * bool(marks)
        )
        message = f"the run has {counted(run.token_count, 'tag')} and the gold has {expected}"
        fix = "Give each token one tag; with blank lines between sentences, the place could be named"
        raise Refusal([draft.problem(min(run.token_count - 1, gold.token_count), f"{message}. {fix}")])
    draft.warn(
        "alignment could not be checked, for lack of tokens and sentence breaks. Only the counts match"
    )


def _first_uneven_sentence(draft: Draft, gold: Text) -> Problem:
    run = draft.text
    shared = min(run.sentence_count, gold.sentence_count)
    sizes = f"the gold has {counted(gold.sentence_count, 'sentence')} and the run {run.sentence_count:,}"
    uneven = np.flatnonzero(run.sentence_starts[1 : shared + 1] != gold.sentence_starts[1 : shared + 1])
    if not len(uneven):
        token = min(int(run.sentence_starts[shared]), run.token_count - 1)
        return draft.problem(token, f"{sizes}; they agree up to sentence {shared}. Tag exactly the test file")
    problem = _sentence_problem(draft, gold, int(uneven[0]), int(uneven[0]))
    return replace(problem, message=f"{problem.message}. In all, {sizes}")


def _has_docstart_rows(draft: Draft, gold: Text) -> bool:
    """Whether the run has an O for each of the gold's -DOCSTART- rows."""
    run, marks = draft.text, gold.document_marks
    if not len(marks) or len(run.document_marks) or draft.spans is not None:
        return False
    if run.token_count in (gold.token_count, gold.token_count + len(marks)):
        return run.token_count > gold.token_count
    # The run is refused either way; the reading under which more sentences fit names the right place.
    rows = marks + np.arange(len(marks))
    moved = run.sentence_starts - rows.searchsorted(run.sentence_starts)
    return bool(
        among(moved, gold.sentence_starts).sum() > among(run.sentence_starts, gold.sentence_starts).sum()
    )


def _drop_docstart_rows(draft: Draft, gold: Text) -> None:
    run = draft.text
    rows = gold.document_marks + np.arange(len(gold.document_marks))
    rows = rows[rows < run.token_count]
    tagged = distinct(np.concatenate([tags.at[among(tags.at, rows)] for tags in draft.tags]))
    if len(tagged) and run.token_count == gold.token_count + len(gold.document_marks):
        message = "this row stands for a -DOCSTART- row of the gold, so its tag must be 'O'. Check the rows before it"
        raise Refusal(draft.problem(row, message) for row in tagged[:MOST_PROBLEMS].tolist())
    starts = np.append(run.sentence_starts, rows) if run.sentence_count > 1 else run.sentence_starts
    lines = None if run.lines is None else np.delete(run.lines, rows)
    draft.text = Text(distinct(starts - rows.searchsorted(starts)), lines=lines)
    draft.tags = [Tags(names, at - rows.searchsorted(at), code) for names, at, code in draft.tags]

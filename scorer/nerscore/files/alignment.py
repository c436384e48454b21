"""A run must have the gold's tokens, one for one. Nothing here sees the gold's labels."""

from itertools import pairwise

import numpy as np

from nerscore.arrays import Ints, among, distinct, offsets, ranges, stretches
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.mismatches import (
    EVERY_TOKEN,
    first_slip,
    fix_for_another_text,
    length_problems,
    pair,
    uneven_sentences,
)
from nerscore.files.tags_only import align_by_lengths
from nerscore.files.token_diff import Differences, compare_tokens, find_masks, word_count
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted
from nerscore.strings import Strings
from nerscore.text import Text

_SHORTEST_JUDGED_FILE = 5
# A stretch of sentences is another text if it has this many other words. 'url url url' has one.
_FEWEST_OTHER_WORDS = 8


def align(parsed: ParsedFile, gold: Text) -> None:
    """Refuses the run, or leaves it with as many tokens as the gold and with any warnings."""
    run, tokens, expected = parsed.text, parsed.text.tokens, gold.tokens
    if tokens is None or expected is None:
        align_by_lengths(parsed, gold)
        return
    size = min(len(tokens), len(expected))
    differences = compare_tokens(expected.take(slice(size)), tokens.take(slice(size)))
    if 2 * len(differences.masked) > size and len(find_masks(tokens)) == len(tokens):
        align_by_lengths(parsed, gold)
    elif len(tokens) != len(expected):
        raise Refusal(length_problems(parsed, gold) or [first_slip(parsed, gold, differences.foreign)])
    elif len(differences.altered):
        if problems := (
            _moved_tokens(parsed, gold, differences)
            or _foreign_sentences(parsed, gold, expected, tokens, differences)
            or _shifts(parsed, gold, expected, tokens, differences.foreign)
            or _foreign_text(parsed, gold, differences)
        ):
            raise Refusal(problems)
        first = int(differences.altered[0])
        parsed.warn(
            f"the text of {counted(len(differences.altered), 'token')} differs from the test file's, "
            f"first at {run.place_of(first)}: {pair(run, first, gold, first)}. Tokens are matched by position"
        )


def _moved_tokens(parsed: ParsedFile, gold: Text, differences: Differences) -> list[Problem]:
    """Other sentence breaks are harmless, unless the tokens around them differ too."""
    unsure = distinct(gold.sentences_of(np.concatenate([differences.masked, differences.foreign])))
    return length_problems(parsed, gold) if among(uneven_sentences(parsed.text, gold), unsure).any() else []


def _foreign_sentences(
    parsed: ParsedFile, gold: Text, expected: Strings, tokens: Strings, differences: Differences
) -> list[Problem]:
    """Sentences in which most tokens differ, if they changed places or make up a stretch of other words."""
    foreign, masked = (
        np.bincount(gold.sentences_of(positions), minlength=gold.sentence_count)
        for positions in (differences.foreign, differences.masked)
    )
    starts = gold.sentence_starts
    suspects = np.flatnonzero(2 * foreign > np.diff(starts) - masked)
    refused = _moved_sentences(expected, tokens, starts, suspects)
    for first, past in zip(*stretches(suspects), strict=True):
        within = slice(*differences.foreign.searchsorted(starts[[first, past]]))
        if word_count(tokens.take(differences.foreign[within])) >= _FEWEST_OTHER_WORDS:
            refused += range(first, past)
    problems = []
    for sentence in sorted(set(refused))[:MOST_PROBLEMS]:
        token = int(differences.foreign[differences.foreign.searchsorted(gold.sentence_starts[sentence])])
        share = f"{foreign[sentence]} of the {gold.length_of(sentence)} tokens of sentence {sentence + 1}"
        problems.append(_another_text(parsed, gold, token, share))
    return problems


def _moved_sentences(expected: Strings, tokens: Strings, starts: Ints, suspects: Ints) -> list[int]:
    """The suspects whose words in the run are those of another suspect in the gold."""
    suspects = suspects[np.diff(starts)[suspects] > 1]
    positions = ranges(starts[suspects], starts[suspects + 1])
    bounds = list(pairwise(offsets(np.diff(starts)[suspects]).tolist()))
    gold_words, run_words = expected.take(positions).to_list(), tokens.take(positions).to_list()
    known = {tuple(gold_words[start:end]) for start, end in bounds}
    return [n for n, (a, b) in zip(suspects.tolist(), bounds, strict=True) if tuple(run_words[a:b]) in known]


def _foreign_text(parsed: ParsedFile, gold: Text, differences: Differences) -> list[Problem]:
    compared = gold.token_count - len(differences.masked)
    if compared < _SHORTEST_JUDGED_FILE or 2 * len(differences.foreign) <= compared:
        return []
    return [_another_text(parsed, gold, int(differences.foreign[0]), "most tokens")]


def _another_text(parsed: ParsedFile, gold: Text, token: int, share: str) -> Problem:
    cause = f"{share} differ from the test file's, so the text is another or in another order"
    fix = fix_for_another_text(parsed.text, gold, token)
    return parsed.problem(token, f"{cause}: {pair(parsed.text, token, gold, token)}. {fix}")


def _shifts(
    parsed: ParsedFile, gold: Text, expected: Strings, tokens: Strings, foreign: Ints
) -> list[Problem]:
    """A missing token and an extra one cancel in the count, but the tokens between them are off by one."""
    problems = []
    for step, here, later in ((1, "missing", "extra"), (-1, "extra", "missing")):
        at = foreign[(foreign + step >= 0) & (foreign + step < len(tokens))]
        start, end = stretches(
            np.delete(at, compare_tokens(expected.take(at + step), tokens.take(at)).foreign)
        )
        for first in start[end - start > 1][:MOST_PROBLEMS].tolist():
            token = first + min(step, 0)
            cause = (
                f"in sentence {gold.sentence_of(token) + 1}, a token is {here} here and one is {later} later"
            )
            problems.append(
                parsed.problem(token, f"{cause}: {pair(parsed.text, token, gold, token)}. {EVERY_TOKEN}")
            )
    return problems

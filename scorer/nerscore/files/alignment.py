"""A run must have the gold's tokens, one for one. Nothing here sees the gold's labels."""

import numpy as np

from nerscore.arrays import Ints, among, distinct, stretches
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
from nerscore.files.token_diff import Differences, masks, unlike
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted
from nerscore.strings import Strings
from nerscore.text import Text

_SHORTEST_JUDGED_SENTENCE = 5
_SHORTEST_JUDGED_FILE = 20


def align(parsed: ParsedFile, gold: Text) -> None:
    """Refuses the run, or leaves it with as many tokens as the gold and with any warnings."""
    run, tokens, expected = parsed.text, parsed.text.tokens, gold.tokens
    if tokens is None or expected is None:
        align_by_lengths(parsed, gold)
        return
    size = min(len(tokens), len(expected))
    differences = unlike(expected.take(slice(size)), tokens.take(slice(size)))
    if 2 * len(differences.masked) > size and len(masks(tokens)) == len(tokens):
        align_by_lengths(parsed, gold)
    elif len(tokens) != len(expected):
        raise Refusal(length_problems(parsed, gold) or [first_slip(parsed, gold, differences.foreign)])
    elif len(differences.altered):
        if problems := (
            _moved_tokens(parsed, gold, differences)
            or _foreign_sentences(parsed, gold, differences)
            or _shifts(parsed, gold, expected, tokens, differences.foreign)
            or _foreign_text(parsed, gold, differences)
        ):
            raise Refusal(problems)
        first = int(differences.altered[0])
        parsed.warn(
            f"the text of {counted(len(differences.altered), 'token')} differs from the gold's, first at "
            f"{run.place_of(first)}: {pair(run, first, gold, first)}. Tokens are matched by position"
        )


def _moved_tokens(parsed: ParsedFile, gold: Text, differences: Differences) -> list[Problem]:
    """Other sentence breaks are harmless, unless the tokens around them differ too."""
    unsure = distinct(gold.sentences_of(np.concatenate([differences.masked, differences.foreign])))
    return length_problems(parsed, gold) if among(uneven_sentences(parsed.text, gold), unsure).any() else []


def _foreign_sentences(parsed: ParsedFile, gold: Text, differences: Differences) -> list[Problem]:
    foreign, masked = (
        np.bincount(gold.sentences_of(tokens), minlength=gold.sentence_count)
        for tokens in (differences.foreign, differences.masked)
    )
    compared = np.diff(gold.sentence_starts) - masked
    refused = np.flatnonzero((compared >= _SHORTEST_JUDGED_SENTENCE) & (2 * foreign > compared))
    problems = []
    for sentence in refused[:MOST_PROBLEMS].tolist():
        token = int(differences.foreign[differences.foreign.searchsorted(gold.sentence_starts[sentence])])
        share = f"{foreign[sentence]} of the {gold.length_of(sentence)} tokens of sentence {sentence + 1}"
        problems.append(_another_text(parsed, gold, token, share))
    return problems


def _foreign_text(parsed: ParsedFile, gold: Text, differences: Differences) -> list[Problem]:
    """For a text whose sentences are each too short to judge."""
    compared = gold.token_count - len(differences.masked)
    if compared < _SHORTEST_JUDGED_FILE or 2 * len(differences.foreign) <= compared:
        return []
    return [_another_text(parsed, gold, int(differences.foreign[0]), "most tokens")]


def _another_text(parsed: ParsedFile, gold: Text, token: int, share: str) -> Problem:
    cause = f"{share} differ from the gold's, so the text is another or in another order"
    fix = fix_for_another_text(parsed.text, gold, token)
    return parsed.problem(token, f"{cause}: {pair(parsed.text, token, gold, token)}. {fix}")


def _shifts(
    parsed: ParsedFile, gold: Text, expected: Strings, tokens: Strings, foreign: Ints
) -> list[Problem]:
    """A missing token and an extra one cancel in the count, but the tokens between them are off by one."""
    problems = []
    for step, here, later in ((1, "missing", "extra"), (-1, "extra", "missing")):
        at = foreign[(foreign + step >= 0) & (foreign + step < len(tokens))]
        start, end = stretches(np.delete(at, unlike(expected.take(at + step), tokens.take(at)).foreign))
        for first in start[end - start > 1][:MOST_PROBLEMS].tolist():
            token = first + min(step, 0)
            cause = (
                f"in sentence {gold.sentence_of(token) + 1}, a token is {here} here and one is {later} later"
            )
            problems.append(
                parsed.problem(token, f"{cause}: {pair(parsed.text, token, gold, token)}. {EVERY_TOKEN}")
            )
    return problems

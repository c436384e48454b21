"""Where a run parts from the gold's text, told so that its author can find the place."""

import re
from dataclasses import replace

import numpy as np

from nerscore.arrays import Ints
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.token_diff import compare_tokens
from nerscore.grammar import is_tag
from nerscore.problems import MOST_PROBLEMS, Problem, counted, quoted
from nerscore.text import Text

EVERY_TOKEN = "Keep every token of the test file, one for one: no cutting of long sentences, no subwords"
SAME_TEXT = "Tag this very test file, and keep its sentences in their order"


def uneven_sentences(run: Text, gold: Text) -> Ints:
    """The sentences whose lengths differ, if both sides have as many."""
    if run.sentence_count != gold.sentence_count:
        return np.zeros(0, np.int64)
    return np.flatnonzero(np.diff(run.sentence_starts) != np.diff(gold.sentence_starts))


def length_problems(parsed: ParsedFile, gold: Text) -> list[Problem]:
    uneven = uneven_sentences(parsed.text, gold)[:MOST_PROBLEMS]
    return [sentence_problem(parsed, gold, sentence, sentence) for sentence in uneven.tolist()]


def sentence_problem(parsed: ParsedFile, gold: Text, sentence: int, run_sentence: int) -> Problem:
    """The problem of a run's sentence that has another length than its counterpart in the gold."""
    run = parsed.text
    gold_length, run_length = gold.length_of(sentence), run.length_of(run_sentence)
    gold_start, run_start = int(gold.sentence_starts[sentence]), int(run.sentence_starts[run_sentence])
    message = f"sentence {sentence + 1} has {_sizes(gold_length, run_length)}"
    totals = f" In all, {sentence_counts(run, gold)}." if run.sentence_count != gold.sentence_count else ""
    if run.tokens is None or gold.tokens is None:
        place = "" if gold.lines is None else f"; it starts at {_place(gold, gold_start)}"
        problem = parsed.problem(
            run_start, f"{message}{place}.{totals} Give each token one tag, and keep the breaks"
        )
        return (
            problem
            if problem.line
            else replace(problem, message=f"{message}.{totals} Give each token one tag")
        )
    shared = min(gold_length, run_length)
    expected = gold.tokens.take(slice(gold_start, gold_start + shared))
    found = run.tokens.take(slice(run_start, run_start + shared))
    offset = _start_of_slip(compare_tokens(expected, found).foreign, shared)
    slip = _slip(run, run_start + offset, gold, gold_start + offset, missing=run_length < gold_length)
    fix = EVERY_TOKEN
    shared_words = set(expected.to_list()) & set(found.to_list())
    if offset == 0 and shared > 1 and 2 * len(shared_words) < shared:
        slip = f"they are not the same sentence: {pair(run, run_start, gold, gold_start)}"
        fix = (
            f"A sentence may be missing or extra, or the text may be another or in another order. {SAME_TEXT}"
        )
    return parsed.problem(run_start + min(offset, run_length - 1), f"{message}; {slip}.{totals} {fix}")


def first_slip(parsed: ParsedFile, gold: Text, foreign: Ints) -> Problem:
    """The problem of a run with another number of tokens, and other sentence breaks or none."""
    run = parsed.text
    shared = min(run.token_count, gold.token_count)
    token = _start_of_slip(foreign, shared)
    sentence = gold.sentence_of(token)
    # A token too many at a sentence's end shows at the start of the next.
    suspects = [sentence - 1, sentence] if 0 < token == gold.sentence_starts[sentence] else [sentence]
    for index in suspects if run.sentence_count > 1 else ():
        own = run.sentence_of(int(gold.sentence_starts[index]))
        if run.sentence_starts[own] == gold.sentence_starts[index] and run.length_of(own) != gold.length_of(
            index
        ):
            return sentence_problem(parsed, gold, index, own)
    missing = run.token_count < gold.token_count
    slip = _slip(run, token, gold, token, missing=missing)
    if token == shared:
        slip = f"{'the run ends early' if missing else 'the run goes on after the end'}: {slip}"
    place = f"sentence {sentence + 1}, which has {counted(gold.length_of(sentence), 'gold token')}"
    message = f"there are {_sizes(gold.token_count, run.token_count)}; {slip}, in {place}. {EVERY_TOKEN}"
    return parsed.problem(min(token, run.token_count - 1), message)


def fix_for_another_text(run: Text, gold: Text, token: int) -> str:
    """What to advise, judged from the first token that differs."""
    found, expected = ("" if text.tokens is None else text.tokens[token] for text in (run, gold))
    if re.sub(r"[^!->@-~]", "", expected) == re.sub(r"[^!->@-~]", "", found) != "":
        return (
            "Only letters outside ASCII differ here: check the encoding in which the text was read and saved"
        )
    if found.isdigit() or is_tag(found):
        return f"The token must be the first column after any numbers, or be headed 'token'. {SAME_TEXT}"
    return SAME_TEXT


def sentence_counts(run: Text, gold: Text) -> str:
    return f"the gold has {counted(gold.sentence_count, 'sentence')} and the run {run.sentence_count:,}"


def pair(run: Text, run_token: int, gold: Text, gold_token: int) -> str:
    return f"the run has {_token(run, run_token)} for {_token(gold, gold_token)} ({_place(gold, gold_token)})"


def _place(gold: Text, token: int) -> str:
    """Where the token is in the test file, which teams have in place of the gold."""
    return f"{gold.place_of(token)} of the test file"


def _sizes(gold: int, run: int) -> str:
    return f"{counted(gold, 'gold token')} and {counted(run, 'run token')}"


def _start_of_slip(foreign: Ints, size: int) -> int:
    """The first position from which most tokens differ: a lone altered token is not the place."""
    padded = np.append(foreign, np.arange(size, size + 4))
    return int(padded[np.argmax(padded[3:] - padded[:-3] <= 4)])


def _slip(run: Text, run_token: int, gold: Text, gold_token: int, *, missing: bool) -> str:
    if missing:
        return f"the first missing token is {_token(gold, gold_token)} ({_place(gold, gold_token)})"
    return f"the first extra token is {_token(run, run_token)} (near {_place(gold, gold_token)})"


def _token(text: Text, token: int) -> str:
    return quoted("" if text.tokens is None else text.tokens[token])

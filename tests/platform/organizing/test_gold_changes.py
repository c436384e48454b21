import pytest

import nerscore
from nerboard.organizing.gold_changes import changes


def changed(before, after):
    old, new = (
        nerscore.Corpus.from_sentences([[word] for word in words], "conll") for words in (before, after)
    )
    return [
        tuple(side and side.tokens[0] for side in (each.before, each.after)) for each in changes(old, new)
    ]


DISTINCT = [f"s{number}" for number in range(30_000)]


@pytest.mark.parametrize("words", [DISTINCT, list("abc") * 10_000], ids=["distinct", "repeated"])
def test_one_sentence_out_and_another_in_are_two_changes(words):
    assert changed(words, [*words[1:], "new"]) == [(words[0], None), (None, "new")]


def test_a_retyped_sentence_is_one_change_and_a_moved_one_two():
    assert changed("abcde", "abXde") == [("c", "X")]
    assert changed("abcde", "bcdea") == [("a", None), (None, "a")]


def test_a_removed_repeat_does_not_disturb_the_later_ones():
    assert changed("a-b-c--d", "ab-c--dX") == [("-", None), (None, "X")]


@pytest.mark.parametrize("place", [0, 3, 300])
def test_retyping_one_of_many_repeats_is_one_change(place):
    words = list("abc") * 200
    assert changed(words, [*words[:place], "X", *words[place + 1 :]]) == [("a", "X")]

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nerbaselines.arrays import offsets
from nerbaselines.encoder.windows import windows

SIZE = 16


@given(st.lists(st.lists(st.integers(1, SIZE // 4), min_size=1, max_size=40), min_size=1, max_size=6))
def test_each_word_is_taken_once_from_a_window_that_fits(sentences):
    counts, bounds = np.concatenate(sentences), offsets([len(sentence) for sentence in sentences])
    found = list(windows(counts, bounds, SIZE))
    assert [word for each in found for word in range(each.start, each.end)] == list(range(len(counts)))
    for first, start, end, last in found:
        assert first <= start < end <= last
        assert counts[first:last].sum() <= SIZE


def test_short_sentences_share_a_window_and_a_long_one_overlaps():
    found = list(windows(np.ones(34, int), offsets([5, 5, 24]), SIZE))
    assert found == [(0, 0, 10, 10), (10, 10, 22, 26), (18, 22, 34, 34)]

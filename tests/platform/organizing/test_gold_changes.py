import pytest

import nerscore
from nerboard.organizing.gold_changes import changes
from tests.platform.documents import NOTES, as_json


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


def raw_changes(after):
    return changes(*(nerscore.read_gold(as_json(each)) for each in (NOTES, after)))


def test_documents_are_matched_by_id_in_any_order():
    assert raw_changes(dict(reversed(NOTES.items()))) == []
    (change,) = raw_changes({name: text for name, text in NOTES.items() if name != "rtl"})
    assert (change.after, [entity.text for entity in change.removed]) == (None, ["ليلى", "تونس"])


def test_entities_that_move_with_a_correction_of_the_text_are_no_change():
    (change,) = raw_changes(NOTES | {"first": NOTES["first"].replace(" saw ", " never saw ")})
    assert (change.breaks_alignment, change.added, change.removed) == (True, [], [])


def test_another_gap_is_a_change():
    old, new = (
        nerscore.read_gold(
            b'{"text": "North and South Bay", "spans": [{"label": "LOC", "fragments": %b}]}' % each
        )
        for each in (b"[[0, 5], [16, 19]]", b"[[0, 9], [16, 19]]")
    )
    (change,) = changes(old, new)
    assert [change.removed[0].text, change.added[0].text] == ["North Bay", "North and Bay"]


def test_of_a_long_sentence_only_the_changed_stretch_is_shown():
    words = [f"w{number}" for number in range(50_000)]
    old = nerscore.Corpus.from_sentences([words], "conll")
    (change,) = changes(old, old.with_spans([(30_000, 30_001, "PER", 0)]))
    assert "w30000" in change.excerpts[1]
    assert len(change.excerpts[1]) < 1000

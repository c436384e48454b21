import re
from html import unescape

import pytest

import nerscore
from nerscore import (
    Corpus,
    address_of,
    count_errors,
    error_windows,
    find_words,
    locate,
    passage_html,
    position_at,
    run_passage,
    suspect_passage,
    windows_with,
)
from nerscore.comparison.places import Fault
from tests.comparison.made_up import blank, raw_contestants


def errors_of(gold, run):
    return nerscore.ComparisonInput(gold, [run], gold.scheme.ranking_metric).errors[0]


def passages(gold, run, *wanted):
    errors = errors_of(gold, run)
    return [run_passage(gold, errors, window, *wanted) for window in error_windows(gold, [errors], *wanted)]


def shown(passage):
    return unescape("".join(re.findall("<b>(.*?)</b>", passage_html(passage, "run"))))


def test_sentences_are_filtered_by_kind_and_by_the_class_on_either_side():
    gold = blank("germeval", 4).with_spans([(0, 1, "PER", 0), (8, 9, "LOC", 0), (16, 17, "ORG", 0)])
    errors = errors_of(gold, gold.with_spans([(0, 1, "LOC", 0), (16, 17, "ORG", 0), (24, 25, "PER", 0)]))

    def found(*wanted):
        return [window[:2] for window in error_windows(gold, [errors], *wanted)]

    assert found() == [(0, 8), (8, 16), (24, 32)]
    assert (found("missed"), found("", "LOC"), found("class", "PER")) == ([(8, 16)], found()[:2], [(0, 8)])
    assert found("spurious", "LOC") == found("", "ORG") == []


def test_a_passage_has_a_lane_for_each_depth():
    gold = blank("cnec2", 2).with_spans(
        [(8, 12, "ic", 0), (8, 10, "P", 1), (8, 9, "pf", 2), (13, 14, "gu", 0)]
    )
    run = gold.with_spans([(8, 12, "ic", 0), (8, 9, "ps", 1), (13, 14, "gu", 0)])
    (passage,) = passages(gold, run, "class")
    assert [[(mark.entity.name, mark.kind) for mark in lane] for lane in passage.gold] == [
        [("ic", ""), ("gu", "")],
        [("P", "missed")],
        [("pf", "class")],
    ]
    assert passage.faults == [Fault("class", "w5 [pf]", "w5 [ps]")]


def test_raw_text_shows_its_own_characters_across_lines_and_gaps():
    text = Corpus.from_documents({"a": "x", "b": "Vorn\n<Nord>- und  Süd-\r\nElsby.\n\nHinten"}, "nested")
    gold = text.with_spans(nerscore.Spans.from_fragments([([(8, 12), (26, 31)], "LOC")]))
    (passage,) = passages(gold, text.with_spans([(27, 31, "LOC", 0)]))
    assert shown(passage) == "<Nord>- und  Süd-↵Elsby."
    assert passage.faults == [Fault("boundary", "Nord … Elsby [LOC, 6:10;24:29]", "lsby [LOC, 25:29]")]
    assert [piece.text for piece in passage.pieces[-3:]] == ["E", "lsby", "."]
    assert passage_html(passage, "run").count("gold wrong gap") == 3
    assert locate(gold, 8) == "Document b, offset 6"


@pytest.mark.parametrize("is_raw", [False, True])
def test_a_long_sentence_is_cut_to_windows_that_list_each_error_once(is_raw):
    text = Corpus.from_documents({"a": "abcd " * 3000}, "nested") if is_raw else blank("nested", 1, 3000)
    width = 5 if is_raw else 1
    places = [*range(5, 400, 3), 2000]
    gold = text.with_spans(
        [(0, 2900 * width, "ALL", 0), *((width * i, width * i + 1, "PER", 0) for i in places)]
    )
    found = passages(gold, text)
    assert sum(len(each.faults) for each in found) == len(places) + 1
    assert max(each.pieces[-1].end - each.pieces[0].start for each in found) <= 120 * width
    assert len(found) < 8
    assert max(len(fault.gold) for each in found for fault in each.faults) < 250
    assert found[-1].is_cut == (True, True)
    assert ">ALL</i>" in passage_html(found[-1], "run")


def test_every_error_and_suspect_is_drawn_where_it_is_listed():
    gold, (run, *_) = raw_contestants("nested")
    found = passages(gold, run)
    assert sum(len(each.faults) for each in found) == len(errors_of(gold, run).kind) > 5
    places = nerscore.FINDINGS["suspects"](nerscore.ComparisonInput(gold, [run, run], "exact"))["places"]
    found += [suspect_passage(gold, gold.scheme.metric("exact").view(gold), place) for place in places]
    for passage in found:
        drawn = {mark.kind for lane in (*passage.gold, *passage.run) for mark in lane}
        assert {fault.kind for fault in passage.faults} <= drawn


def test_words_against_the_main_direction_keep_their_own_order():
    gold = Corpus.from_sentences([["הוא", "גר", "ליד", "New", "-", "York", "."]], "conll").with_spans(
        [(3, 6, "LOC", 0)]
    )
    html = passage_html(passages(gold, gold.without_labels())[0], "run")
    assert '<p class="words" dir="rtl">' in html
    (latin,) = re.findall('<bdi dir="ltr">(.*?)</bdi>', html)
    assert re.findall("<b>(.*?) </b>", latin) == ["New", "-", "York"]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("u.s. ARMY", ["U. S. Army"]),
        ("zürich", ["Zu\u0308rich", "Zürichsee"]),
        ("(", ["("]),
        ("a.*", []),
        ("\0", []),
    ],
)
def test_a_search_ignores_letter_case_composition_and_spaces_around_punctuation(words, found):
    text = Corpus.from_sentences(
        [["東", "U.", "S.", "Army"], ["Zu\u0308rich", "(", "Zürichsee"]], "conll"
    ).text
    assert list(map(text.quote, *find_words(text, words))) == found


def test_a_search_keeps_the_passages_with_the_words_and_marks_them():
    text = Corpus.from_documents({"a": "Ansa Orl\nTovi aus Elsby\nElsby", "b": "北京大学"}, "nested")
    gold = text.with_spans([(0, 4, "PER", 0), (9, 13, "PER", 0), (30, 34, "ORG", 0)])
    errors, hits = errors_of(gold, text), find_words(gold.text, "elsby")
    (window,) = windows = windows_with(error_windows(gold, [errors]), hits)
    assert count_errors(errors, windows) == 1
    assert re.findall("<mark>(.*?)</mark>", passage_html(run_passage(gold, errors, window), "", hits)) == [
        "Elsby"
    ]
    assert [
        each.start for each in windows_with(error_windows(gold, [errors]), find_words(gold.text, "京大"))
    ] == [30]
    assert windows_with([], hits) == []


@pytest.mark.parametrize("is_raw", [False, True])
def test_the_list_starts_at_any_address_even_without_an_error(is_raw):
    text = (
        Corpus.from_documents({"a:1": "\n ab\ncd ", "": "", "7": "ef"}, "nested")
        if is_raw
        else blank("conll", 2)
    )
    gold = text.with_spans([(2, 3, "PER", 0)])
    errors = errors_of(gold, text)
    for position in range(gold.text.size):
        assert position_at(gold.text, address_of(gold.text, position)) == position
        windows = error_windows(gold, [errors], start_at=position)
        assert windows[0].start <= position < windows[0].end
        assert all(passage_html(run_passage(gold, errors, each), "run") for each in windows)
    assert count_errors(errors, windows) == 0
    assert position_at(gold.text, "7" if is_raw else "2") == (10 if is_raw else 8)
    for address in ("0", "3", "1:9", "1:0", "x", "7:3", "²", "9" * 5000):
        with pytest.raises(ValueError, match=r"There is no|has no|is not a"):
            position_at(gold.text, address)


def test_raw_text_from_the_right_keeps_its_numbers_spaces_and_joined_letters():
    text = Corpus.from_documents({"a": "في Boeing 747 بمصر والهند"}, "nested")
    gold = text.with_spans([(15, 18, "LOC", 0), (20, 25, "LOC", 0)])
    (passage,) = passages(gold, text)
    (latin,) = re.findall('<bdi dir="ltr">(.*?)</bdi>', passage_html(passage, "run"))
    assert re.findall("<b>(.*?)</b>", latin) == ["Boeing ", "747"]
    # The first prefix joins the letter after it, and the second never does.
    assert shown(passage) == "في Boeing 747 ب\u200d\u200dمصر والهند"


def test_an_entity_lies_next_to_its_words_unless_another_is_in_between():
    gold = blank("germeval").with_spans([(0, 2, "ORG", 0), (1, 2, "LOC", 1), (4, 5, "PER", 0)])
    html = passage_html(passages(gold, gold.without_labels())[0], "run")
    assert [column.count("<i ") for column in html.split("<span>")[1:6]] == [2, 2, 0, 0, 1]

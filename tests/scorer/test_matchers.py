"""Each matcher and average against a plain version of its definition."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nerscore
from nerscore.arrays import row_keys
from nerscore.metrics.ratios import value_from_sums
from tests.scorer.files import counts

# Words of one letter that repeat, so that entities at different places have the same surface form.
DOCUMENT = "a b a b a b"
DOCUMENTS = {"one": DOCUMENT, "two": DOCUMENT, "three": DOCUMENT}
STRIDE = len(DOCUMENT) + 1
CHARACTERS = f"{DOCUMENT}\n" * len(DOCUMENTS)
BY_CLASS = ["exact", "left", "right", "type", "lenient", "word", "surface"]
MATCHES = [*BY_CLASS, "span", "partial"]
METRICS = {
    **{match: {"match": match} for match in MATCHES},
    **{f"{match}-classes": {"match": match, "average": "classes"} for match in BY_CLASS},
    **{f"{m}-documents": {"match": m, "average": "documents"} for m in MATCHES if m != "surface"},
}
# Out of order, since no figure may depend on the order of a class list.
SCHEME = nerscore.scheme_from_values({"entities": "nested", "classes": ["Z", "X", "Y"], "metrics": METRICS})


@st.composite
def entity(draw):
    """(fragments, class), with up to two gaps."""
    first = STRIDE * draw(st.sampled_from([0, 0, 0, 1, 2]))
    count = 2 * draw(st.sampled_from([1, 1, 1, 2, 3]))
    edges = sorted(draw(st.sets(st.integers(first, first + len(DOCUMENT)), min_size=count, max_size=count)))
    return tuple(zip(edges[::2], edges[1::2], strict=True)), draw(st.sampled_from("XYZ"))


@st.composite
def sides(draw):
    """A gold, and a run that has some of its entities, as they are or under another class."""
    gold = draw(st.lists(entity(), max_size=9))
    copied = [(each[0], draw(st.sampled_from([each[1], "X"]))) for each in gold if draw(st.booleans())]
    return gold, draw(st.permutations(copied + draw(st.lists(entity(), max_size=7))))


def corpus(entities, scheme=SCHEME):
    return nerscore.Corpus.from_documents(DOCUMENTS, scheme).with_spans(
        nerscore.Spans.from_fragments(entities)
    )


def positions(each):
    return {position for start, end in each[0] for position in range(start, end)}


def as_sets(gold, run, reduce):
    gold, run = ({item for each in side for item in reduce(each)} for side in (gold, run))
    return len(gold & run), len(run - gold), len(gold - run)


def in_passes(gold, run):
    free, unpaired, pairs = sorted(gold), sorted(run), []
    for fits in (lambda g, r: g == r, lambda g, r: g[0] == r[0], lambda g, r: positions(g) & positions(r)):
        for r in list(unpaired):
            if g := next((g for g in free if fits(g, r)), None):
                pairs.append((g, r))
                free.remove(g)
                unpaired.remove(r)
    return pairs


def most_pairs(gold, run):
    @cache
    def best(index, free):
        if index == len(gold):
            return 0
        fitting = [r for r in free if r[1] == gold[index][1] and positions(r) & positions(gold[index])]
        return max([best(index + 1, free), *(1 + best(index + 1, free - {r}) for r in fitting)])

    return best(0, frozenset(run))


def naive_counts(match, gold, run, name=None):
    """Of all entities, or of those of one class."""
    if match in ("type", "partial"):
        pairs = in_passes(gold, run)
        if match == "type":
            credit = sum(g[1] == r[1] and name in (None, g[1]) for g, r in pairs)
        else:
            credit = sum(1 if g[0] == r[0] else 0.5 for g, r in pairs)
    gold, run = ({each for each in side if name in (None, each[1])} for side in (gold, run))
    if match == "lenient":
        credit = len(gold & run) + most_pairs(list(gold - run), run - gold)
    if match == "surface":
        both, gold, run = (
            {(" ".join(CHARACTERS[start:end] for start, end in each[0]), each[1]) for each in side}
            for side in (gold & run, gold, run)
        )
        credit = len(both)
    if match in ("type", "partial", "lenient", "surface"):
        return credit, len(run) - credit, len(gold) - credit
    reductions = {
        "exact": lambda each: [each],
        "span": lambda each: [each[0]],
        "left": lambda each: [(each[0][0][0], each[1])],
        "right": lambda each: [(each[0][-1][1], each[1])],
        "word": lambda each: [(p, each[1]) for p in positions(each) if CHARACTERS[p] != " "],
    }
    return as_sets(gold, run, reductions[match])


def figures(tp, fp, fn):
    return [
        100 * Fraction(tp) / Fraction(whole) if whole else 0
        for whole in (tp + fp, tp + fn, tp + (fp + fn) / 2)
    ]


def naive_figures(metric, gold, run):
    match = metric["match"]
    parts = [naive_counts(match, gold, run)]
    if metric.get("average") == "classes":
        parts = [naive_counts(match, gold, run, name) for name in "XYZ"]
        parts = [(tp, fp, fn) for tp, fp, fn in parts if tp + fn]
    if metric.get("average") == "documents":
        within = [[{e for e in side if e[0][0][0] // STRIDE == d} for side in (gold, run)] for d in range(3)]
        parts = [part for pair in within if any(part := naive_counts(match, *pair))]
    return [float(sum(figures(*part)[i] for part in parts) / max(len(parts), 1)) for i in range(3)]


@settings(max_examples=150)
@given(sides())
def test_every_matcher_and_average_equals_its_definition(pair):
    result = nerscore.score(*map(corpus, pair))
    gold, run = map(set, pair)
    for name, metric in METRICS.items():
        score = result.metrics[name]
        assert counts(score) == naive_counts(metric["match"], gold, run), name
        assert [score.precision, score.recall, score.f1] == pytest.approx(naive_figures(metric, gold, run)), (
            name
        )
        assert value_from_sums(*score.ratios.sums()) == pytest.approx(score.value), name
        assert tuple(score.per_sentence.sum(axis=0)) == counts(score), name


@settings(max_examples=40)
@given(sides(), st.sampled_from(MATCHES), st.sampled_from([{"only": ["X"]}, {"without": ["Z"]}]))
def test_renaming_comes_before_choosing_and_matching(pair, match, choice):
    metric = {"match": match, "rename": {"Y": "X"}, **choice}
    scheme = nerscore.scheme_from_values({"entities": "nested", "metrics": {"m": metric}})
    gold, run = ({(fragments, "X") for fragments, name in side if name != "Z"} for side in pair)
    result = nerscore.score(*(corpus(side, scheme) for side in pair))
    assert counts(result.metrics["m"]) == naive_counts(match, gold, run)


@settings(max_examples=30)
@given(sides())
def test_raw_text_and_gaps_are_stored_whole(pair):
    gold, run = map(corpus, pair)
    loaded = nerscore.Corpus.from_bytes(gold.to_bytes())
    assert (loaded.scheme, loaded.text.documents()) == (SCHEME, DOCUMENTS)
    assert nerscore.score(loaded, run).to_json() == nerscore.score(gold, run).to_json()


def test_a_corpus_on_other_raw_text_is_matched_by_id_or_refused():
    def one_entity(documents, start):
        return nerscore.Corpus.from_documents(documents, "nested").with_spans([(start, start + 2, "X", 0)])

    gold = one_entity({"a": "xx", "b": "yy"}, 0)
    assert counts(nerscore.score(gold, one_entity({"b": "yy", "a": "xx"}, 3)).metrics["exact"]) == (1, 0, 0)
    with pytest.raises(nerscore.Refusal):
        nerscore.score(gold, one_entity({"a": "zz", "b": "yy"}, 0))


def test_lenient_gives_up_a_partner_that_another_entity_needs():
    gold = [([(0, 9)], "X"), ([(1, 2)], "X")]
    run = [([(0, 3)], "X"), ([(6, 7)], "X")]
    assert counts(nerscore.score(corpus(gold), corpus(run)).metrics["lenient"]) == (2, 0, 0)


@pytest.mark.parametrize("match", MATCHES)
def test_two_levels_are_matched_apart(match):
    scheme = nerscore.scheme_from_values({"entities": "two-level", "metrics": {"m": {"match": match}}})
    text = nerscore.Corpus.from_sentences([["a", "b", "c"]], scheme)
    gold = text.with_spans([(0, 1, "drug", 0), (2, 3, "dose", 1)])
    run = text.with_spans([(0, 1, "drug", 0), (2, 3, "dose", 0), (1, 2, "brand", 1)])
    assert counts(nerscore.score(gold, run).metrics["m"]) == (1, 2, 1)


def test_two_levels_take_their_classes_from_the_data():
    scheme = nerscore.scheme_from_values(
        {"entities": "two-level", "metrics": {"tags": {"match": "tags"}, "m": {"match": "exact"}}}
    )
    result = nerscore.score([["B-y|B-z", "O"]], [["B-y|B-z", "B-a"]], scheme=scheme)
    assert (result.metrics["tags"].correct, result.metrics["tags"].total) == (3, 4)


def test_keys_keep_their_order_past_63_bits():
    huge = np.array([2**40, 0, 2**40, 0])
    (keys,) = row_keys((huge, huge[::-1].copy(), np.array([1, 1, 0, 0])))
    assert keys.argsort().tolist() == [3, 1, 2, 0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\ufeffDr. Núñez-Gil,\r\n3a", ["Dr", ".", "Núñez", "-", "Gil", ",", "3a"]),
        ("नई दिल्ली", ["नई", "दिल्ली"]),
        ("北京2008 서울", ["北", "京", "2008", "서울"]),
    ],
)
def test_the_words_of_raw_text(text, words):
    assert nerscore.Corpus.from_documents({"d": text}, "nested").tokens() == words

from collections import Counter

import pytest

import nerscore
from nerscore.comparison.places import fault_at
from nerscore.findings.errors import Entity, classify_errors, error_kinds
from nerscore.findings.profiles import profile, seen_entities_of
from nerscore.findings.suspects import suspects
from tests.comparison.made_up import blank, contestants, every_metric, raw_contestants, scheme_with


def errors_of(result, name=None):
    metric = result.scheme.metric(name or result.scheme.ranking_metric)
    return classify_errors(result.metrics[metric.name].outcomes, metric)


def errors_between(gold, run, scheme="germeval", sentences=1):
    text = blank(scheme, sentences)
    return errors_of(nerscore.score(text.with_spans(gold), text.with_spans(run)))


def assert_adds_up(result):
    for metric in result.scheme.metrics:
        if not metric.is_accuracy and metric.name in result.metrics:
            score = result.metrics[metric.name]
            found = profile(errors_of(result, metric.name), result.gold.text, None)
            assert (sum(found["fp"].values()), sum(found["fn"].values())) == (score.fp, score.fn)
            kinds = +Counter(found["kinds"])
            assert set(kinds) <= set(error_kinds(result.scheme, metric))
            halves = kinds["boundary"] / 2 if metric.match == "partial" else 0
            assert kinds.total() - halves == score.fp + kinds["missed"] == score.fn + kinds["spurious"]
            for key in ("tp", "fp", "fn"):
                assert sum(part[key] for part in found["lengths"].values()) == getattr(score, key)
            for name, counts in score.classes.items():
                assert sum(n for gold, run, n in found["confusion"] if gold == run == name) == counts.tp
                assert sum(n for gold, _, n in found["confusion"] if gold == name) == counts.tp + counts.fn
                assert sum(n for _, run, n in found["confusion"] if run == name) == counts.tp + counts.fp


@pytest.mark.parametrize(
    ("run", "kinds"),
    [
        ([(1, 3, "PER", 0)], {}),
        ([(1, 3, "LOC", 0)], {"class": 1}),
        ([(2, 4, "PER", 0)], {"boundary": 1}),
        ([(0, 2, "PER", 0)], {"boundary": 1}),
        ([(0, 5, "LOC", 0)], {"both": 1}),
        ([(1, 3, "PER", 1)], {"level": 1}),
        ([], {"missed": 1}),
        ([(3, 4, "PER", 0)], {"missed": 1, "spurious": 1}),
        ([(1, 2, "LOC", 0), (2, 3, "PER", 0)], {"boundary": 1, "spurious": 1}),
        ([(1, 3, "ORG", 0), (1, 3, "PER", 1)], {"level": 1, "spurious": 1}),
        ([(1, 3, "PER", 0), (1, 2, "PER", 1)], {"spurious": 1}),
    ],
)
def test_each_kind(run, kinds):
    assert +Counter(errors_between([(1, 3, "PER", 0)], run).counts()) == kinds


def test_a_mixed_chunk_has_the_wrong_class_says_so_and_stays_off_the_diagonal():
    gold = b"1\tTovi\tB-PER\tO\n2\tMarn\tI-PER\tO\n"
    result = nerscore.score(gold, gold.replace(b"I-PER", b"I-LOC"))
    errors = errors_of(result)
    assert fault_at(result.gold, errors.place(0)) == (
        "class",
        "Tovi Marn [PER]",
        "Tovi Marn [PER, mixed with another class]",
    )
    assert profile(errors, result.gold.text, None)["confusion"] == [[None, "PER", 1], ["PER", None, 1]]


@pytest.mark.parametrize("seed", range(5))
def test_kinds_add_up_under_every_matcher_on_raw_text_with_gaps(seed):
    gold, runs = raw_contestants(every_metric("nested"), seed=seed)
    assert_adds_up(nerscore.score(gold, runs[-1]))


def test_errors_keep_the_pairs_of_a_matcher_that_forgives_boundaries():
    errors = errors_between(
        [(1, 4, "PER", 0)], [(1, 2, "LOC", 0), (2, 4, "PER", 0)], scheme_with("flat", fuzzy={"match": "type"})
    )
    assert +Counter(errors.counts()) == {"both": 1, "spurious": 1}


def test_another_gap_is_a_wrong_boundary_and_a_gap_overlaps_nothing():
    text = blank("nested")
    gold, other_gap, in_gap = (
        text.with_spans(nerscore.Spans.from_fragments([(fragments, "PER")]))
        for fragments in ([(0, 1), (3, 4)], [(0, 2), (3, 4)], [(1, 3)])
    )
    assert +Counter(errors_of(nerscore.score(gold, other_gap)).counts()) == {"boundary": 1}
    assert +Counter(errors_of(nerscore.score(gold, in_gap)).counts()) == {"missed": 1, "spurious": 1}


def test_lengths_and_novelty_of_raw_text_go_by_words():
    training = nerscore.Corpus.from_sentences([["Tovi", "Marn"]], "nested").with_spans([(0, 2, "PER", 0)])
    gold = nerscore.Corpus.from_documents({"a": "Tovi\r\nMarn in Elsby"}, "nested")
    gold = gold.with_spans([(0, 10, "PER", 0), (14, 19, "LOC", 0)])
    run = gold.with_spans([(0, 10, "PER", 0)])
    (found,) = nerscore.find_errors(nerscore.ComparisonInput(gold, [run], "exact", (), [training]))["runs"]
    recalls = {
        name: c["recall"] for name, c in (found["novelty"] | found["lengths"]).items() if c["tp"] + c["fn"]
    }
    assert recalls == {"Seen": 100, "Unseen": 0, "1 word": 0, "2 words": 100}


@pytest.mark.parametrize("scheme", ["germeval", "cnec2", "conll"])
@pytest.mark.parametrize("seed", range(5))
def test_kinds_add_up_to_each_metrics_false_positives_and_negatives(scheme, seed):
    gold, (run,) = contestants(scheme, [0.2], seed=seed)
    for pair in ((gold, run), (gold, gold.without_labels()), (gold.without_labels(), run)):
        assert_adds_up(nerscore.score(*pair))


@pytest.mark.parametrize(
    ("gold", "run"),
    [
        ("germeval2014/NER-de-test.tsv", "germeval2014/runs/microner.tsv"),
        ("germeval2014/NER-de-test.tsv", "germeval2014/runs/bilstm.tsv"),
        ("cnec2.0/named_ent_etest.txt", "cnec2.0/runs/nametag.txt"),
    ],
)
def test_kinds_add_up_on_real_runs(corpora, gold, run):
    assert_adds_up(nerscore.score(corpora / gold, corpora / run))


def test_lengths_and_novelty():
    def corpus(words, spans):
        return nerscore.Corpus.from_sentences([words.split()], "conll").with_spans(spans)

    # The training data has Köln decomposed and in another class, and Tovi only as part of a name.
    training = corpus("Ko\u0308ln Tovi Marn", [(0, 1, "ORG", 0), (1, 3, "PER", 0)])
    gold = corpus("Köln Tovi und Tovi Marn", [(0, 1, "LOC", 0), (1, 2, "PER", 0), (3, 5, "PER", 0)])
    run = gold.with_spans([(0, 1, "LOC", 0), (1, 2, "PER", 0), (3, 4, "PER", 0)])
    errors = errors_of(nerscore.score(gold, run))
    found = profile(errors, gold.text, seen_entities_of(gold, (training,), gold.scheme.metric("conll")))
    counts = {name: (c["tp"], c["fp"], c["fn"]) for name, c in (found["novelty"] | found["lengths"]).items()}
    assert counts == {
        "Seen": (1, 0, 1),
        "Unseen": (1, 1, 0),
        "1 word": (2, 1, 0),
        "2 words": (0, 0, 1),
        "3 words": (0, 0, 0),
        "4 or more": (0, 0, 0),
    }


def test_suspects_are_the_errors_that_most_systems_share():
    gold = [(0, 1, "PER", 0), (2, 3, "LOC", 0), (4, 5, "ORG", 0)]
    runs = [
        [(0, 1, "LOC", 0), (4, 5, "PER", 0), (6, 7, "PER", 0)],
        [(0, 1, "LOC", 0), (4, 5, "LOC", 0), (6, 7, "PER", 0)],
        [(0, 1, "PER", 0), (4, 5, "OTH", 0), (6, 7, "PER", 0)],
    ]
    systems = [errors_between(gold, run) for run in runs]
    # All three are wrong about the fifth word, but not alike.
    assert suspects(systems) == [
        {"systems": 3, "kind": "spurious", "gold": None, "run": Entity(6, 7, "PER", 0)},
        {"systems": 3, "kind": "missed", "gold": Entity(2, 3, "LOC", 0), "run": None},
        {"systems": 2, "kind": "class", "gold": Entity(0, 1, "PER", 0), "run": Entity(0, 1, "LOC", 0)},
    ]
    assert [place["systems"] for place in suspects([*systems, errors_between(gold, gold)])] == [3, 3]
    assert suspects(systems[:1]) == []

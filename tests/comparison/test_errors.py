from collections import Counter

import pytest

import nerscore
from nerscore.comparison.passages import Fault, error_windows, run_passage
from nerscore.comparison.sections.runs import false_negatives, false_positives
from nerscore.findings.errors import classify_errors, error_kinds
from nerscore.findings.profiles import memory_of, profile
from nerscore.findings.suspects import suspects
from tests.comparison.made_up import blank, contestants


def errors_between(gold, run, scheme="germeval", sentences=1):
    text = blank(scheme, sentences)
    result = nerscore.score(text.with_spans(gold), text.with_spans(run))
    return classify_errors(result.metrics[text.scheme.ranking_metric].outcomes)


def assert_adds_up(result):
    for metric in result.scheme.metrics:
        if not metric.is_accuracy and metric.name in result.metrics:
            score = result.metrics[metric.name]
            found = profile(classify_errors(score.outcomes), None)
            assert (false_positives(found["kinds"]), false_negatives(found["kinds"])) == (score.fp, score.fn)
            assert {kind for kind, count in found["kinds"].items() if count} <= set(
                error_kinds(result.scheme)
            )
            assert [sum(part[key] for part in found["lengths"].values()) for key in ("tp", "fp", "fn")] == [
                score.tp,
                score.fp,
                score.fn,
            ]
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


def test_a_mixed_chunk_has_the_wrong_class_and_stays_off_the_diagonal():
    gold = b"1\tTovi\tB-PER\tO\n2\tMarn\tI-PER\tO\n"
    errors = classify_errors(
        nerscore.score(gold, gold.replace(b"I-PER", b"I-LOC")).metrics["strict"].outcomes
    )
    assert +Counter(errors.counts()) == {"class": 1}
    assert profile(errors, None)["confusion"] == [[None, "PER", 1], ["PER", None, 1]]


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
    errors = classify_errors(nerscore.score(gold, run).metrics["conll"].outcomes)
    found = profile(errors, memory_of(gold, (training,), gold.scheme.metric("conll")))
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
        {"systems": 3, "kind": "spurious", "gold": None, "run": (6, 7, "PER", 0)},
        {"systems": 3, "kind": "missed", "gold": (2, 3, "LOC", 0), "run": None},
        {"systems": 2, "kind": "class", "gold": (0, 1, "PER", 0), "run": (0, 1, "LOC", 0)},
    ]
    assert [place["systems"] for place in suspects([*systems, errors_between(gold, gold)])] == [3, 3]
    assert suspects(systems[:1]) == []


def test_sentences_are_filtered_by_kind_and_by_the_class_on_either_side():
    gold = [(0, 1, "PER", 0), (8, 9, "LOC", 0), (16, 17, "ORG", 0)]
    errors = errors_between(gold, [(0, 1, "LOC", 0), (16, 17, "ORG", 0), (24, 25, "PER", 0)], sentences=4)

    def found(*wanted):
        return [start // 8 for start, _ in error_windows(blank("germeval", 4), [errors], *wanted)]

    assert (found(), found("missed"), found("", "LOC"), found("class", "PER")) == (
        [0, 1, 3],
        [1],
        [0, 1],
        [0],
    )
    assert found("spurious", "LOC") == found("", "ORG") == []


def test_a_passage_has_a_lane_for_each_depth():
    gold = [(8, 12, "ic", 0), (8, 10, "P", 1), (8, 9, "pf", 2), (13, 14, "gu", 0)]
    errors = errors_between(gold, [(8, 12, "ic", 0), (8, 9, "ps", 1), (13, 14, "gu", 0)], "cnec2", 2)
    passage = run_passage(blank("cnec2", 2), errors, (8, 16), kind="class")
    assert [[(mark.span[2], mark.kind) for mark in lane] for lane in passage.gold] == [
        [("ic", ""), ("gu", "")],
        [("P", "missed")],
        [("pf", "class")],
    ]
    assert passage.faults == [Fault("class", "w5 [pf]", "w5 [ps]")]

"""Each metric's definition, on examples small enough to count by eye."""

import pytest

import nerscore
from nerscore.metrics.views import flat_view
from tests.scorer.files import (
    BRACKETS,
    CONLL,
    GERMEVAL,
    counts,
    entities,
    problems,
    ranked,
    refused,
    rows,
    tagged,
)


def germeval(gold, run):
    return nerscore.score(tagged(gold), tagged(run), scheme="germeval")


def test_the_class_lists():
    sizes = {name: len(scheme.classes) for name, scheme in nerscore.SCHEMES.items()}
    assert sizes == {"germeval": 12, "cnec2": 46 + 4, "cnec1": 42 + 4, "conll": 0, "nested": 0}


def test_strict_needs_the_level_and_loose_drops_the_suffix():
    metrics = germeval("B-LOCderiv|O B-PER|O", "B-LOCpart|O O|B-PER").metrics
    assert [counts(metrics[name]) for name in ("strict", "loose", "outer", "inner")] == [
        (0, 2, 2), (1, 1, 1), (0, 1, 2), (0, 1, 0)
    ]  # fmt: skip
    assert list(metrics["loose"].classes) == ["PER", "LOC", "ORG", "OTH"]
    assert counts(metrics["loose"].slices["outer"].classes["LOC"]) == (1, 0, 0)
    assert len(metrics["inner"].classes) == 12


def test_germeval_accuracy_is_over_the_tags_as_written():
    result = germeval("B-PER|O O", "I-PER|O O")
    assert result.metrics["strict"].f1 == 100
    assert result.to_json()["metrics"]["accuracy"] == {"correct": 3, "total": 4, "accuracy": 75}


def test_a_mixed_chunk_counts_once_under_its_first_class():
    result = germeval("B-LOC I-LOC O B-ORG I-ORG", "B-LOC I-LOCpart O B-ORG I-PER")
    assert counts(result.metrics["strict"]) == (0, 2, 2)
    assert counts(result.metrics["strict"].classes["PER"]) == (0, 0, 0)
    assert counts(result.metrics["loose"]) == (1, 1, 1)
    assert "2 chunks" in result.run.warnings[-1]


def test_a_gold_with_a_mixed_chunk_is_refused():
    assert "changes its class" in str(problems(entities, tagged("B-LOC I-PER"), scheme="germeval")[0])


def test_a_break_ends_a_chunk_and_the_last_token_can_be_right():
    assert counts(germeval("B-LOC;B-LOC", "B-LOC;I-LOC").metrics["strict"]) == (2, 0, 0)


def test_a_task_may_have_its_own_classes():
    scheme = nerscore.SCHEMES["germeval"].with_classes(["Gene", "Genepart"])
    result = nerscore.score(tagged("B-Gene"), tagged("B-Genepart"), scheme=scheme)
    assert (result.metrics["strict"].f1, result.metrics["loose"].f1) == (0, 100)
    assert "Its classes are Gene" in refused(tagged("B-Gene"), tagged("B-PER"), scheme=scheme)
    assert nerscore.Corpus.from_bytes(result.gold.to_bytes()).scheme == scheme


@pytest.mark.parametrize(
    ("scheme", "classes"),
    [
        ("cnec2", ["pf"]),
        ("germeval", []),
        ("conll", ["A", "A"]),
        ("germeval", ["B-A"]),
        ("germeval", ["A|B"]),
        ("conll", [""]),
    ],
)
def test_unfit_class_lists(scheme, classes):
    with pytest.raises(ValueError, match="class"):
        nerscore.SCHEMES[scheme].with_classes(classes)


def test_structured_metrics_are_sets_and_ignore_depth():
    metrics = nerscore.score(b"<P<pf a> <ps<ps b>>> <gu<gc c>>", b"<pf a> <pf b> <gu c>").metrics
    assert counts(metrics["structured"]) == (2, 1, 3)
    assert counts(metrics["structured-supertype"]) == (3, 0, 1)
    assert counts(metrics["structured-span"]) == (3, 0, 1)


def test_a_container_is_not_its_supertype():
    assert counts(nerscore.score(b"<P a> <gu b>", b"<p_ a> <gu b>").metrics["structured-supertype"]) == (
        1,
        1,
        1,
    )


def test_recall_goes_by_gold_depth_and_precision_by_predicted_depth():
    slices = nerscore.score(b"<s <P<pf a> <ps b>>>", b"<pf a> b").metrics["structured"].slices
    assert (slices["depth 1"].precision, slices["depth 1"].recall) == (100, 0)
    assert (slices["depth 2"].precision, slices["depth 2"].recall) == (0, 50)
    assert (counts(slices["one-word"]), counts(slices["two-word"])) == ((1, 0, 1), (0, 0, 1))


def test_the_flat_view():
    gold = nerscore.read_gold(b"<A<gs a> <ah 1>> <C<P<pf b>>> <mi c> <nc 2> <T<td 3>> <ic<gu d>> <gu<ic e>>")
    assert [(start, name) for start, _, name, _ in flat_view(gold)] == [
        (0, "G"), (1, "A"), (2, "P"), (5, "T"), (6, "I"), (7, "G")
    ]  # fmt: skip


def test_conll_inner_gives_each_token_to_its_innermost_entity():
    gold = b"<ic <ps Smith> & <ps Delvin> Ltd.>"
    assert [span[2] for span in nerscore.score(gold, gold).metrics["conll-inner"].outcomes.gold] == list(
        "PIPI"
    )


def test_other_labels_are_left_out_on_both_sides():
    result = nerscore.score(b"<s <gu a>> <f b> <oc c>", b"<gu a> <? b> c", scheme="cnec2")
    assert counts(result.metrics["structured"]) == (1, 0, 0)
    assert result.to_json()["left_out"] == {"gold": 3, "run": 1}
    assert "left out of the scores: 3 entities" in result.score_warnings[0]
    assert ranked(b"<oc c> <nc 1>", b"<oc c> 1", scheme="cnec1") == (1, 0, 0)


def test_a_run_for_another_task_is_refused():
    assert "another task" in refused(b"<pf a> b", rows("a B-PER,b B-LOC"))


def test_a_flat_run_has_three_metrics_and_its_a_is_no_container():
    result = nerscore.score(b"<A<ah 1>> <P<pf a>>", rows("1 B-A,a S-P"))
    assert {name: metric.f1 for name, metric in result.metrics.items()} == {
        "conll": 100,
        "lenient": 100,
        "word": 100,
    }


def test_a_run_without_entities_is_not_flat():
    result = nerscore.score(b"<pf a> b", rows("a O,b O"))
    assert [metric.f1 for metric in result.metrics.values()] == [0] * 7
    assert "no entities" in result.warnings[0]


def test_flat_gold_belongs_to_conll():
    assert "Use the conll scheme" in str(problems(entities, rows("a B-G"), scheme="cnec2")[0])


def test_lenient_pairs_exact_matches_first_and_one_to_one():
    metrics = nerscore.score(tagged("B-X B-X O B-X I-X B-Y"), tagged("B-X I-X O B-X B-X B-X")).metrics
    assert (counts(metrics["lenient"]), counts(metrics["word"])) == ((2, 2, 2), (4, 1, 1))


@pytest.mark.parametrize(
    ("tags", "expected", "repairs"),
    [
        ("B-X M-X L-X U-X", [(0, 3), (3, 4)], 0),
        ("I-X I-X B-X I-Y", [(0, 2), (2, 3), (3, 4)], 0),
        ("B I O B", [(0, 2), (3, 4)], 0),
        ("B-X I-X O S-X", [(0, 2), (3, 4)], 1),
        ("B-X E-X I-X E-X", [(0, 2), (2, 4)], 1),
        ("B-X I-Y O I-Y", [(0, 1), (1, 2), (3, 4)], 2),
    ],
)
def test_how_conll_reads_tags(tags, expected, repairs):
    gold = nerscore.read_gold(tagged(tags))
    assert [span[:2] for span in gold.spans] == expected
    assert [f"repaired {repairs} " in warning for warning in gold.warnings] == [True] * bool(repairs)


def test_conll_accuracy_is_over_rebuilt_iob2_tags():
    assert nerscore.score(tagged("I-X I-X O B-X"), tagged("B-X E-X O O")).metrics["accuracy"].accuracy == 75


def test_a_zero_denominator_gives_zero():
    metric = nerscore.score(tagged("O"), tagged("O")).metrics["conll"]
    assert (metric.precision, metric.recall, metric.f1) == (0, 0, 0)


@pytest.mark.parametrize(
    ("gold", "run", "agreeing", "counted"),
    [
        (GERMEVAL, GERMEVAL.replace(b"I-ORG\tB-LOC", b"I-ORG\tO").replace(b"B-PER", b"I-PER"), 2, 4),
        (BRACKETS, BRACKETS.replace(b"<P<pf Jan> ", b"<pf<P<s Jan>>> <P").replace(b"<gu K", b"<gc K"), 4, 5),
        (CONLL, CONLL.replace(b"B-PER", b"I-PER").replace(b"shut\tO", b"shut\tB-A"), 5, 6),
    ],
    ids=["germeval", "cnec", "conll"],
)
def test_overlap_compares_each_schemes_word_labels(gold, run, agreeing, counted):
    gold = nerscore.read_gold(gold)
    table = nerscore.overlap([gold, nerscore.read_run(run, gold), gold.without_labels()])
    assert (table.agreeing[0, 1], table.counted[1, 0]) == (agreeing, counted)
    assert table.shares[0].tolist() == [1, agreeing / counted, 0]
    assert table.shares[2, 2] == 1


def test_bare_tags_are_one_unnamed_class():
    assert nerscore.read_gold(tagged("B I O S")).classes == ("_",)
    assert "bare B or I" in nerscore.read_gold(tagged("B-X O B")).warnings[0]

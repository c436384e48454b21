import json
from dataclasses import replace

import pytest

import nerscore
from nerscore.comparison.compare import comparison_json
from nerscore.comparison.comparison import Description, distinct_names
from nerscore.comparison.exhibits import Point, Scatter
from nerscore.comparison.html_report import html_report
from nerscore.comparison.scatter_layout import ScatterLayout
from nerscore.comparison.sections import SECTIONS, chapters
from nerscore.comparison.teams import Team
from nerscore.metrics.views import flat_view
from tests.comparison.made_up import (
    blank,
    comparison,
    contestants,
    every_metric,
    raw_contestants,
    scheme_with,
)


def exhibits(compared, sections=SECTIONS):
    return {each.key: each for shown in chapters(compared, sections).values() for each in shown}


def test_rankings_share_ties_and_keep_baselines_out_of_ranks_and_median():
    gold, (good, middling, bad) = contestants("germeval", [0.9, 0.6, 0.2])
    runs = {"bad": bad, "a": middling, "b": middling, "crf": good}
    shown = exhibits(nerscore.compare(gold, runs, teams=[Team("CRF", ["crf"], "baseline")]))
    ranking = shown["ranking-strict"]
    assert [row[:2] for row in ranking.rows] == [[None, "CRF (baseline)"], [1, "a"], [1, "b"], [3, "bad"]]
    assert ranking.summary[0][4] == nerscore.score(gold, middling).metrics["strict"].f1
    assert all(low < f1 < high for *_, f1, low, high in ranking.rows)
    assert [row[-1] for row in shown["intervals"].rows] == [None, 1, 1, 2]
    assert shown["p-values"].figure.values[1] == [2, None, 1, 0]


def test_flat_and_hierarchical_systems_share_a_table_with_dashes():
    gold, (nested, other) = contestants("cnec2", [0.5, 0.9])
    flat = gold.with_spans(flat_view(other))
    shown = exhibits(nerscore.compare(gold, {"flat": flat, "nested": nested}))
    scores = nerscore.score(gold, flat).metrics
    conll, lenient, word = (scores[name].f1 for name in ("conll", "lenient", "word"))
    assert shown["metrics"].rows[1] == [None, "flat", None, None, None, conll, None, lenient, word]
    assert [row[:2] for row in shown["ranking-conll"].rows] == [[1, "flat"], [2, "nested"]]
    by_head = dict(zip(shown["supertypes"].columns, shown["supertypes"].rows[1], strict=True))
    assert (by_head["G strict"], by_head["G lenient"]) == (
        scores["conll"].classes["G"].f1,
        scores["lenient"].classes["G"].f1,
    )
    assert ["G", "Geographical names"] in [row[:2] for row in shown["supertype-medians"].rows]
    assert nerscore.compare(gold, {"flat": flat}).metric_name == "conll"


def test_every_exhibit_shows_a_flat_run_or_says_why_not():
    gold, (*nested, other) = contestants("cnec2", [0.5, 0.6, 0.9])
    runs = {"A": nested[0], "B": nested[1], "Plain": gold.with_spans(flat_view(other))}
    shown = exhibits(nerscore.compare(gold, runs, sections=SECTIONS, trials=9))
    about_systems = [
        each for key, each in shown.items() if not key.startswith(("run-", "supertype-", "dataset"))
    ]
    for each in about_systems:
        is_explained = "Left out: Plain. A flat run has supertypes only" in each.caption
        assert is_explained != any("Plain" in row for row in each.rows), each.key
    assert "It therefore has no rank." in shown["metrics"].caption
    alone = nerscore.compare(gold, {"Plain": runs["Plain"]}, trials=9)
    assert (
        "Left out: Plain"
        in exhibits(
            replace(alone, metric_name="structured", findings={"intervals": alone.findings["intervals"]})
        )["no-intervals"].caption
    )


def test_class_tables_have_the_scorers_figures_and_the_base_classes():
    gold, (run,) = contestants("germeval", [0.5])
    shown, metrics = exhibits(nerscore.compare(gold, {"A": run})), nerscore.score(gold, run).metrics
    for metric, classes in (("strict", ["PER", "LOC", "LOCderiv", "ORG"]), ("loose", ["PER", "LOC", "ORG"])):
        exhibit, counts = shown[f"classes-{metric}"], [metrics[metric].classes[name] for name in classes]
        assert exhibit.columns == ["System", *classes]
        assert exhibit.rows[0][1:] == exhibit.figure.values[0] == [each.f1 for each in counts]
        assert exhibit.summary[1][1:] == [each.tp + each.fn for each in counts]


def test_teams_have_a_counting_run_a_spread_and_descriptions():
    gold, runs = contestants("conll", [0.3, 0.9, 0.6])
    teams = [
        Team(
            "Elsby",
            ["a", "b"],
            description=Description(institution="Elsby\xa0College", methods=["CRF", "SVM"]),
        ),
        Team("Harsk", ["c"], description=Description(methods=["SVM"])),
    ]
    shown = exhibits(nerscore.compare(gold, dict(zip("abc", runs, strict=True)), teams=teams))
    worst, best = (nerscore.score(gold, run).metrics["conll"].f1 for run in runs[:2])
    assert shown["spread"].rows == [["Elsby", 2, best, worst, best, best - worst]]
    assert shown["participants"].rows == [["Elsby", "Elsby\xa0College"], ["Harsk", ""]]
    assert "Elsby College" in shown["participants"].file("latex")
    assert shown["methods"].table[1:3] == (
        ["System", "SVM", "CRF"],
        [["Elsby", "•", "•"], ["Harsk", "•", ""], ["Systems", 2, 1]],
    )
    assert "features" not in shown


def test_the_data_table_counts_all_and_nested_entities_of_each_split():
    text = blank("germeval")
    gold = text.with_spans([(0, 2, "ORG", 0), (1, 2, "LOC", 1), (4, 5, "LOC", 0)])
    table = exhibits(nerscore.compare(gold, {"A": gold}, train=text.with_spans([(0, 1, "PER", 0)])))[
        "dataset"
    ]
    assert table.columns == ["Class", "Train", "Train nested", "Test", "Test nested"]
    assert table.rows == [["PER", 1, 0, 0, 0], ["LOC", 0, 0, 2, 1], ["ORG", 0, 0, 1, 0]]
    assert table.summary[0] == ["All classes", 1, 0, 3, 1]


@pytest.mark.parametrize("scheme", ["germeval", "cnec2", "conll"])
def test_every_section_copes_with_empty_perfect_and_lone_runs_under_each_metric(scheme):
    gold, (run,) = contestants(scheme, [0.5], sentences=20)
    empty = gold.without_labels()
    cases = [(gold, [gold]), (gold, [empty, empty]), (empty, [empty, run]), (gold, [gold, gold, run])]
    for metric, (truth, runs) in zip(gold.scheme.metrics * 4, cases * 3, strict=False):
        named = {str(i): each for i, each in enumerate(runs)}
        compared = nerscore.compare(truth, named, metric=metric.name, sections=SECTIONS, train=gold, trials=9)
        shown = exhibits(compared)
        assert {"metrics", "intervals", "overlap", "error-kinds", "suspects"} <= set(shown)
        assert all(
            len(row) == len(each.columns) for each in shown.values() for row in [*each.rows, *each.summary]
        )
        assert html_report(compared, SECTIONS).count('class="exhibit"') == len(shown)


def test_findings_show_the_same_after_being_stored_as_json():
    compared = comparison(sections=SECTIONS)
    stored = replace(compared, findings=json.loads(json.dumps(compared.findings, allow_nan=False)))
    assert exhibits(stored) == exhibits(compared)


def test_a_task_with_many_classes_draws_the_most_frequent():
    text = blank("conll", 30)
    gold = text.with_spans((i, i + 1, f"C{i % 70}", 0) for i in range(190))
    shown = exhibits(nerscore.compare(gold, {"A": gold}, trials=9))
    assert (len(shown["classes-conll"].columns), len(shown["classes-conll"].figure.columns)) == (71, 50)
    assert sum(sum(row[1:]) for row in shown["run-1-confusion"].rows) == 190


def test_no_system_passes_for_another_or_for_a_row_of_the_tables():
    assert distinct_names(["A", "a", "Gold", "Median", "a (2)"]) == [
        "A",
        "a (3)",
        "Gold (2)",
        "Median (2)",
        "a (2)",
    ]


def test_the_scatters_lines_have_equal_f1_and_its_labels_give_way():
    layout = ScatterLayout(
        Scatter([*(Point(f"team {i}", 70, 80, i + 1) for i in range(6)), Point("far", 40, 50, 7)])
    )
    assert len(layout.lines()) >= 3
    for f1, line in layout.lines().items():
        assert [2 * r * p / (r + p) for r, p in zip(*line, strict=True)] == pytest.approx([f1] * 40, abs=0.01)
    sides = [label.side for label in layout.labels()[:6] if label.text]
    assert 2 <= len(sides) == len(set(sides))
    assert layout.labels()[6].text == "far"


@pytest.mark.parametrize("values", [[100, 100], [99.5, 100], [0, 0], [0, 100]])
def test_the_scatters_axes_end_too_close_to_0_and_100_for_a_tick_beyond(values):
    low, high = ScatterLayout(Scatter([Point(str(each), each, each, 1) for each in values])).y
    assert low < min(values) <= max(values) < high
    assert max(-low, high - 100) < (high - low) / 15


def test_a_run_without_entities_does_not_win_among_flat_runs():
    gold, runs = contestants("cnec2", [0.9, 0.5])
    good, bad = (gold.with_spans(flat_view(run)) for run in runs)
    compared = nerscore.compare(gold, {"empty": gold.with_spans([]), "bad": bad, "good": good})
    assert [(rank, each.name) for rank, each in compared.places] == [(1, "good"), (2, "bad"), (3, "empty")]
    assert compared.metric_name == compared.findings["errors"]["metric"] == "conll"


def test_a_team_with_only_flat_runs_counts_with_its_best():
    gold, (nested, *others) = contestants("cnec2", [0.5, 0.2, 0.9])
    bad, good = (gold.with_spans(flat_view(run)) for run in others)
    runs = {"nested": nested, "bad": bad, "good": good}
    compared = nerscore.compare(gold, runs, teams=[Team("Flat", ["bad", "good"])], sections=[])
    assert compared.systems[1].figure("conll") == nerscore.score(gold, good).metrics["conll"].f1


def test_a_length_that_nobody_has_gets_no_score():
    gold = blank("conll").with_spans([(0, 1, "PER", 0)])
    shown = exhibits(nerscore.compare(gold, {"right": gold, "long": gold.with_spans([(0, 2, "PER", 0)])}))
    assert shown["errors-lengths"].rows == [["right", 100, None, None, None], ["long", 0, 0, None, None]]
    assert shown["errors-lengths"].summary[0] == ["Median", 50, 0, None, None]
    assert [row[0] for row in shown["run-1-lengths"].rows] == ["1 word"]


@pytest.mark.parametrize("metric", ["strict", "outer", "inner"])
def test_an_entity_is_seen_on_whichever_level_the_training_data_has_it(metric):
    text = blank("germeval")
    train = text.with_spans([(0, 1, "LOC", 0), (3, 6, "ORG", 0), (4, 5, "LOC", 1)])
    gold = text.with_spans([(0, 2, "ORG", 0), (0, 1, "LOC", 1), (4, 5, "LOC", 0)])
    novelty = exhibits(nerscore.compare(gold, {"A": gold}, metric=metric, train=train))["errors-novelty"]
    assert novelty.summary[1][1:] == {"strict": [2, 1], "outer": [1, 1], "inner": [1, 0]}[metric]


def test_a_vote_of_containers_alone_is_no_flat_run():
    text = blank("cnec2")
    gold, a, b = (text.with_spans([(0, 2, "A", 0), (0, 1, name, 1)]) for name in ("gu", "gs", "ah"))
    vote = nerscore.compare(gold, {"a": a, "b": b}).findings["combinations"]["vote"]
    assert [vote["structured"][count] for count in ("tp", "fp", "fn")] == [1, 0, 1]
    assert vote["conll"]["fp"] == 0


@pytest.mark.parametrize("metric", every_metric("nested").metrics, ids=lambda metric: metric.name)
def test_every_section_works_on_raw_text_under_each_matcher_and_average(metric):
    scheme = scheme_with("nested", only={"match": metric.match, "average": metric.average})
    gold, runs = raw_contestants(scheme)
    named = dict(zip("ABCD", [*runs, gold.without_labels()], strict=True))
    compared = nerscore.compare(gold, named, sections=SECTIONS, train=runs[0], trials=9)
    stored = replace(compared, findings=json.loads(json.dumps(compared.findings, allow_nan=False)))
    shown = exhibits(stored)
    assert shown == exhibits(compared)
    assert {"vote", "oracle", "error-kinds", "errors-novelty", "run-1-listing"} <= set(shown)
    assert ("classes-only" if metric.by_class else "no-classes") in shown
    assert all(
        len(row) == len(each.columns) for each in shown.values() for row in [*each.rows, *each.summary]
    )
    assert shown["precision-recall"].figure.has_lines == (metric.average == "micro")
    assert ("summed counts" in shown["errors-lengths"].caption) == (metric.average != "micro")
    if metric.adds_up:
        assert all(low <= value <= high for _, _, value, low, high, _ in shown["intervals"].rows)
        name = {"micro": "Only F1", "classes": "Only macro F1", "documents": "Only F1 by document"}
        assert shown["intervals"].columns[2] == name[metric.average]
    else:
        reason = comparison_json(compared)["why_no_tests"]
        assert "counted over the whole text" in reason
        assert shown["no-intervals"].caption == reason
        assert reason in shown["ranking-only"].caption


def test_a_two_level_scheme_of_ones_own_needs_none_of_germevals_metrics():
    gold, runs = contestants("germeval", [0.9, 0.5])
    scheme = scheme_with("two-level", mean={"match": "exact", "average": "classes"}, fuzzy={"match": "type"})
    files = {str(i): nerscore.write(run) for i, run in enumerate(runs)}
    shown = exhibits(
        nerscore.compare(nerscore.write(gold), files, scheme=scheme, sections=SECTIONS, trials=9)
    )
    assert "levels" not in shown
    assert "under Fuzzy" in shown["level-combination"].caption


def test_raw_text_has_no_accuracy_and_says_why():
    gold = nerscore.Corpus.from_documents({"a": "Elsby\n" * 20}, "conll").with_spans([(0, 5, "LOC", 0)])
    compared = nerscore.compare(gold, {"A": gold}, trials=9)
    assert "raw text has no tokens" in compared.findings["intervals"]["unavailable"]["accuracy"]
    assert "of the 20 lines" in exhibits(compared)["intervals"].caption
    assert "Flat runs" not in exhibits(compared)["overlap"].caption

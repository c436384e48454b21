from nerscore import SCHEMES, best_run, deciding_metrics, rank_by, rank_by_mean, rank_by_points, value_of


def test_ties_share_a_rank_though_their_floats_differ_in_the_last_bit():
    values = {"lacking": None, "a": 0.3, "b": 0.1 + 0.2, "baseline": 0.9, "zero": 0.0}
    ranking = rank_by(values, values.get, lambda name: name != "baseline")
    assert ranking == [(None, "baseline"), (1, "a"), (1, "b"), (3, "zero"), (None, "lacking")]


def test_an_accuracy_ranks_like_an_f1():
    metrics = {"strict": {"f1": 0.0, "recall": 5.0}, "accuracy": {"accuracy": 90.0}}
    assert [value_of(metrics, name) for name in ("strict", "accuracy", "other")] == [0, 90, None]


def test_the_first_of_the_best_runs_counts_and_flat_runs_are_told_apart():
    assert [each.name for each in deciding_metrics(SCHEMES["cnec2"], "structured")] == ["structured", "conll"]
    assert [each.name for each in deciding_metrics(SCHEMES["cnec2"], "word")] == ["word"]
    runs = {"flat": [None, 50], "better flat": [None, 80]}
    assert best_run(runs, runs.get) == "better flat"
    runs |= {"first": [0.3, 10], "second": [0.1 + 0.2, 10]}
    assert best_run(runs, runs.get) == "first"


FIGURES = {"A": [80, 60], "B": [80, 70], "C": [50, 90], "D": [90, None], "crf": [95, 95]}


def test_by_mean_a_team_that_lacks_a_subtask_has_no_rank():
    assert [row[:3] for row in rank_by_mean(FIGURES, ["crf"])] == [
        (None, "crf", 95),
        (1, "B", 75),
        (2, "A", 70),
        (2, "C", 70),
        (None, "D", None),
    ]


def test_by_points_tied_teams_earn_the_same_and_baselines_take_no_rank():
    assert [(*row[:3], row.points) for row in rank_by_points(FIGURES, [50, 40, 30], ["crf"])] == [
        (1, "B", 80, [40, 40]),
        (2, "A", 70, [40, 30]),
        (3, "C", 50, [0, 50]),
        (3, "D", 50, [50, None]),
        (None, "crf", None, [None, None]),
    ]

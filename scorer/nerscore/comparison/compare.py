"""Comparing runs from files or corpora, as `nerscore.compare` and `nerscore compare` do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from nerscore.comparison.comparison import GOLD, Attempts, Comparison, Description, System, distinct_names
from nerscore.comparison.sections import USUAL_SECTIONS, findings_for
from nerscore.comparison.teams import Team
from nerscore.corpus.corpus import Corpus
from nerscore.findings import finders
from nerscore.findings.inputs import ComparisonInput, are_flat, on_text_of
from nerscore.findings.ranking import best_run, deciding_metrics, value_of
from nerscore.findings.resampling import SEED
from nerscore.schemes.builtin import SchemeSource
from nerscore.schemes.scheme import Scheme
from nerscore.scoring import Labels, score, signature
from nerscore.summary import statistics


class _ScoredRun(NamedTuple):
    """What is kept of a `Result`, which is many times as large."""

    corpus: Corpus
    metrics: Mapping[str, Any]
    warnings: Sequence[str]


def compare(
    gold: Labels,
    runs: Mapping[str, Labels],
    *,
    scheme: SchemeSource | None = None,
    metric: str | None = None,
    train: Corpus | None = None,
    dev: Corpus | None = None,
    teams: Iterable[Team] = (),
    sections: Iterable[str] = USUAL_SECTIONS,
    trials: int | None = None,
    seed: int = SEED,
    title: str = "Comparison of systems",
) -> Comparison:
    """Score the named runs and find what these sections show. `metric` ranks; by default the scheme's."""
    if not runs:
        raise ValueError("a comparison needs at least one run")
    scored: dict[str, _ScoredRun] = {}
    for name, run in runs.items():
        result = score(gold, run, scheme=scheme)
        gold = result.gold
        own_warnings = [f"{name}: {each}" for each in result.score_warnings if each not in gold.warnings]
        warnings = [*result.run.warnings, *own_warnings]
        scored[name] = _ScoredRun(on_text_of(gold, result.run), result.to_json()["metrics"], warnings)
    gold = result.gold
    metric = _ranking_metric(gold.scheme, metric, list(scored.values()))
    counting = _counting_systems(scored, teams, gold.scheme, metric)
    names = distinct_names(system.name for system in counting.values())
    systems = [replace(system, name=names[i], run=i) for i, system in enumerate(counting.values())]
    corpora = [scored[name].corpus for name in counting]
    ranked = [i for i, system in enumerate(systems) if not system.role]
    inputs = ComparisonInput(gold, corpora, metric, ranked, [train] if train else [])
    find: dict[str, Callable[[ComparisonInput], finders.Finding]] = {
        **finders.FINDINGS,
        "listing": finders.find_listing,
        "intervals": partial(finders.find_intervals, seed=seed),
        "significance": partial(finders.find_significance, seed=seed, trials=trials),
    }
    splits = [(name, each) for name, each in (("Train", train), ("Dev", dev), ("Test", gold)) if each]
    return Comparison(
        title,
        gold.scheme,
        metric,
        systems,
        {name: find[name](inputs) for name in findings_for(sections)},
        [(name, statistics(corpus).to_json()) for name, corpus in splits],
        [f"Scheme: {gold.scheme.shown_name}, ranked by {metric}", f"Signature: {result.signature}"],
        gold,
        [*gold.warnings, *(warning for run in scored.values() for warning in run.warnings)],
    )


def _ranking_metric(scheme: Scheme, wanted: str | None, runs: Sequence[_ScoredRun]) -> str:
    """The wanted metric or the scheme's, or else the first that the runs have: flat runs lack CNEC's own."""
    present = [each.name for each in scheme.metrics if any(each.name in run.metrics for run in runs)]
    if wanted and wanted not in present:
        raise ValueError(f"these runs have no metric {wanted!r}. They have {', '.join(present)}")
    if are_flat([run.corpus for run in runs]):
        present = [name for name in present if scheme.metric(name).takes_flat_runs]
    return wanted or (scheme.ranking_metric if scheme.ranking_metric in present else present[0])


def _counting_systems(
    runs: Mapping[str, _ScoredRun], teams: Iterable[Team], scheme: Scheme, metric: str
) -> dict[str, System]:
    """Each team's best run, and each run without a team, by the run's name and in the runs' order."""
    team_of = {run: team for team in teams for run in team.runs}
    deciding = deciding_metrics(scheme, metric)
    figures = {name: [value_of(run.metrics, each.name) for each in deciding] for name, run in runs.items()}
    systems = {}
    for name, run in runs.items():
        team = team_of.get(name, Team(name, [name]))
        if name == best_run(team.runs, figures.__getitem__):
            attempts = Attempts.of(value for each in team.runs if (value := figures[each][0]) is not None)
            description = None if team.description == Description() else team.description
            label = f"{team.name} ({team.role})" if team.role else team.name
            systems[name] = System(label, run.metrics, None, team.role, attempts, description)
    return systems


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    """What `nerscore compare --json` prints. Lists and matrices follow the order of `systems`."""
    found, ranks = comparison.findings, {each: rank for rank, each in comparison.places}
    summary: dict[str, Any] = {
        "scheme": comparison.scheme.name,
        "signature": signature(comparison.gold) if comparison.gold else None,
        "warnings": list(comparison.warnings),
        "metric": comparison.metric_name,
        "systems": [*(each.name for each in comparison.systems), GOLD],
        "ranks": [ranks[each] for each in comparison.systems],
    }
    if "overlap" in found:
        summary["overlap"] = finders.overlap_of(found["overlap"]).shares.tolist()
    if "significance" in found:
        summary["p_values"] = found["significance"]["p_values"]
        summary["why_no_tests"] = found["significance"]["unavailable"] or None
        summary["tiers"] = [comparison.tiers.get(i) for i in range(len(comparison.systems))]
    if "combinations" in found:
        summary["oracle_recall"] = (found["combinations"]["oracle"] or {}).get("recall")
    return summary | {
        "metrics": [each.metrics for each in comparison.systems],
        "data": dict(comparison.splits),
        "findings": found,
    }

"""Comparing runs from files or corpora, as `nerscore.compare` and `nerscore compare` do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from nerscore.comparison.comparison import GOLD, Attempts, Comparison, Description, System, distinct_names
from nerscore.comparison.sections import USUAL_SECTIONS, findings_for
from nerscore.comparison.teams import Team
from nerscore.corpus.corpus import Corpus
from nerscore.findings import finders
from nerscore.findings.inputs import ComparisonInput, are_flat, on_text_of
from nerscore.findings.ranking import best_run, deciding_metrics
from nerscore.findings.resampling import SEED
from nerscore.schemes.scheme import Scheme
from nerscore.scoring import Labels, Result, score, signature
from nerscore.summary import statistics


def compare(
    gold: Labels,
    runs: Mapping[str, Labels],
    *,
    scheme: str | Scheme | None = None,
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
    results: dict[str, Result] = {}
    for name, run in runs.items():
        results[name] = result = score(gold, run, scheme=scheme)
        gold = result.gold
    gold = result.gold
    metric = _ranking_metric(gold.scheme, metric, list(results.values()))
    counting = _counting_systems(results, teams, gold.scheme, metric)
    names = distinct_names(system.name for system in counting.values())
    systems = [replace(system, name=names[i], run=i) for i, system in enumerate(counting.values())]
    corpora = [on_text_of(gold, results[name].run) for name in counting]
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
        [f"Scheme: {gold.scheme.name}, ranked by {metric}", f"Signature: {result.signature}"],
        gold,
        _warnings(gold, results),
    )


def _warnings(gold: Corpus, results: Mapping[str, Result]) -> list[str]:
    warnings = list(gold.warnings)
    for name, result in results.items():
        warnings += [
            *result.run.warnings,
            *(f"{name}: {w}" for w in result.score_warnings if w not in gold.warnings),
        ]
    return warnings


def _ranking_metric(scheme: Scheme, wanted: str | None, results: Sequence[Result]) -> str:
    """Flat runs lack CNEC's own ranking metric, so it must be one that some run has."""
    present = [m.name for m in scheme.metrics if any(m.name in result.metrics for result in results)]
    if wanted and wanted not in present:
        raise ValueError(f"these runs have no metric {wanted!r}. They have {', '.join(present)}")
    if are_flat([result.run for result in results]):
        present = [name for name in present if scheme.metric(name).takes_flat_runs]
    return wanted or (scheme.ranking_metric if scheme.ranking_metric in present else present[0])


def _counting_systems(
    results: Mapping[str, Result], teams: Iterable[Team], scheme: Scheme, metric: str
) -> dict[str, System]:
    """Each team's best run, and each run without a team, by the run's name and in the runs' order."""
    team_of = {run: team for team in teams for run in team.runs}
    deciding = [each.name for each in deciding_metrics(scheme, metric)]

    def figures(run: str) -> list[float | None]:
        scores = results[run].metrics
        return [scores[name].value if name in scores else None for name in deciding]

    systems = {}
    for name, result in results.items():
        team = team_of.get(name, Team(name, [name]))
        scored = {
            run: results[run].metrics[metric].value for run in team.runs if metric in results[run].metrics
        }
        if name == best_run(team.runs, figures):
            description = None if team.description == Description() else team.description
            label = f"{team.name} ({team.role})" if team.role else team.name
            metrics = result.to_json()["metrics"]
            systems[name] = System(label, metrics, None, team.role, Attempts.of(scored.values()), description)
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
        summary["tiers"] = [comparison.tiers.get(i) for i in range(len(comparison.systems))]
    if "combinations" in found:
        summary["oracle_recall"] = (found["combinations"]["oracle"] or {}).get("recall")
    return summary | {
        "metrics": [each.metrics for each in comparison.systems],
        "data": dict(comparison.splits),
        "findings": found,
    }

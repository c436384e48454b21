"""Sets up the two synthetic tasks. Their runs go through the same queue and scorer as any other."""

import random

import nerscore
from nerboard.competitions.creation import add_phase, create_task, delete_task
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Dataset, Subtask, Task
from nerboard.competitions.models.tasks import LoadedDemo
from nerboard.competitions.teams import create_team
from nerboard.competitions.uploads import Incoming
from nerboard.demo.czech import CZECH
from nerboard.demo.german import GERMAN
from nerboard.demo.grammar import Grammar
from nerboard.demo.systems import SYSTEMS
from nerboard.runs.submission import accept_run
from nerboard.training.baselines import DEFAULT_RECIPE, start_baseline

# The patterns are easy to learn, so with more training data the baseline would be perfect.
TEST_SENTENCES, TRAINING_SENTENCES = 400, 14
ATTEMPTS = {"first try": 0.75, "tuned": 1.0}
DEMOS = (
    ("demo-czech", "Czech named entities (demo)", "Nested entities in the style of CNEC 2.0.", CZECH, "txt"),
    (
        "demo-german",
        "German named entities (demo)",
        "Two levels in the style of GermEval 2014.",
        GERMAN,
        "tsv",
    ),
)
DESCRIPTION = """\
A program made up this task's text and its labels. The teams are simulated: each one copies the gold and \
spoils it in its own way. Their runs went through the real scorer, and the baseline is really trained.

| Team | Its weakness |
|---|---|
{teams}

To take part, sign up, register a team, download the text, label it and submit the file.
"""


def load_demo() -> None:
    """Add each demo task once in the life of a site. What people then do with it stays."""
    for slug, title, summary, grammar, extension in DEMOS:
        if LoadedDemo.objects.filter(slug=slug).exists():
            continue
        # A demo is published last, so a draft that no person has touched is left from an interrupted start.
        drafts = Task.objects.filter(slug=slug, synthetic=True, published=False)
        for unfinished in drafts.exclude(audit_log__automatic=False):
            delete_task(unfinished)
        if not Task.objects.filter(slug=slug).exists():
            teams = "\n".join(f"| {system.name} | {system.weakness} |" for system in SYSTEMS)
            task = Task(slug=slug, title=title, summary=summary, synthetic=True)
            task.description = DESCRIPTION.format(teams=teams)
            _fill(
                create_task(task, None, Subtask.under(nerscore.SCHEMES[grammar.scheme])), grammar, extension
            )
        LoadedDemo.objects.get_or_create(slug=slug)


def _fill(task: Task, grammar: Grammar, extension: str) -> None:
    def file(name: str, corpus: nerscore.Corpus) -> Incoming:
        return Incoming(f"{name}.{extension}", nerscore.write(corpus))

    rng = random.Random(task.slug)
    gold, train = grammar.splits([TEST_SENTENCES, TRAINING_SENTENCES], rng)
    phase, track = add_phase(task, "Test", detail=True, daily_quota=10), task.tracks.get()
    subtask = task.subtasks.get()
    evaluation = add_gold(phase.evaluation_of(subtask.pk), file("test", gold), None).evaluation
    add_dataset(subtask, Dataset.Kind.TRAIN, file("train", train), None)
    difficulty = [rng.expovariate(1) ** 2 / 1.5 for _ in gold.spans]
    for system in SYSTEMS:
        team = create_team(task, system.name, None)
        team.system_name, team.institution = f"Simulation: {system.weakness}", "None (synthetic)"
        team.methods, team.features = list(system.methods), list(system.features)
        team.save()
        for name, skill in ATTEMPTS.items():
            accept_run(
                file("run", system.run(gold, difficulty, skill, rng)), team, evaluation, track, name=name
            )
    start_baseline(subtask, DEFAULT_RECIPE, subtask.language, None)
    task.published = True
    task.save(update_fields=["published"])

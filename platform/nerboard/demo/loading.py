"""Sets up the synthetic tasks. Their runs go through the same queue and scorer as any other."""

import random
from dataclasses import dataclass

import nerscore
from nerboard.competitions.creation import add_phase, create_task, delete_task
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Dataset, Evaluation, Subtask, Task, Team
from nerboard.competitions.models.tasks import LoadedDemo
from nerboard.competitions.teams import create_team
from nerboard.competitions.uploads import Incoming
from nerboard.demo.czech import CZECH
from nerboard.demo.german import GERMAN
from nerboard.demo.grammar import TRAINING_SENTENCES, Grammar
from nerboard.demo.languages import DUTCH, ENGLISH, SPANISH
from nerboard.demo.systems import SHALLOW, SYSTEMS, System, draw_difficulty
from nerboard.runs.submission import accept_run
from nerboard.training.baselines import DEFAULT_RECIPE, start_baselines

TEST_SENTENCES = 400
ATTEMPTS = {"first try": 0.75, "tuned": 1.0}
# A team and a language that it does not enter, to show what a mean makes of that.
NOT_ENTERED = ("Clipped", "nl")


@dataclass(frozen=True)
class Demo:
    slug: str
    title: str
    summary: str
    extension: str
    languages: dict[tuple[str, str], Grammar]
    """By code and name. Several are subtasks, and share the test sentences out."""
    nests: bool = True


DEMOS = (
    Demo(
        "demo-czech",
        "Czech named entities (demo)",
        "Nested entities in the style of CNEC 2.0.",
        "txt",
        {("cs", "Czech"): CZECH},
    ),
    Demo(
        "demo-german",
        "German named entities (demo)",
        "Two levels in the style of GermEval 2014.",
        "tsv",
        {("de", "German"): GERMAN},
    ),
    Demo(
        "demo-languages",
        "Three languages (demo)",
        "English, Spanish and Dutch, ranked by macro F1 in each and by the mean over all three.",
        "txt",
        {("en", "English"): ENGLISH, ("es", "Spanish"): SPANISH, ("nl", "Dutch"): DUTCH},
        nests=False,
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
    for demo in DEMOS:
        if LoadedDemo.objects.filter(slug=demo.slug).exists():
            continue
        # A demo is published last, so a draft that no person has touched is left from an interrupted start.
        drafts = Task.objects.filter(slug=demo.slug, synthetic=True, published=False)
        for unfinished in drafts.exclude(audit_log__automatic=False):
            delete_task(unfinished)
        if not Task.objects.filter(slug=demo.slug).exists():
            _create(demo)
        LoadedDemo.objects.get_or_create(slug=demo.slug)


def _create(demo: Demo) -> None:
    systems = [each for each in SYSTEMS if demo.nests or each is not SHALLOW]
    task = Task(slug=demo.slug, title=demo.title, summary=demo.summary, synthetic=True)
    weaknesses = "\n".join(f"| {system.name} | {system.weakness} |" for system in systems)
    task.description = DESCRIPTION.format(teams=weaknesses)
    subtasks = []
    for (code, name), grammar in demo.languages.items():
        names = {"slug": code, "name": name} if len(demo.languages) > 1 else {}
        subtasks.append(Subtask.under(nerscore.find_scheme(grammar.scheme), language=code, **names))
    create_task(task, None, *subtasks)
    phase = add_phase(task, "Test", detail=True, daily_quota=10)
    teams = {system: _create_team(task, system) for system in systems}
    rng = random.Random(task.slug)
    for subtask, grammar in zip(subtasks, demo.languages.values(), strict=True):
        _fill(phase.evaluation_of(subtask.pk), demo, grammar, teams, rng)
    if task.has_subtasks:
        task.overalls.create(slug="all", name="All languages").subtasks.set(subtasks)
    for subtask in subtasks:
        start_baselines({subtask: subtask}, DEFAULT_RECIPE, None)
    task.published = True
    task.save(update_fields=["published"])


def _create_team(task: Task, system: System) -> Team:
    team = create_team(task, system.name, None)
    team.system_name, team.institution = f"Simulation: {system.weakness}", "None (synthetic)"
    team.methods, team.features = list(system.methods), list(system.features)
    team.save()
    return team


def _fill(
    evaluation: Evaluation, demo: Demo, grammar: Grammar, teams: dict[System, Team], rng: random.Random
) -> None:
    """Give one subtask its gold, its training data and the teams' runs."""

    def file(name: str, corpus: nerscore.Corpus) -> Incoming:
        return Incoming(f"{name}.{demo.extension}", nerscore.write(corpus))

    subtask, share = evaluation.subtask, len(demo.languages)
    gold, train = grammar.splits([TEST_SENTENCES // share, TRAINING_SENTENCES], rng)
    evaluation = add_gold(evaluation, file("test", gold), None).evaluation
    add_dataset(subtask, Dataset.Kind.TRAIN, file("train", train), None)
    difficulty = draw_difficulty(gold, rng)
    track, attempts = subtask.task.tracks.get(), ATTEMPTS if share == 1 else {"tuned": ATTEMPTS["tuned"]}
    for system, team in teams.items():
        if (system.name, subtask.language) == NOT_ENTERED:
            continue
        for name, skill in attempts.items():
            run = system.run(gold, difficulty, skill, rng)
            accept_run(file("run", run), team, evaluation, track, name=name)

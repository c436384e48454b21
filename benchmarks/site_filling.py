"""Makes a task large without uploading every run: the copies share the files and figures of real uploads.

It runs inside the site: `nerboard shell --command "from benchmarks.site_filling import *; ..."`.
"""

import random
import time
from collections.abc import Iterable
from copy import copy
from functools import partial
from itertools import cycle, islice, product

from django.conf import settings
from django.db import transaction
from django.test import Client

import nerscore
from benchmarks.comparison_systems import GOLD
from benchmarks.site_jobs import corrected
from benchmarks.timing import best_seconds
from nerboard.accounts.models import User
from nerboard.accounts.tokens import issue_token
from nerboard.competitions.creation import add_phase
from nerboard.competitions.golds import add_gold, copy_gold
from nerboard.competitions.models import Phase, Task, Team
from nerboard.competitions.teams import create_team
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.models import Job
from nerboard.organizing.gold_changes import describe_difference
from nerboard.runs.models import Run, Score
from nerboard.runs.rescoring import apply_gold
from nerboard.storage import load


@transaction.atomic
def add_teams(slug: str, count: int) -> None:
    """Prints each new team's token."""
    task = Task.objects.get(slug=slug)
    for _ in range(count):
        user = User.objects.create_user(f"member-{User.objects.count()}")
        create_team(task, f"Team {task.teams.count() + 1}", user)
        print(issue_token(user, "benchmark"))


@transaction.atomic
def fill(slug: str, run_count: int) -> None:
    """Add copies until there are so many runs, as many for each team and subtask."""
    phase = Phase.objects.locked(Phase.objects.get(task__slug=slug).pk)
    teams, rng = list(phase.task.teams.order_by("-pk")), random.Random(1)
    originals = []
    for evaluation in phase.evaluation_list:
        scores = Score.objects.filter(gold=evaluation.gold).select_related("run").order_by("pk")
        originals.append(list({score.run.predictions: score for score in scores}.values()))
    places = islice(cycle(product(teams, originals)), run_count - phase.runs.count())
    _copy((team, rng.choice(choices)) for team, choices in places)


def _copy(scores: Iterable[tuple[Team, Score]]) -> None:
    copies = []
    for team, original in scores:
        score = copy(original)
        run = copy(score.run)
        run.pk, run.team = None, team
        score.pk, score.run = None, run
        copies.append(score)
    Run.objects.bulk_create([score.run for score in copies])
    Score.objects.bulk_create(copies)


def sign_in(user: User) -> None:
    """Prints the name and value of a session's cookie, and an API token."""
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    print(name, client.cookies[name].value, issue_token(user, "benchmark"))


@transaction.atomic
def add_runs(slug: str, subtasks: int | None = None) -> None:
    """Copy the last run of so many subtasks, each for the next team in turn. By default of all."""
    evaluations = Phase.objects.get(task__slug=slug).evaluation_list[:subtasks]
    phase = Phase.objects.locked(evaluations[0].phase_id, [each.subtask_id for each in evaluations])
    lasts = [Score.objects.filter(gold=each.gold).select_related("run").latest("pk") for each in evaluations]
    _copy(zip(cycle(phase.task.teams.all()), lasts, strict=False))


def wait_for_jobs() -> None:
    while Job.objects.exists():
        assert not Job.objects.filter(state=Job.State.FAILED).exists(), "a job has failed"
        time.sleep(0.5)


def fix_gold(slug: str, old: bytes, new: bytes) -> None:
    evaluation = Phase.objects.get(task__slug=slug).evaluation_list[0]
    assert evaluation.gold is not None
    fixed = load(evaluation.gold.file).replace(old, new, 1)
    apply_gold(add_gold(evaluation, Incoming("fixed.tsv", fixed), None), None, also=[])


def add_twin_phases(slug: str, count: int) -> None:
    """Further phases with the gold of the task's only one."""
    gold = Phase.objects.get(task__slug=slug).golds.get()
    for number in range(count):
        copy_gold(gold, add_phase(gold.task, f"Round {number + 1}").evaluation_of(gold.subtask_id), None)


def time_differences(sizes: list[int]) -> None:
    """Prints the tokens, the changed sentences and the seconds, for GermEval's gold so many times over."""
    for times in sizes:
        gold = b"\n".join([GOLD.read_bytes()] * times)
        old, new = nerscore.read_gold(gold), nerscore.read_gold(corrected(gold))
        compare = partial(describe_difference, old, new)
        print(old.text.size, compare()["changed"], best_seconds({"difference": compare}, 2)["difference"])

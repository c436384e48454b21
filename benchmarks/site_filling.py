"""Makes a task large without uploading every run: the copies share the files and figures of real uploads.

It runs inside the site: `nerboard shell --command "from benchmarks.site_filling import *; ..."`.
"""

import random
import time
from copy import copy
from itertools import cycle, islice, product

from django.conf import settings
from django.db import transaction
from django.test import Client

from nerboard.accounts.models import User
from nerboard.accounts.tokens import issue_token
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Phase, Task
from nerboard.competitions.teams import create_team
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.models import Job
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
    copies = []
    for team, choices in islice(cycle(product(teams, originals)), run_count - phase.runs.count()):
        score = copy(rng.choice(choices))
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


def touch(slug: str, subtasks: int | None = None) -> None:
    """Make the web processes forget the boards of this many subtasks, as new runs do. By default all."""
    phase = Phase.objects.get(task__slug=slug)
    Phase.objects.locked(phase.pk, [each.subtask_id for each in phase.evaluation_list[:subtasks]])


def wait_for_jobs() -> None:
    while Job.objects.exists():
        assert not Job.objects.filter(state=Job.State.FAILED).exists(), "a job has failed"
        time.sleep(0.5)


def fix_gold(slug: str, old: bytes, new: bytes) -> None:
    evaluation = Phase.objects.get(task__slug=slug).evaluation_list[0]
    assert evaluation.gold is not None
    fixed = load(evaluation.gold.file).replace(old, new, 1)
    apply_gold(add_gold(evaluation, Incoming("fixed.tsv", fixed), None), None, also=[])

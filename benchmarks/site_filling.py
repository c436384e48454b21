"""Makes a task large without uploading every run: the copies share the files and figures of real uploads.

It runs inside the site: `nerboard shell --command "from benchmarks.site_filling import *; ..."`.
"""

from itertools import cycle, islice

from django.db import transaction

from nerboard.accounts.models import User
from nerboard.accounts.tokens import issue_token
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Phase, Task
from nerboard.competitions.teams import create_team
from nerboard.competitions.uploads import Incoming
from nerboard.runs.models import Score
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
    phase = Phase.objects.locked(Phase.objects.get(task__slug=slug).pk)
    originals = list(Score.objects.filter(gold__shown_in__phase=phase).select_related("run").order_by("pk"))
    teams = cycle(phase.task.teams.order_by("-pk"))
    # One run fewer than there are teams, so that each team gets different ones.
    for score in islice(cycle(originals[: len(originals) - 1]), run_count - phase.runs.count()):
        run = score.run
        run.pk, run.team = None, next(teams)
        run.save()
        score.pk, score.run = None, run
        score.save()


def fix_gold(slug: str, old: bytes, new: bytes) -> None:
    evaluation = Phase.objects.get(task__slug=slug).evaluation_list[0]
    assert evaluation.gold is not None
    fixed = load(evaluation.gold.file).replace(old, new, 1)
    apply_gold(add_gold(evaluation, Incoming("fixed.tsv", fixed), None), None, also=[])

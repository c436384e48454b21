"""Builds tasks through the product's own functions, and runs its jobs inside the test process."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from nerboard.accounts.models import User
from nerboard.accounts.tokens import issue_token
from nerboard.competitions.access import Viewer
from nerboard.competitions.creation import add_phase, create_task
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Phase, Task
from nerboard.competitions.teams import create_team
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import run_job
from nerboard.jobs.kinds import CHORES
from nerboard.jobs.models import Job
from nerboard.results.boards import find_board
from nerboard.results.publishing import publish
from nerboard.runs.accepting import accept_run
from nerboard.runs.rescoring import apply_gold
from tests.texts import GOLD

DAY = timedelta(days=1)


def work_off():
    """Do what the workers and the scheduler would, until nothing is waiting."""
    while True:
        for chore in CHORES:
            chore()
        Job.objects.filter(state="waiting").update(due_at=timezone.now())  # no back-off
        waiting = list(Job.objects.filter(state="waiting").order_by("pk").values_list("pk", flat=True))
        if not waiting:
            return
        for job_id in waiting:
            run_job(job_id)


def new_user(name, **fields):
    return User.objects.create_user(name, f"{name}@example.org", **fields)


def client_of(user=None):
    """A browser session, which also sends the user's API token."""
    if user is None:
        return Client()
    client = Client(headers={"Authorization": f"Bearer {issue_token(user, 'test')}"})
    client.force_login(user)
    return client


def upload(content, name="run.tsv"):
    return SimpleUploadedFile(name, content)


def body(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


class World:
    """One published task with an organizer and one open phase."""

    def __init__(self, slug="task", gold=GOLD, scheme="germeval", **rules):
        self.organizer = new_user(f"{slug}-organizer")
        self.task = create_task(
            Task(slug=slug, title=slug, scheme_name=scheme, published=True), self.organizer
        )
        self.track = self.task.tracks.get()
        self.phase_id = self.add_phase("Test", gold, **rules).pk

    @property
    def phase(self):
        return Phase.objects.get(pk=self.phase_id)

    def add_phase(self, name, gold=GOLD, **rules):
        rules = {"opens_at": timezone.now() - 7 * DAY, "hourly_attempts": None, "time_zone": "UTC", **rules}
        phase = add_phase(self.task, name, **rules)
        if gold:
            add_gold(phase, Incoming("gold.tsv", gold), self.organizer)
        return Phase.objects.get(pk=phase.pk)

    def set(self, **rules):
        Phase.objects.filter(pk=self.phase_id).update(**rules)

    def team(self, name):
        """A team with one member, who is its `.user`."""
        user = new_user(f"member-{User.objects.count()}")
        team = create_team(self.task, name, user)
        team.user = user
        return team

    def submit(self, team, content, phase=None, track=None, score=True, **options):
        options = {"user": getattr(team, "user", None), **options}
        run = accept_run(
            Incoming("run.tsv", content), team, phase or self.phase, track or self.track, **options
        )
        if score:
            work_off()
            run.refresh_from_db()
        return run

    def fix_gold(self, content, rescore=True):
        gold = add_gold(self.phase, Incoming("fixed.tsv", content), self.organizer, "A correction")
        apply_gold(gold, self.organizer, also=[])
        if rescore:
            work_off()
        return gold

    def close(self):
        self.set(deadline=timezone.now() - DAY)

    def publish(self):
        self.close()
        return publish(self.phase, self.organizer)

    def board(self, user=None, **which):
        task = Task.objects.get(pk=self.task.pk)
        return find_board(Viewer.of(user, task), **which)

    def ranking(self, user=None, **which):
        return [(row.rank, row.team) for row in self.board(user, **which).rows]

    def url(self, path=""):
        return f"/tasks/{self.task.slug}/{path}"

    def api(self, path=""):
        return f"/api/v1/tasks/{self.task.slug}{path}"

"""Builds tasks through the product's own functions, and runs its jobs inside the test process."""

import re
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

import nerscore
from nerboard.accounts.models import User
from nerboard.accounts.tokens import issue_token
from nerboard.competitions.access import Viewer
from nerboard.competitions.creation import add_phase, add_subtask, create_task
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Phase, Subtask, Task
from nerboard.competitions.teams import create_team
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import run_job
from nerboard.jobs.kinds import CHORES
from nerboard.jobs.models import Job
from nerboard.results.boards import find_board
from nerboard.results.publication import publish
from nerboard.runs.rescoring import apply_gold
from nerboard.runs.submission import accept_run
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


def finish(answer):
    """The page that an organizer ends on, once the job that this answer leads to is done."""
    work_off()
    return answer.client.get(answer.url, follow=True)


def decide(preview, **fields):
    """The answer to the form on the page of a gold's preview."""
    url = preview.wsgi_request.get_full_path()
    return preview.client.post(url, {"seen": preview.context["seen"], **fields})


def upload_gold(client, url, content, **fields):
    """The preview of a gold that is uploaded on this page."""
    return finish(client.post(url, {"file": upload(content, "gold.tsv"), **fields}))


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
    """One published task with an organizer and one open phase. `subtask` is its first."""

    def __init__(self, slug="task", gold=GOLD, scheme="germeval", **rules):
        self.organizer = new_user(f"{slug}-organizer")
        self.subtask = Subtask.under(nerscore.find_scheme(scheme))
        self.task = create_task(Task(slug=slug, title=slug, published=True), self.organizer, self.subtask)
        self.track = self.task.tracks.get()
        self.phase_id = self.add_phase("Test", gold, **rules).pk

    @property
    def phase(self):
        return Phase.objects.get(pk=self.phase_id)

    @property
    def evaluation(self):
        return self.phase.evaluation_of(self.subtask.pk)

    def add_subtask(self, slug, gold=GOLD, scheme="germeval", name=None):
        """A further subtask, with its gold in the first phase."""
        subtask = Subtask.under(nerscore.find_scheme(scheme), slug=slug, name=name or slug.title())
        add_subtask(self.task, subtask)
        if gold:
            add_gold(self.phase.evaluation_of(subtask.pk), Incoming("gold.tsv", gold), self.organizer)
        return subtask

    def add_phase(self, name, gold=GOLD, **rules):
        rules = {"opens_at": timezone.now() - 7 * DAY, "hourly_attempts": None, "time_zone": "UTC", **rules}
        phase = add_phase(self.task, name, **rules)
        if gold:
            add_gold(phase.evaluation_of(self.subtask.pk), Incoming("gold.tsv", gold), self.organizer)
        return Phase.objects.get(pk=phase.pk)

    def set(self, **rules):
        Phase.objects.filter(pk=self.phase_id).update(**rules)

    def team(self, name):
        """A team with one member, who is its `.user`."""
        user = new_user(f"member-{User.objects.count()}")
        team = create_team(self.task, name, user)
        team.user = user
        return team

    def submit(self, team, content, phase=None, track=None, score=True, subtask=None, **options):
        options = {"user": getattr(team, "user", None), **options}
        evaluation = (phase or self.phase).evaluation_of((subtask or self.subtask).pk)
        run = accept_run(Incoming("run.tsv", content), team, evaluation, track or self.track, **options)
        if score:
            work_off()
            run.refresh_from_db()
        return run

    def fix_gold(self, content, rescore=True, subtask=None):
        evaluation = self.phase.evaluation_of((subtask or self.subtask).pk)
        gold = add_gold(evaluation, Incoming("fixed.tsv", content), self.organizer, "A correction")
        apply_gold(gold, self.organizer, also=[])
        if rescore:
            work_off()
        return gold

    def stamp_on(self, path):
        """What the buttons that disclose labels send from this page."""
        page = client_of(self.organizer).get(self.url(path)).text
        return {"seen": re.search(r'name="seen" value="([^"]+)', page)[1]}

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

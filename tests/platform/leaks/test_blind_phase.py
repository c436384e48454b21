"""Walks every URL during a blind phase, twice: with two golds that differ only in their labels."""

import io
import itertools
import re
import zipfile
from datetime import UTC, datetime

import time_machine
from django.core.cache import cache
from django.db import transaction
from django.urls import reverse

import nerscore
from nerboard.accounts.models import ApiToken
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Gold, Team
from nerboard.competitions.questions import ask
from nerboard.competitions.uploads import Incoming
from nerboard.runs.models import Score
from nerscore.comparison.sections import USUAL_SECTIONS
from tests.platform.leaks.routes import BOARDS, KNOWN, OVERALL_ROUTES, all_routes
from tests.platform.world import DAY, World, body, client_of, upload, work_off
from tests.texts import BAD_RUN, OTHER_GOLD, germeval, run_missing

NOW = datetime(2030, 5, 5, 12, tzinfo=UTC)
OUTSIDERS = ["visitor", "own team", "rival team", "other organizer"]
# Under the second gold the teams swap places, and so do each team's runs.
GOLDS = [germeval(classes={"Bero": "OTHpart"}), run_missing(7)]
TWO_RUNS = nerscore.pack_members({"main.tsv": run_missing(3), "second.tsv": run_missing(2)})


class Scene:
    """A blind test of two subtasks, a public phase with its gold in a third, and an anonymous phase."""

    def __init__(self, gold):
        self.world = world = World(gold=gold, visibility="blind", detail=True, deadline=NOW + DAY)
        world.task.tracks.create(slug="open", name="Open")
        second, third = world.add_subtask("second", gold), world.add_subtask("third", gold=None)
        twin = world.add_phase("Twin", gold=None, detail=True)
        add_gold(twin.evaluation_of(third.pk), Incoming("gold.tsv", gold), world.organizer)
        twin.refresh_from_db()
        places = [(world.phase, world.subtask), (twin, third)]
        development = world.add_phase("Development", OTHER_GOLD, anonymous=True, detail=True)
        self.teams = {"own team": world.team("Kestrelworks"), "rival team": world.team("Ravenhold")}
        for team, missing in zip(self.teams.values(), [(1, 2), (5, 4)], strict=True):
            marker = f"#\t{team.name}-file\n".encode()
            Team.objects.filter(pk=team.pk).update(alias_seed=team.name, system_name=f"{team.name}-system")
            for (phase, subtask), count in itertools.product(places, missing):
                world.submit(
                    team, marker + run_missing(count), phase, subtask=subtask, name=f"{team.name}-run"
                )
            world.submit(team, marker + OTHER_GOLD, development, name=f"{team.name}-run")
        for team, count in zip(self.teams.values(), (3, 6), strict=True):
            world.submit(team, run_missing(count), subtask=second, name=f"{team.name}-run")
        world.submit(self.teams["own team"], BAD_RUN)
        for team in self.teams.values():
            ask(world.task, team.user, team, f"Is {team.name} first?")
        world.task.questions.update(
            answer="We cannot say.", public_text="Who is first?", is_public=True, answered_at=NOW
        )
        world.phase.references.create(
            subtask=world.subtask, name="A paper", headline={"strict": {"f1": 77.77}}
        )
        world.fix_gold(gold.replace(b"Norwick\tI-ORG\tB-LOC", b"Norwick\tI-ORG\tB-PER"))
        for slug, points in (("mean", []), ("points", [3, 1])):
            world.task.overalls.create(slug=slug, name=slug, points=points).subtasks.set(
                world.task.subtasks.all()
            )
        # An organizer's slip: the gold uploaded as a download.
        add_dataset(world.subtask, "other", Incoming("extra.tsv", gold), world.organizer)
        users = {name: team.user for name, team in self.teams.items()}
        users |= {"visitor": None, "other organizer": World("other").organizer, "organizer": world.organizer}
        self.clients = {name: client_of(user) for name, user in users.items()}
        ApiToken.objects.update(ending="0000")
        for phase in world.task.phases.all():  # an organizer's visit queues each analysis
            self.clients["organizer"].get(world.url(f"analysis/?phase={phase.slug}"))
        self.clients["organizer"].get(world.url("analysis/?phase=test&subtask=second"))

    def values(self):
        task, own = self.world.task, self.teams["own team"]
        runs = task.runs.order_by("pk").values_list("pk", flat=True)
        return {
            "slug": [task.slug],
            "phase_slug": ["test"],
            "source_slug": ["twin"],
            "version": [1, 2],
            "run_id": [runs[0], runs[1], runs[2], runs[4], runs[5], runs[11], runs.last()],
            "team_id": [own.pk],
            "subtask_id": [self.world.subtask.pk],
            "overall_id": [task.overalls.first().pk],
            "track_id": [self.world.track.pk],
            "dataset_id": [task.datasets.get().pk],
            "key": [
                "texts-test",
                "scheme--main",
                "text-test--second",
                "gold-test--main",
                "gold-twin--third",
                f"file-{task.datasets.get().pk}",
            ],
            "extension": ["csv", "json", "xlsx", "tex"],
            "membership_id": [own.memberships.get().pk],
            "user_id": [self.world.organizer.pk],
            "app_label": ["competitions"],
            "section": USUAL_SECTIONS,
            "part": ["results", "suspects"],
            "exhibit": ["metrics", "suspects"],
            "style": ["csv"],
            **{
                name: [1] for name in ["job_id", "announcement_id", "reference_id", "baseline_id", "token_id"]
            },
            **{
                name: [1]
                for name in ["request_id", "code", "uidb36", "object_id", "content_type_id", "provider_id"]
            },
            "question_id": [task.questions.first().pk],
        }

    def requests(self):
        values = self.values()
        boards = [
            "?phase=test",
            "?phase=twin",
            "?phase=development",
            "?phase=test&subtask=second&revision=live&metric=loose",
        ]
        # The leaderboard opens on the board by mean, so there the others have to be asked for.
        beside_overall = [
            "?phase=test&overall=mean",
            "?phase=test&subtask=main",
            "?phase=twin&overall=points",
            "?phase=twin&subtask=third",
            "?phase=development&overall=points",
            "?phase=development&subtask=main",
        ]
        for query in boards:
            yield "GET", self.world.url(f"analysis/overall/overall-mean-mean.csv{query}")
        for name, parameters in all_routes():
            for chosen in itertools.product(*(values[parameter] for parameter in parameters)):
                path = reverse(name, kwargs=dict(zip(parameters, chosen, strict=True)))
                for query in ["", *boards] if name in BOARDS else [""]:
                    yield "GET", path + query
                for query in beside_overall if name in OVERALL_ROUTES else []:
                    yield "GET", path + query
                if name != "account_logout":
                    yield "POST", path

    def answers(self, viewer):
        client, found = self.clients[viewer], {}
        for method, path in list(self.requests()):
            if viewer == "organizer" and method == "POST":
                continue
            with transaction.atomic():
                data = {"file": upload(TWO_RUNS), "phase": "test", "track": "main"}
                response = client.get(path) if method == "GET" else client.post(path, data)
                assert response.status_code < 500 or path == "/healthz", path
                found[method, path] = (
                    f"{response.status_code} {response.get('Location')}\n{text_of(response)}"
                )
                transaction.set_rollback(True)
        return found


def text_of(response):
    content = body(response)
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(archive.read(name) for name in archive.namelist())
    # A report ends with the Plotly library, in which any few digits occur.
    content = content.partition(b"<script>/**\n* plotly.js")[0]
    text = response.get("Content-Disposition", "") + content.decode(errors="replace")
    return re.sub(r'(csrfmiddlewaretoken" value|data-csrf-token)="\w*"', "", text)


def walk(gold, viewers, outbox):
    """What each viewer is told, and the figures that must stay hidden. The database is left as it was."""
    with time_machine.travel(NOW, tick=False), transaction.atomic():
        cache.clear()
        scene = Scene(gold)
        work_off()
        told = {viewer: scene.answers(viewer) for viewer in viewers}
        told["mail"] = {(mail.to[0], mail.subject): mail.body for mail in outbox}
        hidden = Score.objects.filter(gold__in=Gold.objects.exclude(phase__slug="development"))
        figures = {f"{score.headline['strict']['f1']:.2f}" for score in hidden} | {"77.77"}
        means = scene.clients["organizer"].get(scene.world.api("/leaderboard?phase=test&overall=mean")).json()
        figures |= {f"{row['value']:.2f}" for row in means["rows"] if row["role"] == "participant"}
        assert scene.world.evaluation.gold.version == 2
        outbox.clear()
        transaction.set_rollback(True)
    return told, figures


def test_the_leak_test_knows_every_route():
    assert {name for name, _ in all_routes()} == KNOWN


def test_nothing_hidden_reaches_an_outsider_and_nothing_depends_on_the_labels(outbox, subtests):
    (told, figures), (told_otherwise, _) = (walk(gold, [*OUTSIDERS, "organizer"], outbox) for gold in GOLDS)
    secrets = {
        "a hidden score": "|".join(re.escape(figure[:-1]) for figure in figures),
        "a gold label": r"Bero\W+(B-)?OTHpart",
        "own team": "Kestrelworks",
        "rival team": "Ravenhold",
    }
    for viewer in OUTSIDERS:
        with subtests.test(viewer):
            leaks = [
                (secret, request)
                for request, answer in told[viewer].items()
                for secret, pattern in secrets.items()
                if secret != viewer and re.search(pattern, answer)
            ]
            assert leaks == []
            assert [
                key for key, answer in told[viewer].items() if answer != told_otherwise[viewer][key]
            ] == []
    assert told["mail"]
    assert told["mail"] == told_otherwise["mail"]
    assert not any(re.search(secrets["a hidden score"], text) for text in told["mail"].values())

    # The same walk does find each secret where it may be seen, so the checks above can fail.
    for pattern in secrets.values():
        assert any(re.search(pattern, answer) for answer in told["organizer"].values()), pattern
    assert told["organizer"] != told_otherwise["organizer"]

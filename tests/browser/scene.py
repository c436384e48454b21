"""The tasks of the browser tests' site. They are built in its shell."""

from django.utils import timezone

import nerscore
from nerboard.analysis import watch
from nerboard.competitions.creation import create_task, split_into_closed_and_open
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Subtask, Task, Team
from nerboard.competitions.questions import ask
from nerboard.competitions.teams import invitation_path, renew_invitation
from nerboard.competitions.uploads import Incoming
from nerboard.results.publication import draft_revision, fingerprint, revise
from tests.browser.names import LINK, LONG_RUN_NAME, SCRIPT, TEAMS
from tests.comparison.made_up import contestants
from tests.platform.overall.cup import text_of
from tests.platform.world import DAY, World, client_of, new_user, work_off
from tests.texts import BAD_RUN, GOLD, OTHER_GOLD, run_missing


def build(slug, subtask_names):
    """The ids and readers' sessions of a new task, which has something on every page and awkward names."""
    world = World(slug, text_of("main"), detail=True)
    task = world.task
    Task.objects.filter(pk=task.pk).update(
        title=SCRIPT, summary="Invented text.", description="## About\n\nSee the [data](data/)."
    )
    task.subtasks.update(name=subtask_names[0])
    subtasks = [
        world.subtask,
        *(
            world.add_subtask(f"s{number}", text_of(f"s{number}"), name=name)
            for number, name in enumerate(subtask_names[1:], 1)
        ),
    ]
    split_into_closed_and_open(task)
    add_dataset(world.subtask, "train", Incoming("train.tsv", OTHER_GOLD), world.organizer)
    task.baselines.create(
        subtask=world.subtask, trained_on=world.subtask, recipe="fast", state="failed", error="Out of memory."
    )
    announcement = task.announcements.create(title="News", text="The data is **out**.")
    teams = [world.team(name) for name in TEAMS]
    own = teams[0]
    Team.objects.filter(pk=own.pk).update(system_name="Tagger", code_url="https://code.example.net/")
    Team.objects.filter(pk=world.team("Latecomers").pk).update(status="pending")
    renew_invitation(own)
    for text in ("May we use gazetteers?", "Is the deadline firm?"):
        ask(task, own.user, own, text)
    question = task.questions.first()
    task.questions.filter(pk=question.pk).update(
        answer="Yes.", public_text=question.text, is_public=True, answered_at=timezone.now()
    )
    overall = task.overalls.create(slug="all", name="All") if len(subtasks) > 1 else None
    if overall:
        overall.subtasks.set(subtasks)

    runs = _publish_test(world, teams, subtasks)
    earlier = {"opens_at": timezone.now() - 30 * DAY, "daily_quota": 5}
    anonymous = world.add_phase("Development", text_of("dev"), anonymous=True, **earlier)
    task.phases.filter(pk=anonymous.pk).update(name=LINK)
    blind = world.add_phase("Blind", GOLD, visibility="blind", counting="chosen", **earlier)
    world.add_phase("Next year", gold=None, opens_at=timezone.now() + 1000 * DAY)
    for missing, team in enumerate(teams[:2]):
        world.submit(team, text_of("dev", missing), anonymous, score=False)
    rejected, unchosen, _ = (
        world.submit(own, content, blind, name=LONG_RUN_NAME, score=False)
        for content in (BAD_RUN, GOLD, run_missing(1))
    )
    add_gold(anonymous.evaluation_of(world.subtask.pk), Incoming("fix.tsv", text_of("dev", 1)), None, "A fix")
    create_task(Task(slug=f"{slug}-bare", title="Bare"), world.organizer, Subtask.under(world.subtask.scheme))
    watch.QUIET = 0 * DAY
    for _ in range(2):  # the first round notices the boards, and the second analyses them
        work_off()

    world.organizer.is_staff = world.organizer.is_superuser = True
    world.organizer.set_password("unused")  # only then are there pages that ask for it
    world.organizer.save()
    users = {"team": own.user, "organizer": world.organizer, "newcomer": new_user(f"{slug}-newcomer")}
    return {
        "sessions": {reader: client_of(user).session.session_key for reader, user in users.items()},
        "values": {
            "slug": slug,
            "phase_slug": "test",
            "version": 1,
            "run_id": runs[0].pk,
            "team_id": own.pk,
            "track_id": world.track.pk,
            "subtask_id": world.subtask.pk,
            "announcement_id": announcement.pk,
            "question_id": question.pk,
            "reference_id": world.phase.references.get().pk,
            **({"overall_id": overall.pk} if overall else {}),
        },
        "rejected_run": rejected.pk,
        "blind_run": unchosen.pk,
        "invitation": invitation_path(own),
    }


def _publish_test(world, teams, subtasks):
    """The first subtask's runs. The phase gets two revisions, and a third waits."""
    runs = [
        world.submit(team, text_of(subtask.slug, missing), subtask=subtask, name=name, score=False)
        for subtask in subtasks
        for team, missing, name in zip(teams, (1, 2, 4, 7), (LONG_RUN_NAME, LINK, SCRIPT, ""), strict=True)
    ]
    work_off()
    world.publish()
    world.phase.references.create(subtask=world.subtask, name="A paper", headline={"strict": {"f1": 77.77}})
    revise(world.phase, "Adds a paper", fingerprint(draft_revision(world.phase)), world.organizer)
    world.task.tracks.filter(slug="open").update(name="Open data")
    return runs[: len(teams)]


def build_duel(slug):
    """A task with a good and a bad run, which the site's own workers have yet to score and analyse."""
    gold, runs = contestants("germeval", [0.9, 0.3])
    world = World(slug, nerscore.write(gold), detail=True)
    for name, run in zip(("Kestrel", "007"), runs, strict=True):
        world.submit(world.team(name), nerscore.write(run), score=False)

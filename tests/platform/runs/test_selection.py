import random

import pytest

from nerboard.competitions.teams import house_team
from nerboard.organizing.structure import delete_track
from nerboard.results import selection
from nerboard.runs import standing
from tests.texts import run_missing


@pytest.mark.parametrize("rule", ["best", "last", "chosen"])
def test_a_remembered_board_follows_every_change_to_its_runs(world, rule):
    world.set(counting=rule)
    rng, organizer = random.Random(1), world.organizer
    teams, tracks = [world.team(name) for name in "AB"], [world.track, world.task.tracks.create(slug="open")]
    missing = {}

    def submit():
        count = rng.randrange(3)
        missing[world.submit(rng.choice(teams), run_missing(count), track=rng.choice(tracks)).pk] = count

    def expected():
        merit = {
            "best": lambda run: (-missing[run.pk], -run.pk),
            "last": lambda run: run.pk,
            "chosen": lambda run: (run.chosen, run.pk),
        }
        runs = sorted(world.task.runs.standing(), key=merit[rule])
        return sorted({(run.team_id, run.track_id): run.pk for run in runs}.values())

    changes = [
        lambda run: submit(),
        lambda run: standing.disqualify(run, "Late", organizer),
        lambda run: standing.restore(world.task.runs.exclude(disqualified_for="").first(), "No", organizer),
        lambda run: standing.choose(run, organizer, True) if rule == "chosen" else submit(),
        lambda run: standing.correct_track(run, tracks[run.track == tracks[0]], "Wrong", organizer),
        lambda run: standing.withdraw(run, organizer),
    ]
    for _ in range(6):
        submit()
    for change in changes * 2:
        change(rng.choice(world.task.runs.standing()))
        (runs,) = selection.counting_runs(world.phase, [selection.Candidates.of(world.evaluation)]).values()
        assert [run.run_id for run in runs] == expected()


def test_a_remembered_board_loses_the_runs_of_a_deleted_track(world):
    baseline, track = house_team(world.task, "baseline", "CRF"), world.task.tracks.create(slug="open")
    world.submit(baseline, run_missing(1), track=track, by_organizers=True)
    assert len(world.board().contents.entries) == 1
    delete_track(track, world.organizer)
    assert world.board().contents.entries == []

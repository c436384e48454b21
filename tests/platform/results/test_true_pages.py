"""What the pages say after a correction, a revision or a change of people."""

import pytest

from nerboard.accounts.administration import delete_account
from nerboard.competitions.models import Subtask
from nerboard.competitions.teams import join, move_member
from nerboard.results import publication
from nerboard.results.rank_changes import latest_moves
from nerboard.runs.standing import disqualify
from tests.platform.world import client_of, new_user
from tests.texts import GOLD, OTHER_GOLD, germeval, run_missing


def revise(world, label="A correction"):
    previewed = publication.fingerprint(publication.draft_revision(world.phase))
    return publication.revise(world.phase, label, previewed, world.organizer)


def test_changes_compares_figures_of_one_metric(world):
    world.submit(world.team("Near"), germeval(classes={"Elsbyer": "LOC", "Elsby": "LOCderiv"}))
    world.submit(world.team("Sparse"), run_missing(1))
    world.publish()
    Subtask.objects.update(ranking_metric="loose")
    note = "changed from strict to loose"
    assert note in client_of(world.organizer).get(world.url("manage/phases/test/results/")).text
    revise(world)
    moves = [(move.row.team, move.places_up, move.gain) for move in latest_moves(world.board())]
    assert moves == [("Near", 1, 0), ("Sparse", -1, 0)]
    assert note in client_of().get(world.url("leaderboard/changes/")).text


def test_who_moved_lists_every_run_that_dropped_out_unless_the_old_text_is_a_secret(world):
    world.submit(world.team("A"), GOLD)
    world.submit(world.team("B"), run_missing(4))
    world.fix_gold(OTHER_GOLD)
    page = client_of().get(world.url("leaderboard/changes/?phase=test")).text
    assert (page.count("dropped out"), "75.00" in page) == (2, True)
    world.add_phase("Blind", GOLD, visibility="blind")
    page = client_of().get(world.url("leaderboard/changes/?phase=test")).text
    assert ("earlier ranking stays hidden" in page, "75.00" in page) == (True, False)


def test_a_run_that_is_disqualified_after_publication_does_not_also_count(world):
    team = world.team("A")
    run, client = world.submit(team, GOLD), client_of(team.user)
    world.publish()
    assert all(text in client.get(run.get_absolute_url()).text for text in (">Counts<", "<dt>Rank"))
    disqualify(run, "Hand-made", world.organizer)
    page, history = client.get(run.get_absolute_url()).text, client.get(world.url("history/")).text
    assert all(">Disqualified<" in text and ">Counts<" not in text for text in (page, history))
    assert "<dt>Rank" not in page
    assert "after revision 1 was published" in page
    public = client_of().get(run.get_absolute_url()).text
    assert ("Rank in revision 1" in public, "isqualified" in public) == (True, False)


def test_a_superseded_revision_says_so_and_is_not_called_final(world):
    run = world.submit(world.team("A"), GOLD)
    world.publish()
    assert "Final results" in client_of().get(world.url("leaderboard/")).text
    world.fix_gold(run_missing(1))
    revise(world)
    for path in ("leaderboard/", "analysis/", f"runs/{run.pk}/"):
        page = client_of().get(world.url(f"{path}?revision=1")).text
        assert ("superseded by" in page, "Final results" in page) == (True, False)
        assert "superseded" not in client_of().get(world.url(path)).text.lower()
    assert (
        "Final results" not in client_of(world.organizer).get(world.url("manage/phases/test/results/")).text
    )
    assert (
        b'"superseded_by": 2' in client_of().get(world.url("leaderboard/export.json?revision=1")).getvalue()
    )


def promote(user, is_superuser):
    user.is_superuser = is_superuser
    user.save()


ENDINGS = {
    "deletes her account": lambda world, user: delete_account(user),
    "stops organizing": lambda world, user: (world.task.organizers.remove(user), promote(user, False)),
    "leaves the team": lambda world, user: move_member(user.memberships.get(), None, user),
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("beginning", ["joins", "is moved", "is added", "becomes an administrator"])
def test_a_team_that_had_an_organizer_stays_without_a_rank(world, beginning, ending):
    team, other, user = world.team("A"), world.team("B"), new_user("colleague")
    world.submit(team, GOLD)
    if beginning in ("joins", "is moved"):
        world.task.organizers.add(user)
    join(other if beginning == "is moved" else team, user)
    if beginning == "is moved":
        move_member(user.memberships.get(), team, user)
    elif beginning == "is added":
        user.organized_tasks.add(world.task)
    elif beginning == "becomes an administrator":
        promote(user, True)
    ENDINGS[ending](world, user)
    assert world.ranking() == [(None, "A")]


def test_an_organizer_can_rank_such_a_team_again_once_it_has_no_organizer(world):
    team, client = world.team("A"), client_of(world.organizer)
    world.submit(team, GOLD)
    world.task.organizers.add(team.user)
    client.post(world.url(f"manage/teams/{team.pk}/rank/"))
    assert world.ranking() == [(None, "A")]
    world.task.organizers.remove(team.user)
    client.post(world.url(f"manage/teams/{team.pk}/rank/"))
    assert world.ranking() == [(1, "A")]


def test_a_track_stays_even_if_a_revision_shows_only_a_papers_figures_in_it(world):
    track = world.task.tracks.create(slug="open", name="Open")
    world.phase.references.create(
        subtask=world.subtask, name="A paper", track=track, headline={"strict": {"f1": 77.7}}
    )
    world.publish()
    client_of(world.organizer).post(world.url(f"manage/tracks/{track.pk}/delete/"))
    assert world.ranking(track="open") == [(None, "A paper")]

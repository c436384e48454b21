import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import nerscore
from nerboard.competitions.datasets import add_dataset, offered_datasets
from nerboard.competitions.golds import add_gold, copy_gold
from nerboard.competitions.models import Gold, data
from nerboard.competitions.uploads import Incoming
from nerboard.results import publication, selection
from nerboard.runs.rescoring import apply_gold
from nerboard.runs.standing import choose
from tests.platform.subtasks.languages import FLAT, FLAT_RUN, Languages
from tests.platform.world import World, body, client_of, work_off
from tests.texts import GOLD, OTHER_GOLD, run_missing

SPANS_ONLY = b'entities = "flat"\n[metrics.exact]\nmatch = "span"\n[metrics.contains]\nmatch = "exact"\n'


@pytest.fixture
def contest(languages):
    languages.raven = languages.team("Raven")
    languages.post({"de": GOLD, "en": FLAT_RUN})
    languages.post({"de": run_missing(3), "en": FLAT, "news-de": OTHER_GOLD}, team=languages.raven)
    return languages


def rankings(world, **which):
    return {
        slug: [team for _, team in world.ranking(subtask=slug, **which)] for slug in ("de", "news-de", "en")
    }


def revise(world):
    previewed = publication.fingerprint(publication.draft_revision(world.phase))
    publication.revise(world.phase, "Corrected", previewed, world.organizer)


def test_a_new_run_has_only_its_own_subtask_worked_out_again(contest, monkeypatch):
    assert rankings(contest)["en"] == ["Raven", "Kestrel"]
    contest.post({"en": FLAT}, team=contest.team("Wren"))
    select, asked = selection._select, []
    monkeypatch.setattr(
        selection,
        "_select",
        lambda phase, boards, known: asked.extend(boards) or select(phase, boards, known),
    )
    assert rankings(contest)["en"] == ["Raven", "Wren", "Kestrel"]
    assert [each.gold_id for each in asked] == [contest.phase.evaluation_of(contest.english.pk).gold_id]


def test_each_subtask_has_its_own_ranking_metrics_and_references(contest):
    contest.phase.references.create(subtask=contest.news, name="Paper", headline={"strict": {"f1": 5}})
    assert rankings(contest) == {
        "de": ["Kestrel", "Raven"],
        "news-de": ["Raven", "Paper"],
        "en": ["Raven", "Kestrel"],
    }
    assert client_of().get(contest.api("/leaderboard?subtask=en&metric=strict")).status_code == 404
    assert "de, news-de, en" in client_of().get(contest.api("/leaderboard?subtask=fr")).json()["detail"]


def test_a_team_chooses_a_run_in_each_subtask():
    languages = Languages(counting="chosen")
    for _ in range(2):
        languages.post({"de": GOLD, "en": FLAT})
    first_two = list(languages.task.runs.order_by("pk")[:2])
    for run in first_two:
        choose(run, languages.kestrel.user)
    assert [languages.board(subtask=slug).rows[0].run_id for slug in ("de", "en")] == [
        r.pk for r in first_two
    ]


def test_a_gold_fix_moves_one_subtask_and_a_revision_covers_all(contest):
    contest.publish()
    first = rankings(contest)
    contest.fix_gold(FLAT_RUN, subtask=contest.english)
    assert [run.scores.count() for run in contest.task.runs.order_by("subtask")] == [1, 1, 1, 2, 2]
    preview = client_of(contest.organizer).get(contest.url("manage/phases/test/results/")).text
    assert ("<b>English</b> uses gold version 2" in preview, "<b>German</b>" in preview) == (True, False)
    revise(contest)
    assert rankings(contest, revision="1") == first
    assert rankings(contest) == first | {"en": ["Kestrel", "Raven"]}
    assert [part.gold.version for part in contest.phase.revisions.last().part_list] == [1, 1, 2]
    assert "▲ 1" in client_of().get(contest.url("leaderboard/changes/?subtask=en")).text


def test_another_scheme_reaches_the_board_as_a_gold_version_and_leaves_revisions_alone(contest):
    contest.publish()
    export = contest.url("leaderboard/export.csv?subtask=en&revision=1")
    published = body(client_of().get(export))
    contest.english.scheme, contest.english.ranking_metric = nerscore.read_scheme(SPANS_ONLY), "contains"
    contest.english.save()
    evaluation = contest.phase.evaluation_of(contest.english.pk)
    apply_gold(copy_gold(evaluation.gold, evaluation, None), None, also=[])
    assert contest.board(contest.organizer, subtask="en", revision="live").metric == "conll"
    work_off()
    live = contest.board(contest.organizer, subtask="en", revision="live")
    assert (live.metric, live.column("contains"), live.column("exact")) == ("contains", [100, 80], [100, 80])
    assert body(client_of().get(export)) == published


def test_a_subtask_that_is_added_after_publication_is_not_in_the_revision(contest):
    contest.publish()
    later = contest.add_subtask("fr", GOLD)
    run = contest.submit(contest.kestrel, GOLD, subtask=later, by_organizers=True)
    member = client_of(contest.kestrel.user)
    for path in ("leaderboard/?subtask=fr", "analysis/?subtask=fr", "history/", f"runs/{run.pk}/"):
        assert member.get(contest.url(path)).status_code == 200
    assert contest.ranking(subtask="fr") == []
    revise(contest)
    assert (contest.ranking(subtask="fr"), contest.ranking(subtask="fr", revision="1")) == (
        [(1, "Kestrel")],
        [],
    )


def test_a_blind_text_is_secret_under_another_subtasks_name_too():
    languages = Languages(visibility="blind")
    practice = languages.add_phase("Practice", gold=None)
    add_gold(practice.evaluation_of(languages.subtask.pk), Incoming("slip.tsv", OTHER_GOLD), None)
    languages.post(OTHER_GOLD, phase="practice", subtask="de")
    assert languages.ranking(languages.kestrel.user, phase="practice") == []
    add_dataset(languages.subtask, "dev", Incoming("slip.tsv", OTHER_GOLD), None)
    assert list(offered_datasets(languages.task)) == []


def test_exports_name_the_subtask(contest):
    organizer = client_of(contest.organizer)
    sheet = organizer.get(contest.api("/exports/results.csv?subtask=en"))
    assert "task-en-test-main-live.csv" in sheet["Content-Disposition"]
    assert [row["subtask"] for row in csv.DictReader(io.StringIO(body(sheet).decode()))] == ["en", "en"]
    archive = nerscore.read_members(body(organizer.get(contest.api("/exports/runs.zip"))))
    manifest = list(csv.DictReader(io.StringIO(archive["manifest.csv"].decode())))
    assert [row["path"].split("/")[1] for row in manifest] == [row["subtask"] for row in manifest]
    assert [row["subtask"] for row in manifest] == ["de", "en", "de", "news-de", "en"]
    contest.organizer.is_staff = contest.organizer.is_superuser = True
    contest.organizer.save()
    action = {"action": "export_csv", "_selected_action": contest.task.pk}
    files = nerscore.read_members(body(organizer.post("/admin/competitions/task/", action)))
    assert sorted(files) == [f"task-{slug}-test-main-live.csv" for slug in ("de", "en", "news-de")]


def test_each_subtask_keeps_its_analysis(contest):
    for slug in ("de", "en"):
        client_of(contest.organizer).get(contest.url(f"analysis/?subtask={slug}"))
    work_off()
    assert sorted(contest.phase.analyses.values_list("gold__subtask__slug", flat=True)) == ["de", "en"]
    assert "Test, English" in client_of(contest.organizer).get(contest.url("analysis/?subtask=en")).text


def test_a_run_that_a_stricter_scorer_would_refuse_keeps_its_reading(world, monkeypatch):
    run = world.submit(world.team("A"), run_missing(2))

    def refuse(*arguments, **options):
        raise nerscore.Refusal([nerscore.Problem("run", 1, "two columns could be the prediction")])

    monkeypatch.setattr(nerscore, "SCORER_VERSION", "next")
    monkeypatch.setattr(nerscore, "read_run", refuse)
    work_off()
    earlier, later = run.scores.order_by("pk")
    assert (later.metrics, world.board().rows[0].score_id) == (earlier.metrics, later.pk)
    assert "two columns could be the prediction" in later.warnings[-1]


def test_pages_take_as_many_queries_with_many_subtasks_and_no_gold_is_loaded_twice(monkeypatch):
    world = World(daily_quota=5)
    team = world.team("A")
    own = ["", "data/", "leaderboard/", "history/", "submit/"]
    managing = [
        "",
        "subtasks/",
        "phases/",
        "phases/test/",
        "phases/test/results/",
        "data/",
        "runs/",
        "exports/",
    ]
    requests = [
        *(
            (client_of(team.user), path)
            for path in [*map(world.url, own), *map(world.api, ["", "/runs", "/data"])]
        ),
        *((client_of(world.organizer), world.url(f"manage/{path}")) for path in managing),
    ]

    def grow_to(count):
        for number in range(world.task.subtasks.count(), count):
            subtask = world.add_subtask(f"s{number}", FLAT, "conll")
            add_dataset(subtask, "train", Incoming("train.txt", b"Ansa B-PER\nsings O\n"), None)
            world.submit(team, FLAT_RUN, subtask=subtask, by_organizers=True)

    def queries():
        counts = {}
        for client, path in requests:
            client.get(path)
            with CaptureQueriesContext(connection) as made:
                assert client.get(path).status_code == 200
            counts[path] = len(made)
        return counts

    grow_to(3)
    live = queries()
    grow_to(10)
    assert queries() == live
    world.publish()
    published = queries()
    monkeypatch.setattr(data, "load_corpus", None)
    assert all(gold.text_file() and gold.corpus() for gold in Gold.objects.all())
    monkeypatch.undo()
    grow_to(12)
    revise(world)
    assert queries() == published

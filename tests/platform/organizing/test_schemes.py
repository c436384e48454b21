import io

import pytest
from django.core.management import CommandError, call_command

import nerscore
from nerboard.competitions.datasets import add_dataset, offered_datasets
from nerboard.competitions.golds import add_gold, release_gold
from nerboard.competitions.models import Gold, Subtask, Task
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.jobs.attempts import run_job
from nerboard.jobs.models import Job
from nerboard.organizing import scheme_changes
from tests.platform.documents import NOTES, TRAINING, as_brat, as_json
from tests.platform.organizing.test_new_task import create
from tests.platform.world import World, body, client_of, finish, upload, work_off
from tests.texts import GOLD, OTHER_GOLD, run_missing

OWN = {"scheme_name": "own", "entities": "nested", "metrics": ["exact", "partial", "macro"]}
FLAT = b"Tovi B-PER\nMarn I-PER\nin O\nElsby B-LOC\n\nAnsa B-PER\nwaits O\n"
SLOPPY = FLAT.replace(b"I-PER", b"O")
SHORT = FLAT.replace(b"Elsby B-LOC", b"Elsby O")
BY_TYPE = {"scheme_name": "own", "entities": "flat", "metrics": ["lenient", "type"], "rank_by": "type"}


def preview(world, **fields):
    client, url = client_of(world.organizer), world.url("manage/scoring/")
    return client.post(url, {"seen": client.get(url).context["form"]["seen"].value(), **fields})


def ask_to_apply(world, previewed):
    fields = {name: previewed.context[name] for name in ("definition", "seen")}
    fields["ranking_metric"] = previewed.context["scored"].ranking_metric
    return client_of(world.organizer).post(world.url("manage/scoring/apply/"), fields)


def apply(world, previewed):
    """The page that it ends on. The runs have yet to be rescored."""
    answer = ask_to_apply(world, previewed)
    for job in Job.objects.filter(kind="gold"):
        run_job(job.pk)
    return answer.client.get(answer.url, follow=True)


def scheme_file(content):
    return {"scheme_name": "file", "scheme_file": upload(content.encode(), "scheme.toml")}


def test_a_task_with_ticked_metrics_shows_its_gold_before_it_opens():
    page = create(**OWN, rank_by="macro", gold=upload(as_brat(NOTES), "gold.zip"), publish="").text
    subtask = Subtask.objects.get()
    assert [(each.match, each.average) for each in subtask.scheme.metrics] == [
        ("exact", "micro"),
        ("partial", "micro"),
        ("exact", "classes"),
    ]
    assert (subtask.ranking_metric, subtask.task.published) == ("macro", False)
    assert all(words in page for words in ("brat standoff", "Tolvane", 'dir="rtl"', "Open the task"))


def test_the_tag_column_is_named():
    gold = upload(b"Tovi B-PER B-NAME\nrows O O\n")
    create(**OWN | {"entities": "flat"}, column="3", gold=gold)
    assert list(Gold.objects.get().statistics["classes"]) == ["NAME"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (OWN | {"metrics": []}, "Tick at least one"),
        (OWN | {"rank_by": "span"}, "Tick this metric"),
        (OWN | {"metrics": ["exact", "accuracy"]}, "no one tag for each token"),
        (OWN | {"entities": "flat", "metrics": ["accuracy", "exact"], "rank_by": "accuracy"}, "cannot rank"),
        (OWN | {"classes": "PER"}, "LOC"),
        (OWN | {"column": "0"}, "count from 1"),
        ({"scheme_name": "file"}, "required"),
    ],
)
def test_a_mistake_in_the_scheme_is_named_and_leaves_no_task(fields, message):
    assert message in create(**fields, gold=upload(as_json(NOTES))).text
    assert not Task.objects.exists()


def test_all_mistakes_of_a_file_are_listed_by_key():
    form = create(**scheme_file('entities = "flatt"\n[metrics.f]\nmatch = "typ"')).context["form"]
    assert [each.split(": ")[1] for each in form.errors["scheme_file"]] == ["entities", "metrics.f.match"]


def test_a_new_subtask_has_the_same_choices(world):
    client, url = client_of(world.organizer), world.url("manage/subtasks/new/")
    client.post(url, {"name": "Notes", **OWN, "rank_by": "partial"})
    client.post(url, {"name": "More", "scheme_name": f"subtask-{Subtask.objects.last().pk}"})
    assert [(each.scheme.structure, each.ranking_metric) for each in Subtask.objects.all()] == [
        ("two-level", "strict"),
        *[("nested", "partial")] * 2,
    ]


def test_the_command_takes_a_scheme_file_and_a_folder(tmp_path):
    nerscore.save(nerscore.read_gold(as_json(NOTES)), tmp_path / "gold", "brat")
    (tmp_path / "s.toml").write_text('entities = "nested"\n[metrics.spans]\nmatch = "span"')
    arguments = ["createtask", "notes", "--gold", tmp_path / "gold", "--scheme"]
    with pytest.raises(CommandError, match="no scheme 'nestd'"):
        call_command(*arguments, "nestd")
    call_command(*arguments, tmp_path / "s.toml", stdout=io.StringIO())
    gold = Gold.objects.get()
    assert (gold.file_name, gold.statistics["documents"], gold.subtask.ranking_metric) == (
        "gold.zip",
        3,
        "spans",
    )


@pytest.mark.parametrize(
    "definition",
    [
        '[metrics.macro]\nmatch = "exact"\naverage = "classes"',
        '[metrics.a]\nmatch = "partial"\n[metrics.b]\nmatch = "type"\n'
        'without = ["DATE"]\nrename = {CITY = "LOC"}',
    ],
)
def test_teams_get_the_sites_figures_at_home(definition):
    world = World(
        gold=as_brat(NOTES), scheme=nerscore.read_scheme(f'entities = "nested"\n{definition}'.encode())
    )
    Subtask.objects.update(ranking_metric=(ranking := world.subtask.scheme.metrics[-1].name))
    add_dataset(world.subtask, "train", Incoming("train.zip", as_brat(TRAINING)), None)
    sent = as_json(NOTES | {"second": "[Davo|per] sailed [home|PLACE] to Port [Elsby|ORG]."})
    team = world.team("A")
    on_site, client = world.submit(team, sent).scores.get().metrics, client_of(team.user)
    (listed,) = client.get(world.api("/data")).json()["schemes"]
    content = body(client.get(listed["url"]))
    assert content == body(client.get(world.url("data/scheme/")))
    assert world.url("data/scheme/") in client.get(world.url("data/")).text
    scheme = nerscore.read_scheme(content)
    at_home = nerscore.score(as_brat(NOTES), sent, scheme=scheme)
    assert (scheme.classes[:3], at_home.ranking_metric) == (("LOC", "ORG", "PER"), ranking)
    for name, figures in at_home.to_json()["metrics"].items():
        assert 0 < figures["f1"] == on_site[name]["f1"] < 100
    assert client_of().get(listed["url"]).status_code == 401


@pytest.mark.parametrize("name", nerscore.SCHEMES)
def test_the_form_as_it_opens_changes_nothing(name):
    world = World(gold=None, scheme=name)
    form = client_of(world.organizer).get(world.url("manage/scoring/")).context["form"]
    fields = {each.name: each.value() for each in form if each.value() is not None}
    for way in (fields["scheme_name"], "own"):
        listed = fields["classes"] if way != "own" else world.subtask.scheme.classes
        shown = preview(world, **fields | {"scheme_name": way, "classes": "\n".join(listed)})
        assert shown.context["scored"].scheme == world.subtask.scheme
        assert nerscore.read_scheme(shown.context["definition"].encode()) == world.subtask.scheme


def test_other_metrics_rescore_and_the_board_switches_at_the_end():
    world = World(gold=FLAT, scheme="conll", detail=True)
    Subtask.objects.update(ranking_metric="word")
    add_dataset(world.subtask, "train", Incoming("train", b"Lumo B-PER\nsings O\n"), None)
    runs = [world.submit(world.team(name), run) for name, run in (("Sloppy", SLOPPY), ("Short", SHORT))]

    def board():
        shown = world.board()
        return shown.ranking_metric, [(row.team, sorted(row.metrics)) for row in shown.rows]

    before, shown = board(), preview(world, **BY_TYPE)
    assert Gold.objects.count() == 1
    apply(world, shown)
    assert board() == before
    work_off()
    assert board() == ("type", [("Sloppy", ["lenient", "type"]), ("Short", ["lenient", "type"])])
    assert world.task.datasets.get().corpus().scheme == Subtask.objects.get().scheme
    assert "The scoring is saved" in apply(world, shown).text  # a second click
    assert Gold.objects.count() == 2
    client, run = client_of(world.organizer), runs[0].pk
    world.phase.references.create(subtask=world.subtask, name="A paper", headline={"word": {"f1": 70.0}})
    pages = [
        "leaderboard/",
        "leaderboard/export.csv",
        "analysis/",
        "manage/phases/test/references/",
        "leaderboard/changes/",
        f"runs/{run}/",
        f"analysis/runs/{run}/",
    ]
    for path in [*pages, "manage/phases/test/gold/2/", "manage/scoring/"]:
        assert client.get(world.url(path)).status_code == 200, path


def test_published_results_and_a_release_outlast_another_scheme():
    world = World(gold=FLAT, scheme="conll")
    add_dataset(world.subtask, "dev", Incoming("dev", FLAT), None)
    run = world.submit(world.team("A"), SLOPPY)
    world.publish()
    release_gold(world.evaluation, world.organizer)
    published = client_of().get(world.api("/leaderboard")).json()
    apply(world, preview(world, **BY_TYPE))
    work_off()
    assert world.board(world.organizer, revision="live").ranking_metric == "type"
    assert client_of().get(world.api("/leaderboard")).json() == published
    assert "CoNLL F1" in client_of().get(run.get_absolute_url()).text
    assert world.evaluation.gold.released_at
    assert offered_datasets(world.task).count() == 1


def test_another_ranking_metric_alone_rescores_nothing(world):
    world.submit(world.team("A"), run_missing(1))
    apply(world, preview(world, scheme_name="germeval", ranking_metric="outer"))
    assert (Gold.objects.count(), world.board().ranking_metric) == (1, "outer")


def test_a_scheme_that_refuses_a_stored_gold_is_not_applied(world):
    world.add_phase("Later", OTHER_GOLD.replace(b"B-PER", b"B-PERpart"))
    classes = "PER LOC ORG OTH LOCderiv".replace(" ", "\n")
    assert "PERpart" in preview(world, scheme_name="germeval", classes=classes).text
    scheme, seen = world.subtask.scheme.with_classes(classes.split()), scheme_changes.state_of(world.subtask)
    with pytest.raises(nerscore.Refusal):
        scheme_changes.change_scheme(world.subtask, scheme, "strict", None, seen)
    assert (Gold.objects.count(), Subtask.objects.get().scheme) == (2, nerscore.SCHEMES["germeval"])


@pytest.mark.parametrize("meanwhile", ["scheme", "gold"])
def test_a_stale_preview_changes_nothing(meanwhile):
    world = World(gold=FLAT, scheme="conll")
    stale = preview(world, **BY_TYPE)
    if meanwhile == "gold":
        world.fix_gold(SHORT)
    else:
        apply(world, preview(world, **BY_TYPE | {"metrics": ["type"]}))
    scheme = Subtask.objects.get().scheme
    assert "nothing was applied" in apply(world, stale).text
    assert (Gold.objects.count(), Subtask.objects.get().scheme) == (2, scheme)


def test_the_request_reads_no_file_and_phases_on_one_text_stay_linked(monkeypatch):
    world = World(gold=FLAT, scheme="conll", visibility="blind")
    twin, shown = world.add_phase("Twin", FLAT), preview(world, **BY_TYPE)
    with monkeypatch.context() as patch:
        patch.delattr(nerscore, "read_gold")
        answer = ask_to_apply(world, shown)
    assert "is under way" in answer.client.get(world.url("manage/scoring/")).text
    assert "The scoring is saved" in finish(answer).text
    assert twin.evaluations.get().gold.same_text.filter(pk=world.evaluation.gold_id, version=2).exists()


def test_a_gold_fix_that_overtakes_the_change_wins_and_leaves_no_preview(monkeypatch):
    world = World(gold=FLAT, scheme="conll")
    shown, adding = preview(world, **BY_TYPE), scheme_changes.adding_previews
    monkeypatch.setattr(
        scheme_changes, "adding_previews", lambda *each: [world.fix_gold(SHORT, False), adding(*each)][1]
    )
    assert "nothing was applied" in apply(world, shown).text
    assert [gold.scheme.name for gold in Gold.objects.all()] == ["conll", "conll"]


def test_a_file_that_was_read_under_the_earlier_scheme_is_not_stored(world):
    evaluation = world.evaluation
    apply(world, preview(world, scheme_name="own", entities="two-level", metrics=["strict"]))
    with pytest.raises(NotAllowed, match="scoring has changed"):
        add_gold(evaluation, Incoming("gold", GOLD), None)
    with pytest.raises(NotAllowed, match="scoring has changed"):
        add_dataset(world.subtask, "train", Incoming("train", OTHER_GOLD), None)


def test_accuracy_is_not_offered_to_rank_raw_text():
    world = World(gold=as_json(NOTES), scheme="conll")
    for path in ("manage/settings/", f"manage/subtasks/{world.subtask.pk}/"):
        field = client_of(world.organizer).get(world.url(path)).context["form"].fields["ranking_metric"]
        assert list(dict(field.choices)) == ["conll", "lenient", "word", "macro"]

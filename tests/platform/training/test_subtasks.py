"""One click for all subtasks, borrowed training data, and what teams can download."""

import shlex

import pytest

import nerbaselines
import nerscore
from nerbaselines.cli import main
from nerbaselines.recipes import Recipe
from nerboard import storage
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.downloads import scheme_key
from nerboard.competitions.models import Subtask
from nerboard.competitions.uploads import Incoming
from nerboard.organizing.forms.baselines import BaselineForm
from nerboard.training import work
from tests.baselines.corpora import as_raw, made_up
from tests.platform.world import World, body, client_of, work_off

SCHEME = nerscore.read_scheme(b'entities = "nested"\nmetrics.ner.match = "exact"')


def flat(seed, rename=lambda name: name):
    corpus = made_up("conll", 30, seed)
    spans = [(start, end, rename(name), 0) for start, end, name, _ in corpus.spans if rename(name)]
    return nerscore.write(corpus.with_spans(spans))


def add_training_data(subtask, content, name="train.txt", kind="train"):
    dataset = add_dataset(subtask, kind, Incoming(name, content), None)
    dataset.leaks.update(waived=True)  # the made-up sentences share their frames
    return dataset


def train(world, query="", **fields):
    url = world.url(f"manage/baselines/train/{query}")
    return client_of(world.organizer).post(url, {"recipe": "fast", **fields}, follow=True).text


def repeat_at_home(world, baseline, folder, monkeypatch):
    """The run that a team gets from the downloads and the commands of the Data page."""
    client = client_of(world.team(f"Team {baseline.pk}").user)
    for file in client.get(world.api("/data")).json()["files"]:
        names = {"text": "TEXT", "model": "downloaded"} if file["subtask"] == baseline.subtask.slug else {}
        (folder / names.get(file["kind"], file["file_name"])).write_bytes(body(client.get(file["url"])))
    scheme = client.get(world.url(f"data/{scheme_key(baseline.trained_on)}/"))
    (folder / f"{baseline.trained_on.stem('scheme')}.toml").write_bytes(body(scheme))
    monkeypatch.chdir(folder)
    for command in (baseline.command, baseline.tag_command):
        assert main(shlex.split(command)[1:]) == 0
    return folder / "RUN"


@pytest.fixture
def world():
    """Only Main has training data. Places has one of its classes, in small letters, and Genes has none."""
    world = World(gold=flat(1), scheme="conll")
    world.places = world.add_subtask("places", flat(2, {"LOC": "loc"}.get), "conll")
    world.add_subtask("genes", flat(3, {"LOC": "gene"}.get), "conll")
    add_training_data(world.subtask, flat(0))
    return world


def test_one_click_trains_every_subtask_and_borrowed_data_is_trained_on_once(world, monkeypatch, tmp_path):
    trained = []
    write_files = work._write_files
    monkeypatch.setattr(work, "_write_files", lambda *given: trained.append(write_files(*given)))
    assert "2 trainings are queued" in train(world, all="", **{"data-places": "main"})
    assert "already being trained" in train(world, all="", **{"data-places": "main"})
    work_off()
    assert len(trained) == 1
    for subtask in ("main", "places"):
        (row,) = world.board(subtask=subtask).rows
        assert (row.team, row.figure("conll")) == ("CRF baseline (fast)", 100)
    run = world.places.runs.get()
    assert run.name == "trained on Main"
    at_home = repeat_at_home(world, world.places.baselines.get(), tmp_path, monkeypatch)
    assert at_home.read_bytes() == storage.load(run.file)
    assert (tmp_path / "places-fast.model").read_bytes() == (tmp_path / "downloaded").read_bytes()


def test_the_most_alike_data_is_suggested_and_unfit_data_is_not_offered(world):
    add_training_data(world.places, flat(6, {"LOC": "loc", "PER": "per"}.get), kind="dev")
    only_places = flat(5, {"LOC": "LOC"}.get)
    for slug, language, content in [("fr", "fr", flat(4)), ("de", "de", only_places), ("two", "de", None)]:
        subtask = world.add_subtask(slug, None, "conll" if content else "germeval")
        Subtask.objects.filter(pk=subtask.pk).update(language=language)
        add_training_data(subtask, content or nerscore.write(made_up("germeval")))
    Subtask.objects.filter(slug="places").update(language="de")
    form = BaselineForm(type(world.task).objects.get())
    assert "data-genes" not in form.fields
    assert form.fields["data-places"].initial == "de"
    assert {slug for slug, _ in form.fields["data-places"].choices} == {"main", "fr", "de", ""}
    assert "on offer" in train(world, all="", **{"data-places": "two"})
    train(world, "?subtask=places", **{"data-places": "fr"})
    assert [(each.trained_on.slug, each.language) for each in world.task.baselines.all()] == [("fr", "none")]
    assert BaselineForm(form.task).fields["data-places"].initial == "fr"


def test_the_metric_that_the_organizers_rank_by_is_tuned(world, tmp_path, monkeypatch):
    Subtask.objects.update(ranking_metric="lenient")
    train(world)
    work_off()
    repeat_at_home(world, world.task.baselines.get(), tmp_path, monkeypatch)
    for name in ("downloaded", "main-fast.model"):
        assert nerbaselines.load(name).scheme.ranking_metric == "lenient"


def test_all_trainings_can_be_cancelled_at_once(world):
    train(world, all="", **{"data-places": "main"})
    organizer, url = client_of(world.organizer), world.url("manage/baselines/cancel/")
    assert "Cancel all" in organizer.get(world.url("manage/data/")).text
    organizer.post(url)
    work_off()
    assert [each.state for each in world.task.baselines.all()] == ["cancelled"] * 2
    assert "already ended" in organizer.post(url, follow=True).text


def test_a_model_is_for_teams_only_and_only_while_its_data_is_offered(world):
    train(world)
    work_off()
    url, team = world.url(f"data/model-{world.task.baselines.get().pk}/"), client_of(world.team("A").user)
    assert team.get(url).status_code == 200
    assert client_of().get(url).status_code != 200
    world.add_phase("Later", gold=flat(0), opens_at=world.phase.opens_at)  # the training data becomes a gold
    work_off()
    assert team.get(url).status_code == 404
    assert url not in team.get(world.url("data/")).text


@pytest.mark.parametrize(
    "name", ["/srv/models/bert", "../bert", "./bert", "a/../b", "~/bert", "bert", "a/b\nc"]
)
def test_an_encoder_is_never_a_path(world, monkeypatch, name):
    monkeypatch.setattr(Recipe, "available", True)
    assert "no path or address" in train(world, recipe="finetune", encoder=name)
    assert not world.task.baselines.exists()


def test_raw_text_under_a_scheme_file_trains_here_and_at_home(tmp_path, monkeypatch):
    corpus = as_raw(made_up("cnec2"), SCHEME)
    with_gap = nerscore.Spans.from_fragments(
        [*(([(start, end)], name) for start, end, name, _ in corpus.spans), ([(0, 1), (3, 4)], "P")]
    )
    world = World(gold=nerscore.write(as_raw(made_up("cnec2", 30, 1), SCHEME), "brat"), scheme=SCHEME)
    add_training_data(world.subtask, nerscore.write(corpus.with_spans(with_gap), "brat"), "train.zip")
    train(world)
    work_off()
    assert world.board().rows[0].figure("ner") == 100
    assert "they have gaps" in client_of(world.organizer).get(world.url("manage/data/")).text
    at_home = repeat_at_home(world, world.task.baselines.get(), tmp_path, monkeypatch)
    assert nerscore.read_members(at_home) == nerscore.read_members(storage.load(world.task.runs.get().file))

import tomllib

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

import nerscore
from nerboard.bundles import contents
from nerboard.bundles.exporting import export_bundle
from nerboard.competitions.creation import delete_task
from nerboard.competitions.datasets import add_dataset, offer_anyway, offered_datasets
from nerboard.competitions.golds import add_gold, release_gold
from nerboard.competitions.models import Overall, Phase, Subtask, Task, Track
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.results.models import Reference
from tests.platform.bundles.samples import FILES, as_folder, everything, import_files, least
from tests.platform.world import body, client_of
from tests.texts import GOLD, OTHER_GOLD, run_missing

# Each field of these models is in a bundle, or is left out on purpose. A new one has to choose.
CARRIED = {
    Task: (*contents.TASK_FIELDS, *contents.TEXTS, *contents.LISTS),
    Track: contents.TRACK_FIELDS,
    Phase: ("slug", "name", "time_zone", "opens_at", "deadline", *contents.PHASE_RULES),
    Subtask: (*contents.SUBTASK_FIELDS, "scheme_definition", "ranking_metric"),
    Overall: ("slug", "name", "points"),
    Reference: ("name", "url", "headline"),
}
LEFT_OUT = {"id", "published", "hidden", "created_at", "stamp", "publish_at", "published_at"}


def settings_on_the_site():
    return {model: list(model.objects.values_list(*names)) for model, names in CARRIED.items()}


def test_a_bundle_has_every_setting():
    for model, names in CARRIED.items():
        fields = {field.name for field in model._meta.fields if not field.is_relation}
        assert fields - LEFT_OUT == set(names)


def test_exporting_and_importing_again_changes_nothing(tmp_path):
    task = import_files(everything())
    settings, exported = settings_on_the_site(), export_bundle(task, None)
    for source in (exported, as_folder(nerscore.read_members(exported), tmp_path / "unpacked")):
        delete_task(task)
        task = import_files(source)
        assert settings_on_the_site() == settings
        assert export_bundle(task, None) == exported


def test_an_export_is_laid_out_for_git():
    files = nerscore.read_members(export_bundle(import_files(everything()), None))
    assert list(files) == [
        "data/de/2-guide.pdf",
        "data/de/guide.pdf",
        "data/de/hidden- name",
        "data/de/towns.txt",
        "data/de/train.tsv.gz",
        "data/nl/dev.txt",
        "description.md",
        "gold/de/dev/gold.tsv",
        "gold/de/test/gold.tsv",
        "gold/es/test/brat/one.ann",
        "gold/es/test/brat/one.txt",
        "gold/nl/test/gold.txt",
        "rules.md",
        "schemes/es.toml",
        "schemes/nl.toml",
        "task.toml",
        "terms.md",
    ]
    assert files["description.md"] == "# Über\n\nTwo lines.\n".encode()
    assert b"opens_at = 2021-03-01 12:00:00\ndeadline = 2150-03-07 23:59:59\n" in files["task.toml"]
    entry = tomllib.loads(files["task.toml"].decode())["subtask"][1]["gold"]["test"]
    assert entry == {"file": "gold/nl/test/gold.txt", "encoding": "latin-1", "text_columns": [2]}
    assert files[entry["file"]] == FILES["nl/gold.txt"]


def test_a_preset_with_its_own_classes_stays_that(world):
    subtask = world.add_subtask("own", gold=None, scheme=nerscore.SCHEMES["conll"].with_classes(["A", "B"]))
    copy = import_files(export_bundle(world.task, None), slug="copy")
    assert copy.subtasks.get(slug="own").scheme_definition == subtask.scheme_definition


def test_a_copy_has_the_corrected_gold_and_nothing_of_what_happened_since(world):
    offer_anyway(add_dataset(world.subtask, "train", Incoming("train.tsv", GOLD), None), world.organizer)
    world.submit(world.team("Secret team"), GOLD)
    world.task.announcements.create(title="Secret news", text="The deadline moves.")
    world.fix_gold(run_missing(1))
    add_gold(world.evaluation, Incoming("preview.tsv", OTHER_GOLD), world.organizer)
    world.publish()
    release_gold(world.evaluation, world.organizer)
    world.set(publish_at=timezone.now())
    exported = export_bundle(world.task, None)
    everything_in_it = b"".join(nerscore.read_members(exported).values())
    assert b"Secret" not in everything_in_it
    assert world.organizer.username.encode() not in everything_in_it
    copy = import_files(exported, slug="next-year")
    phase = copy.phases.get()
    gold = phase.golds.get()
    assert (gold.content(), gold.version, gold.note, gold.released_at) == (run_missing(1), 1, "", None)
    assert (phase.published_at, phase.publish_at) == (None, None)
    assert offered_datasets(world.task).exists()
    assert not offered_datasets(copy).exists()
    assert not copy.teams.exists()


def test_only_organizers_export_and_the_log_has_it(world):
    url = world.url("manage/exports/bundle.zip")
    assert client_of().get(url).status_code == 302
    assert client_of(world.team("A").user).get(url).status_code == 403
    assert url in client_of(world.organizer).get(world.url("manage/exports/")).text
    answer = client_of(world.organizer).get(url)
    assert "task-bundle-WITH-GOLD.zip" in answer["Content-Disposition"]
    assert GOLD in nerscore.read_members(body(answer)).values()
    assert world.task.audit_log.get(text__startswith="Exported the task").actor == world.organizer


def test_a_task_too_large_to_import_is_not_exported(world, monkeypatch):
    monkeypatch.setattr(nerscore, "MOST_BYTES", len(GOLD) - 1)
    with pytest.raises(NotAllowed, match="that a bundle may hold"):
        export_bundle(world.task, None)


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.setattr("nerboard.serving.preparation.migrate", lambda: None)
    file = tmp_path / "least.zip"
    call_command("importtask", as_folder(least(), tmp_path / "bundle"))
    call_command("exporttask", "least", file)
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="slug: the site already has"):
        call_command("importtask", file)
    call_command("importtask", file, slug="copy", draft=True)
    assert dict(Task.objects.values_list("slug", "published")) == {"least": True, "copy": False}

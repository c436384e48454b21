import zipfile
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from django.db import connection

import nerscore
from nerboard import storage
from nerboard.bundles import files, importing
from nerboard.bundles.contents import BadBundle
from nerboard.bundles.reading import read_bundle
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Task
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.models import Job
from tests.platform.bundles.samples import FLAT, LEAST, as_folder, everything, import_files, least
from tests.platform.world import World, client_of, new_user, upload
from tests.texts import BAD_RUN, GOLD

IMPORT = "/tasks/new/import/"
HIPE = b"TOKEN\tNE-COARSE-LIT\tMISC\nUlm\tB-loc\tPartial\nliegt\tO\tEndOfSentence\n"


def mistakes_of(source):
    with pytest.raises(BadBundle) as caught:
        import_files(source)
    assert not Task.objects.exists()
    return caught.value.mistakes


def stored_files(tmp_path):
    return [path for path in (tmp_path / "files").rglob("*") if path.is_file()]


def test_the_least_bundle_is_a_public_task_that_is_open_without_limits_and_trains_nothing():
    task = import_files(least(LEAST + 'train = "train.tsv"', **{"train.tsv": b"1\tUlm\tB-LOC\tO\n"}))
    phase = task.phases.get()
    assert (task.slug, task.published, task.tracks.get().slug) == ("least", True, "main")
    assert (phase.name, phase.state, phase.deadline) == ("Test", "open", None)
    assert (phase.daily_quota, phase.total_quota, phase.hourly_attempts) == (None, None, None)
    assert phase.evaluation_list[0].gold.content() == GOLD
    assert not task.baselines.exists()
    assert not Job.objects.exists()


def test_every_key_reaches_the_task(tmp_path):
    task = import_files(as_folder(everything(), tmp_path / "bundle"))
    assert (task.title, task.summary, task.registration) == ('Všechno  "2030"', "Every key.", "approval")
    assert (task.description, task.rules, task.terms) == ("# Über\n\nTwo lines.", "Be fair.", "Cite us.")
    assert (task.methods, task.features) == (["CRF", "luck"], [])
    assert list(task.tracks.values_list("slug", "name", "description")) == [
        ("closed", "Closed", "Our data only."),
        ("open", "Anything goes", ""),
    ]
    dev, test = task.phases.all()
    assert (dev.opens_at, dev.detail, dev.daily_quota) == (datetime(2019, 12, 31, 23, tzinfo=UTC), True, 0)
    assert dev.deadline == datetime(2020, 10, 25, 1, 30, 59, tzinfo=UTC)
    assert test.opens_at == datetime(2021, 3, 2, tzinfo=UTC)
    assert test.deadline == datetime(2150, 3, 8, 11, 59, 59, tzinfo=UTC)
    assert (test.is_blind, test.anonymous, test.counting) == (True, True, "chosen")
    assert (test.total_quota, test.hourly_attempts) == (3, 7)
    assert list(task.subtasks.values_list("name", "language", "ranking_metric")) == [
        ("German", "", "outer"),
        ("nl", "nl", "macro"),
        ("es", "", "macro"),
    ]
    assert list(task.datasets.values_list("subtask__slug", "kind", "file_name")) == [
        ("de", "train", "train.tsv.gz"),
        ("de", "gazetteer", "towns.txt"),
        ("de", "other", "guide.pdf"),
        ("de", "other", "guide.pdf"),
        ("de", "other", ".hidden: name"),
        ("nl", "dev", "dev.txt"),
    ]
    assert task.datasets.get(kind="gazetteer").content() == "Köln\nUlm\n".encode()
    german, dutch, spanish = (each.gold for each in test.evaluation_list)
    assert list(german.same_text.all()) == [dev.evaluation_list[0].gold]
    assert dutch.text_file().split()[:2] == ["Zoë".encode(), b"N"]
    assert (spanish.file_name, spanish.statistics["entities"]) == ("brat.zip", 2)
    reference = test.references.get()
    assert (reference.subtask.slug, reference.track.slug) == ("de", "open")
    assert reference.headline == {"outer": {"f1": 76.0}, "strict": {"f1": 0.0}}
    assert [(each.name, each.points, each.subtasks.count()) for each in task.overalls.all()] == [
        ("Mean", [], 3),
        ("The cup", [3, 1.5, 1], 2),
    ]
    warnings = "\n".join(importing.warnings_after_import(task))
    for words in (
        "cannot check other file guide.pdf",
        "column 2, which begins 'N', 'V'",
        "closed on 25 Oct 2020",
    ):
        assert words in warnings


def test_a_zip_may_have_a_folder_around_it_and_the_settings_file_stands_for_its_folder(tmp_path):
    import_files({f"task-main/{path}": content for path, content in least().items()})
    import_files(as_folder(least(), tmp_path / "bundle") / "task.toml", slug="again")
    assert set(Task.objects.values_list("slug", flat=True)) == {"least", "again"}


def test_all_mistakes_are_listed_by_key_and_nothing_is_stored(tmp_path):
    settings = """
        slug = "new"
        titel = "x"
        summary = "two\\nlines"
        terms = "terms.md"
        rules = "latin.md"
        methods = ["a", 1]
        track = "open"
        [[phase]]
        slug = "test"
        visibility = "blnid"
        total_quota = -1
        detail = "yes"
        opens_at = 2030-01-02
        deadline = 2030-01-01T00:00:00Z
        [[phase]]
        name = "TEST"
        time_zone = "Prague"
        deadline = "tomorrow"
        [[subtask]]
        slug = "de"
        scheme = "germeval"
        language = "German"
        ranking_metric = "strikt"
        train = "bad.tsv"
        dev = 3
        gazetteers = ["latin.md"]
        other = [{ file = "gold.tsv", name = "a/b", encodng = "x" }]
        gold.tset = "gold.tsv"
        gold.test = { file = "gold.tsv", text_columns = [1] }
        reference = [{ phase = "dev", url = "ftp://example.org", figures = { strict = 101, lose = 1 } }]
        [[subtask]]
        slug = "DE"
        name = "Other"
        scheme = "bad.toml"
        gold.test = "lost.tsv"
        [[subtask]]
        slug = "fr"
        [[overall]]
        slug = "all"
        subtasks = ["de", "it"]
        points = [1, 2]
    """
    more = {"bad.tsv": BAD_RUN, "latin.md": b"K\xf6ln", "bad.toml": FLAT.replace(b"exact", b"exakt")}
    mistakes = mistakes_of(least(settings, **more))
    keys = """
        titel slug summary rules terms methods track
        phase[test].visibility phase[test].detail phase[test].total_quota phase[test].opens_at
        phase[test].deadline phase[2].slug phase[2].name phase[2].time_zone phase[2].deadline
        subtask[de].language subtask[de].ranking_metric subtask[de].train subtask[de].dev
        subtask[de].gazetteers[1] subtask[de].other[1].encodng subtask[de].other[1].name
        subtask[de].gold.tset subtask[de].gold.test.text_columns
        subtask[de].reference[1].name subtask[de].reference[1].url subtask[de].reference[1].phase
        subtask[de].reference[1].figures.lose subtask[de].reference[1].figures.strict
        subtask[DE].slug subtask[DE].scheme subtask[DE].gold.test subtask[fr].scheme
        overall[all].subtasks overall[all].points
    """
    assert {mistake.partition(": ")[0] for mistake in mistakes} == set(keys.split())
    assert any(each.startswith("subtask[de].train: bad.tsv, line 5: ") for each in mistakes)
    assert any(each.startswith("subtask[DE].scheme: bad.toml: metrics.macro.match: ") for each in mistakes)
    assert not stored_files(tmp_path)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (b"slug = 'x'", "neither a folder nor a zip"),
        ({"gold.tsv": GOLD}, "has one task.toml, and this has none"),
        ({"a/task.toml": b"", "b/task.toml": b""}, "has several"),
        (least("slug = "), "task.toml cannot be read"),
        (least(LEAST + r'dev = "de\dev.tsv"'), "write / in a path"),
        (least(LEAST + r'dev = "de\test.tsv"'), "so write / in a path"),
        ({"task.toml": LEAST.encode("utf-16")}, "not text in UTF-8"),
        (least('slug = "x"'), "at least one [[subtask]]"),
        (least(LEAST + "[[track]]\n" * 101), "more than 100, which is the limit"),
        (least(LEAST + "#" * 1_000_000), "more than 1,000,000 bytes"),
        (least(LEAST + "other = [" + '"gold.tsv",' * 1001 + "]"), "more than 1,000 data files"),
        (least(LEAST + "other = [" + '"big",' * 101 + "]", big=b"x" * 2_000_000), "bytes of data"),
        (least(LEAST + 'dev = { file = "gold.tsv", encoding = "klingon" }'), "subtask[de].dev: "),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_bundle_or_past_a_limit_is_refused(source, words):
    assert words in "\n".join(mistakes_of(source))


def test_a_bundle_offers_no_column_that_the_browser_would_not():
    settings = LEAST.replace("germeval", "conll").replace(
        '"gold.tsv"', '{ file = "hipe", text_columns = [1] }'
    )
    assert "of which 0 can be offered" in mistakes_of(least(settings, hipe=HIPE))[0]


def test_a_gold_on_which_the_ranking_metric_has_no_figure_is_a_mistake():
    files = everything()
    files["flat.toml"] = b'rank_by = "tags"\n' + FLAT + b'[metrics.tags]\nmatch = "tags"\n'
    (mistake,) = mistakes_of(files)
    assert mistake.startswith("subtask[es].gold.test: brat.zip: Tags cannot rank runs")


def test_small_files_cannot_unpack_to_any_amount_of_text(monkeypatch):
    monkeypatch.setattr(files, "MOST_POSITIONS", 30)
    assert "more than 30 tokens" in mistakes_of(least(LEAST + 'train = "gold.tsv"'))[0]


@pytest.mark.parametrize("path", ["../outside.toml", "{}/outside.toml", "a/../../outside.toml", "..\\x.toml"])
def test_no_key_reaches_a_file_outside(tmp_path, path):
    (tmp_path / "outside.toml").write_bytes(FLAT)
    path = path.format(tmp_path)
    settings = LEAST.replace('"germeval"', f"'{path}'\nterms = '{path}'") + f"other = ['{path}']"
    mistakes = mistakes_of(as_folder(least(settings), tmp_path / "bundle"))
    assert len(mistakes) == 3
    assert all("leads outside the bundle" in each for each in mistakes)


def test_no_link_or_member_reaches_outside(tmp_path):
    outside = as_folder({"gold.tsv": GOLD}, tmp_path / "outside")
    for name, target, path in (("gold.tsv", outside / "gold.tsv", "gold.tsv"), ("d", outside, "d/gold.tsv")):
        folder = as_folder({"task.toml": LEAST.replace("gold.tsv", path).encode()}, tmp_path / f"with-{name}")
        (folder / name).symlink_to(target)
        assert "a link that leads outside" in mistakes_of(folder)[0]
    packed = BytesIO(nerscore.pack_members(least()))
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("../escape.txt", "x")
    assert "leads outside the zip" in mistakes_of(packed.getvalue())[0]


def test_a_failure_halfway_leaves_no_row_or_file(tmp_path, monkeypatch, django_capture_on_commit_callbacks):
    store = storage.store

    def fill_up(task_id, content):
        if len(stored_files(tmp_path)) == 9:
            raise OSError("No space left on device")
        return store(task_id, content)

    monkeypatch.setattr(storage, "store", fill_up)
    with django_capture_on_commit_callbacks(execute=True), pytest.raises(OSError, match="No space"):
        import_files(everything())
    assert not Task.objects.exists()
    assert not stored_files(tmp_path)


def test_an_import_that_loses_its_address_to_another_leaves_nothing():
    bundle = read_bundle(nerscore.pack_members(least()), "bundle")
    other = World("least").task
    with pytest.raises(BadBundle, match="slug: the site already has"):
        importing.import_bundle(bundle, None, publish=True)
    assert list(Task.objects.all()) == [other]


def test_the_next_import_clears_away_one_that_was_killed_long_ago():
    old = Task.objects.create(slug=importing.STAND_IN + "0" * 32)
    named_so = Task.objects.create(slug=f"{importing.STAND_IN}notes")
    Task.objects.update(created_at=old.created_at - timedelta(days=1))
    running = Task.objects.create(slug=importing.STAND_IN + "1" * 32)
    assert {import_files(least()), running, named_so} == set(Task.objects.all())


def test_files_are_handled_outside_transactions_and_before_anything_is_public(monkeypatch):
    depth, seen = len(connection.atomic_blocks), []

    def watch(owner, name):
        function = getattr(owner, name)

        def watched(*arguments):
            seen.append((len(connection.atomic_blocks), Task.objects.filter(published=True).exists()))
            return function(*arguments)

        monkeypatch.setattr(owner, name, watched)

    watch(storage, "store")
    watch(Incoming, "read_labelled")
    task = import_files(least(LEAST + 'train = "gold.tsv"'))
    assert set(seen) == {(depth, False)}
    assert not offered_datasets(task).exists()
    assert "holds 100% of the text" in importing.warnings_after_import(task)[0]


def test_an_import_in_the_browser_is_a_draft_of_whoever_may_create_tasks():
    def post(client, bundle, **fields):
        return client.post(IMPORT, {"file": upload(nerscore.pack_members(bundle), "b.zip"), **fields})

    assert post(client_of(), least()).url.startswith("/accounts/login/")
    assert post(client_of(new_user("member")), least()).status_code == 403
    organizer = new_user("organizer", may_create_tasks=True)
    client = client_of(organizer)
    refused = post(client, least(LEAST + '"<b>" = 1\ntrain = "lost"')).text
    assert "subtask[de].&lt;b&gt;: there is no such key" in refused
    assert "subtask[de].train: the bundle has no file" in refused
    assert post(client, least()).url == "/tasks/least/manage/"
    assert "already has a task at this address" in post(client, least()).text
    assert post(client, least(), slug="next-year").url == "/tasks/next-year/manage/"
    assert list(Task.objects.values_list("published", "organizers")) == [(False, organizer.pk)] * 2
    assert client_of().get("/tasks/least/").status_code == 404

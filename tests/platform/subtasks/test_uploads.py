import gzip

import pytest
import time_machine
from django.utils import timezone

import nerscore
from nerboard.competitions.models import Subtask
from nerboard.runs.batches import subtask_named_in
from tests.platform.subtasks.languages import FLAT, FLAT_RUN, Languages
from tests.platform.world import DAY, World, body, client_of, upload, work_off
from tests.texts import BAD_RUN, GOLD, OTHER_GOLD, run_missing

ALL_SCORED = [("de", "scored"), ("en", "scored"), ("news-de", "scored")]
BRAT = {"a.txt": b"Mira rows", "a.ann": b"T1\tPER 0 4\tMira\n", "en.txt": b"Harsk", "en.ann": b""}


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("de.tsv", "de"),
        ("team2_bundle3_AJMC_de_1.tsv.gz", "ajmc-de"),
        ("ajmc-de (2).tsv", "ajmc-de"),
        ("model.tsv", None),
        ("de-en.tsv", None),
    ],
)
def test_a_name_holds_the_words_of_one_slug(name, slug):
    found = subtask_named_in(name, [Subtask(slug=each) for each in ("de", "en", "ajmc-de")])
    assert (found and found.slug) == slug


@pytest.mark.parametrize(
    "names",
    [
        ["de.tsv", "news-de.tsv", "en.txt"],
        ["team_de/us_DE_1.tsv", "team_de/us_news_de_1.tsv", "team_de/us_en_1.txt"],
        ["de/run.tsv", "news-de/runs/en.tsv", "en/run.txt"],
    ],
)
def test_a_zip_makes_a_run_for_each_subtask(languages, names):
    files = dict(zip(names, [run_missing(2), gzip.compress(OTHER_GOLD), FLAT_RUN], strict=True))
    answer = languages.post(files | {"README.md": b"Our runs", "__MACOSX/._de.tsv": b"x"}, name="all")
    assert answer.status_code == 201
    assert [(run["subtask"], run["name"]) for run in answer.json()["runs"]] == [
        (slug, "all") for slug in ("de", "news-de", "en")
    ]
    assert languages.statuses() == ALL_SCORED
    assert [run.content() for run in languages.task.runs.order_by("pk")] == list(files.values())
    board = client_of().get(languages.api("/leaderboard?subtask=en")).json()
    assert (board["subtask"], board["rows"][0]["metrics"]["conll"]["f1"]) == ("en", 80)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"de.tsv": GOLD, "eng.txt": FLAT}, "no subtask goes with 'eng.txt'"),
        ({"de_1.tsv": GOLD, "de_2.tsv": GOLD, "en.txt": FLAT}, "2 runs for de"),
        ({"run.tsv": GOLD}, "Name the subtask, one of: de, news-de, en."),
        (GOLD, "Name the subtask"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_an_upload_that_leaves_its_subtasks_open_makes_no_run(languages, files, cause):
    answer = languages.post(files)
    assert (answer.status_code, languages.statuses()) == (422, [])
    assert cause in answer.json()["detail"]


def test_one_file_goes_to_the_subtask_of_the_field_or_else_of_its_name(languages):
    assert languages.post(FLAT, "de.txt", subtask="en").json()["subtask"] == "en"
    assert languages.post(OTHER_GOLD, "run_news_de.tsv").json()["subtask"] == "news-de"
    assert languages.post({"run.tsv": GOLD}, "de.zip").json()["subtask"] == "de"
    assert languages.post(GOLD, subtask="fr").status_code == 422
    assert languages.statuses() == ALL_SCORED
    assert languages.post({"de/bert-en.tsv": GOLD}).json()["runs"][0]["subtask"] == "de"


def test_a_brat_run_is_one_zip_or_one_folder_among_others(languages):
    languages.add_subtask("notes", nerscore.pack_members(BRAT), "nested")
    languages.post(BRAT, subtask="notes")
    languages.post({f"notes/{name}": content for name, content in BRAT.items()} | {"de.tsv": GOLD})
    languages.post({"notes.zip": nerscore.pack_members(BRAT), "en.txt": FLAT})
    assert languages.statuses() == [("de", "scored"), ("en", "scored"), *[("notes", "scored")] * 3]
    assert languages.board(subtask="notes").rows[0].figure("exact") == 100


def test_quotas_count_for_each_subtask_and_a_zip_is_taken_whole_or_not_at_all(tmp_path):
    languages = Languages(total_quota=1)
    languages.post({"de.tsv": BAD_RUN, "en.txt": FLAT})
    stored = set(tmp_path.glob("files/*/*"))
    refused = languages.post({"de.tsv": GOLD, "en.txt": FLAT})
    assert (refused.status_code, set(tmp_path.glob("files/*/*"))) == (429, stored)
    assert "Test (English) (1). No run of the zip was taken." in refused.json()["detail"]
    assert languages.statuses() == [("de", "rejected"), ("en", "scored")]
    (phase,) = client_of(languages.kestrel.user).get(languages.api()).json()["phases"]
    assert [(each["slug"], each["valid_runs"], each["runs_left_in_total"]) for each in phase["subtasks"]] == [
        ("de", 0, 1),
        ("news-de", 0, 1),
        ("en", 1, 0),
    ]


@pytest.mark.parametrize(
    ("rules", "status"), [({"deadline": timezone.now() - DAY}, 403), ({"total_quota": 0}, 429)]
)
def test_a_zip_that_no_subtask_would_take_is_not_unpacked(monkeypatch, rules, status):
    languages = Languages(**rules)
    monkeypatch.delattr(nerscore, "split_by_subtask")
    assert languages.post({"de.tsv": GOLD}).status_code == status


def test_refused_zips_count_towards_the_hourly_limit(monkeypatch):
    languages = Languages(hourly_attempts=3)
    languages.add_subtask("fr", gold=None)
    too_large = languages.post({"de.tsv": b"\n" * 4_000_000})
    assert (too_large.status_code, "for the runs of this phase" in too_large.text) == (422, True)
    assert [languages.post({name: GOLD}).status_code for name in ("fr.tsv", "run.tsv")] == [403, 422]
    with monkeypatch.context() as patch:
        patch.delattr(nerscore, "split_by_subtask")
        assert "each zip that was refused" in languages.post({"de.tsv": GOLD}).json()["detail"]
    assert languages.post({"de.tsv": GOLD}, team=languages.team("Other")).status_code == 201
    with time_machine.travel(timezone.now() + DAY / 24):
        assert languages.post({"de.tsv": GOLD}).status_code == 201


def test_a_subtask_without_gold_in_the_phase_takes_no_run(languages):
    languages.add_subtask("fr", gold=None)
    answer = languages.post({"de.tsv": GOLD, "fr.tsv": GOLD})
    assert (answer.status_code, languages.statuses()) == (403, [])
    assert "Test (Fr) has no gold yet" in answer.json()["detail"]


def test_the_form_takes_a_zip_and_shows_what_the_team_has_entered(languages):
    client, packed = client_of(languages.kestrel.user), nerscore.pack_members({"de": BAD_RUN, "en": FLAT})
    answer = client.post(languages.url("submit/"), {"file": upload(packed), "phase": "test"})
    assert answer.url == languages.url("history/")
    work_off()
    for path in ("submit/", "history/"):
        entered = client.get(languages.url(path)).text.partition('id="entered"')[2].partition("</ul>")[0]
        german, news, english = entered.split("<li")[1:]
        assert ("Last file rejected" in german, "Not entered" in german, "Not entered" in news) == (True,) * 3
        assert "1 valid run" in english
    one, both = (client.get(languages.url(f"history/{query}")).context for query in ("?subtask=en", ""))
    assert [(len(each["reports"]), bool(each["chart"])) for each in (one, both)] == [(1, True), (2, False)]


def test_the_texts_of_a_phase_come_as_one_zip_named_as_the_runs_are(languages):
    packed = body(client_of(languages.kestrel.user).get(languages.api("/data/texts-test")))
    texts = nerscore.read_members(packed)
    assert (sorted(texts), b"B-" in b"".join(texts.values())) == (["de.tsv", "en.txt", "news-de.tsv"], False)


def test_the_column_field_decides_and_the_receipt_says_what_was_read():
    world = World(gold=FLAT, scheme="conll")
    client = client_of(world.team("A").user)
    lines = zip(FLAT_RUN.splitlines(), FLAT.splitlines(), strict=True)
    both = b"\n".join(run and run + b" " + gold.split()[1] for run, gold in lines)
    ids = [client.post(world.api("/runs"), {"file": upload(both), "column": n}).json()["id"] for n in (2, 3)]
    work_off()
    second, third = (client.get(f"/api/v1/runs/{each}").json() for each in ids)
    assert (second["metrics"]["conll"]["f1"], third["metrics"]["conll"]["f1"]) == (80, 100)
    assert second["layout"] == nerscore.read_run(both, nerscore.read_gold(FLAT), column=2).layout
    assert second["layout"] in client.get(world.url(f"runs/{ids[0]}/")).text
    assert client.post(world.api("/runs"), {"file": upload(both), "column": 0}).status_code == 422


def test_in_a_blind_phase_case_is_corrected_and_another_tasks_classes_cost_nothing():
    languages = Languages(visibility="blind", total_quota=1)
    client = client_of(languages.kestrel.user)
    foreign = languages.post(FLAT.replace(b"LOC", b"GPE"), subtask="en").json()["id"]
    assert (
        "The task has 'LOC', 'PER'" in client.get(f"/api/v1/runs/{foreign}").json()["problems"][0]["message"]
    )
    lower = languages.post(FLAT.replace(b"LOC", b"loc").replace(b"PER", b"per"), subtask="en").json()["id"]
    told = client.get(f"/api/v1/runs/{lower}").json()
    assert (told["status"], told["metrics"], "letter case" in told["warnings"][0]) == ("scored", None, True)
    assert languages.board(languages.organizer, subtask="en").rows[0].figure("conll") == 100

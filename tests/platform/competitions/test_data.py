import io
import zipfile

import pytest
from django.utils import timezone

from nerboard.competitions.golds import release_gold
from nerboard.errors import NotAllowed
from tests.platform.world import DAY, World, body, client_of, upload, work_off
from tests.texts import BAD_RUN, GOLD, OTHER_GOLD, run_missing


def offered(world, team):
    return [file["key"] for file in client_of(team.user).get(world.api("/data")).json()["files"]]


def add_file(world, content, kind="train", **fields):
    data = {"file": upload(content, "data.tsv"), "kind": kind, **fields}
    return client_of(world.organizer).post(world.url("manage/data/"), data, follow=True)


def offer(world, stamp):
    url = world.url(f"manage/data/{world.task.datasets.get().pk}/")
    return client_of(world.organizer).post(url, {"offer": "", **stamp}, follow=True)


def test_the_test_file_is_offered_when_the_phase_opens_and_has_only_the_ticked_columns():
    gold = b"Tovi\ttovi\tNNP\tB-PER\nrows\trow\tVBZ\tO\n\n"
    world = World(gold=gold, scheme="conll", opens_at=timezone.now() + DAY)
    team, url = world.team("A"), world.url("data/text-test/")
    assert client_of(team.user).get(url).status_code == 404
    world.set(opens_at=timezone.now() - DAY)
    assert body(client_of(team.user).get(url)).split() == [b"Tovi", b"rows"]
    organizer, settings = client_of(world.organizer), world.url("manage/phases/test/test-file/")
    assert "Tovi\trow" not in organizer.get(settings).text
    assert "Tovi\ttovi\n" in organizer.get(settings + "?preview=1&column=0").text
    organizer.post(settings, {"column": ["1"]})
    assert body(client_of(team.user).get(url)).split() == [b"Tovi", b"NNP", b"rows", b"VBZ"]


def test_gold_is_released_by_a_logged_action_version_by_version():
    world = World(visibility="blind")
    team = world.team("A")
    with pytest.raises(NotAllowed, match="blind"):
        release_gold(world.add_phase("Twin").evaluations.get(), world.organizer)
    world.publish()
    assert "gold-test" not in offered(world, team)
    release_gold(world.evaluation, world.organizer)
    assert world.task.audit_log.first().text.startswith("Released gold version 1")
    world.fix_gold(run_missing(1))
    assert body(client_of(team.user).get(world.url("data/gold-test/"))) == GOLD
    assert client_of().get(world.url("data/gold-test/")).status_code == 302


@pytest.mark.parametrize("kind", ["train", "other"])
def test_a_download_that_holds_the_hidden_gold_is_held_back_until_an_organizer_decides(world, kind):
    team = world.team("A")
    assert "100% of the text of the hidden gold" in add_file(world, OTHER_GOLD + GOLD, kind).text
    assert offered(world, team) == ["text-test"]
    dataset = world.task.datasets.get()
    offer(world, world.stamp_on("manage/data/"))
    assert body(client_of(team.user).get(world.url(f"data/file-{dataset.pk}/"))) == OTHER_GOLD + GOLD


def test_a_stale_page_offers_no_download_that_holds_a_newer_gold(world):
    add_file(world, OTHER_GOLD + GOLD)
    stale = world.stamp_on("manage/data/")
    world.add_phase("Final", OTHER_GOLD, visibility="blind")
    assert "A gold has changed" in offer(world, stale).text
    assert not any(key.startswith("file") for key in offered(world, world.team("A")))


def test_a_stale_page_releases_no_newer_gold(world):
    stale = world.stamp_on("manage/phases/test/")
    world.fix_gold(run_missing(1))
    url = world.url("manage/phases/test/gold/release/")
    assert "A gold has changed" in client_of(world.organizer).post(url, stale, follow=True).text
    assert offered(world, world.team("A")) == ["text-test"]


def test_a_gold_that_arrives_later_holds_back_the_download_too(world):
    team = world.team("A")
    add_file(world, OTHER_GOLD, "dev")
    assert len(offered(world, team)) == 2
    phase = world.add_phase("Development", OTHER_GOLD)
    assert offered(world, team) == ["text-test", "text-development"]
    release_gold(phase.evaluations.get(), world.organizer)
    assert len(offered(world, team)) == 4


def test_bad_training_data_is_refused_by_line_and_the_old_file_stays(world):
    add_file(world, OTHER_GOLD)
    assert "data.tsv, line 5" in add_file(world, BAD_RUN).text
    assert world.task.datasets.get().statistics["sentences"] == 2


def test_a_gazetteer_in_another_encoding_needs_its_name(world):
    names = "Köln\n".encode("latin-1")
    assert "name its encoding" in add_file(world, names, "gazetteer").text
    add_file(world, names, "gazetteer", encoding="latin-1")
    dataset = world.task.datasets.get()
    assert body(client_of(world.organizer).get(world.url(f"manage/data/{dataset.pk}/"))) == "Köln\n".encode()


def test_a_file_that_cannot_be_checked_against_the_gold_is_held_back(world):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("train.tsv", OTHER_GOLD)
        archive.writestr("test.pdf", b"%PDF-" + GOLD)
    assert "could not check it" in add_file(world, packed.getvalue(), "other").text
    assert offered(world, world.team("A")) == ["text-test"]


def test_a_correction_keeps_an_offered_download_and_a_replaced_gold_holds_none_back(world):
    team = world.team("A")
    add_file(world, GOLD, "dev")
    offer(world, world.stamp_on("manage/data/"))
    world.fix_gold(run_missing(1))
    assert len(offered(world, team)) == 2
    add_file(world, GOLD, "train")
    assert len(offered(world, team)) == 2
    world.fix_gold(OTHER_GOLD)
    assert len(offered(world, team)) == 3


def test_gold_is_not_released_through_one_phase_before_the_deadline_of_another(world):
    world.set(deadline=timezone.now() + DAY)
    with pytest.raises(NotAllowed, match="deadline has not passed"):
        release_gold(world.add_phase("Post-evaluation").evaluations.get(), world.organizer)


def test_a_correction_keeps_the_ticked_columns_by_what_they_hold():
    world = World(gold=b"Tovi\ttovi\tNNP\tB-PER\nrows\trow\tVBZ\tO\n", scheme="conll")
    client_of(world.organizer).post(world.url("manage/phases/test/test-file/"), {"column": ["1"]})
    assert world.fix_gold(b"Tovi\tNNP\thint\tB-LOC\nrows\tVBZ\tnone\tO\n").text_columns == [0]


def test_a_column_that_is_unticked_during_a_rescoring_stays_so():
    gold = b"Tovi\thint\tB-PER\nrows\tnone\tO\n"
    world = World(gold=gold, scheme="conll")
    organizer, url = client_of(world.organizer), world.url("manage/phases/test/test-file/")
    organizer.post(url, {"column": ["0"]})
    world.submit(world.team("A"), gold)
    world.fix_gold(gold.replace(b"PER", b"LOC"), rescore=False)
    organizer.post(url, {})
    work_off()
    assert (world.evaluation.gold.version, world.evaluation.gold.text_file()) == (2, b"Tovi\nrows\n\n")


def test_a_blind_team_is_warned_of_classes_that_the_task_lacks():
    world = World(gold=b"Tovi\tB-PER\nrows\tO\n", scheme="conll", visibility="blind")
    add_file(world, b"Ansa\tB-PER\nsleeps\tO\n")
    assert "'PERSON'" in world.submit(world.team("A"), b"Tovi\tB-PERSON\nrows\tB-PER\n").warnings[0]

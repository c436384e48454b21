import io

import pytest
from django.core.management import call_command

from nerboard.competitions.models import Task
from nerboard.organizing.forms import new_task
from tests.platform.competitions.test_data import add_file
from tests.platform.world import World, client_of, new_user, upload
from tests.texts import GOLD, germeval

LATIN = germeval(["Köln/B-LOC grüßt Lumo/B-PER"]).decode().encode("latin-1")
MISTYPED = b"<pf Tovi> jede do <gU Brna>\n"
MISTYPED_TOO = b"<pF Ansa> zustala v <gu Praze>\n"


def create(**fields):
    usual = {"title": "New one", "scheme_name": "germeval", "plan": "single", "visibility": "public"}
    client = client_of(new_user("maker", is_superuser=True))
    return client.post("/tasks/new/", {**usual, "registration": "open", **fields}, follow=True)


@pytest.mark.parametrize("fields", [{"slug": "task"}, {"slug": "TASK"}, {"title": "Task"}])
def test_a_taken_address_is_an_error_on_the_form(world, fields):
    assert create(**fields).context["form"].errors == {"slug": [new_task.ADDRESS_TAKEN]}


def test_an_address_that_is_taken_while_the_form_is_handled_is_one_too(monkeypatch):
    create_task = new_task.NewTaskForm.create
    monkeypatch.setattr(
        new_task.NewTaskForm, "create", lambda form, user: World("new-one") and create_task(form, user)
    )
    assert new_task.ADDRESS_TAKEN in create().text


@pytest.mark.parametrize("hidden", [{"first_day": "soon"}, {"dev_gold_encoding": "?"}, {"dev_gold": b"1 2"}])
def test_what_a_hidden_block_holds_does_not_count(hidden):
    create(**{name: upload(value) if name == "dev_gold" else value for name, value in hidden.items()})
    assert Task.objects.get().phases.count() == 1


def test_each_file_has_its_own_encoding_and_the_page_says_what_was_read():
    page = create(
        gold=upload(GOLD, "gold.tsv"), train=upload(LATIN, "train.tsv"), train_encoding="latin-1"
    ).text
    assert "Mottenkönig" in Task.objects.get().phases.get().golds.get().corpus().tokens()
    assert "gold.tsv was read as 5 sentences, 25 tokens, 10 entities" in page
    assert "grüßt" in page


@pytest.mark.parametrize("kind", ["train", "gazetteer"])
def test_a_utf8_file_is_not_garbled_by_another_encodings_name(world, kind):
    content = LATIN.decode("latin-1").encode()
    assert "latin-1 would garble" in add_file(world, content, kind, encoding="latin-1").text
    add_file(world, content, kind, encoding="utf-8")
    assert world.task.datasets.get().content() == content


def test_mistyped_labels_draw_a_warning_at_upload():
    page = create(scheme_name="cnec2", gold=upload(MISTYPED), train=upload(MISTYPED_TOO)).text
    assert ("gU" in page, "pF" in page) == (True, True)
    world = World(gold=MISTYPED, scheme="cnec2")
    assert "left out of the scores: 1 entity" in add_file(world, MISTYPED_TOO).text


def test_a_gold_of_tags_only_is_refused():
    assert "has tags only" in create(scheme_name="conll", gold=upload(b"B-PER\nI-PER\nO\n\nO\nB-LOC\n")).text
    assert not Task.objects.exists()


def test_the_command_takes_an_encoding_for_each_file_and_says_what_it_read(tmp_path):
    (tmp_path / "gold.txt").write_bytes("<gu Plzeň> spí\n".encode())
    (tmp_path / "dev.txt").write_bytes("<pF Růžena> míří do <gu Brna>\n".encode("cp1250"))
    files, said = ["--gold", tmp_path / "gold.txt", "--dev", tmp_path / "dev.txt"], io.StringIO()
    call_command(
        "createtask", "czech", "--scheme=cnec2", *files, "--dev-encoding=cp1250", stdout=said, stderr=said
    )
    assert ("'pF'" in said.getvalue(), "'Růžena'" in said.getvalue()) == (True, True)
    assert Task.objects.get().phases.get().golds.get().corpus().tokens() == ["Plzeň", "spí"]

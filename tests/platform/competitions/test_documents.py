"""Golds of raw documents, and HIPE's, on the pages of teams and organizers."""

import pytest

import nerscore
from tests.platform.documents import NOTES, as_brat, as_json
from tests.platform.world import World, body, client_of, work_off

RUN = NOTES | {"second": "[Davo|LOC] sailed home to Port [Elsby|LOC]."}
HIPE = (
    b"TOKEN\tNE-COARSE-LIT\tNE-COARSE-METO\tNEL-LIT\tMISC\n# hipe2022:document_id = gazette-1\n"
    b"Tovi\tB-pers\t_\tQ42\tLED0.25|NoSpaceAfter\n,\tO\t_\t_\t_\nElsby\tB-loc\t_\tQ64\tLED0.00|EndOfSentence\n"
)


def as_label_studio(documents):
    return nerscore.write(nerscore.read_gold(as_json(documents)), "label-studio")


def text_to_label(world):
    response = client_of(world.team("Reader").user).get(world.url("data/text-test/"))
    return response.filename, body(response)


@pytest.mark.parametrize(
    ("write", "ending", "help_text"),
    [
        (as_brat, ".zip", "ID.ann"),
        (as_json, ".jsonl", "JSON Lines: an"),
        (as_label_studio, ".json", "JSON Lines: an"),
    ],
)
def test_the_text_comes_in_the_golds_format_with_ids_and_without_labels(write, ending, help_text):
    world, other = World(gold=write(NOTES), scheme="nested"), World("other", write(RUN), "nested")
    name, content = text_to_label(world)
    assert (name, content) == (f"task-test-unlabelled{ending}", text_to_label(other)[1])
    assert nerscore.read_text(content).text.documents() == nerscore.read_gold(as_json(NOTES)).text.documents()
    team = world.team("A")
    for run in (as_brat(RUN), as_json(RUN, with_text=False)):
        assert world.submit(team, run).scores.get().metrics["exact"]["tp"] == 4
    assert help_text in client_of(team.user).get(world.url("submit/")).text
    page = client_of(world.organizer).get(world.url("manage/phases/test/test-file/"))
    assert "Mira Tolvane saw" in page.context["preview"]


def test_hipes_text_has_no_links_or_flags_of_entities():
    world = World(gold=HIPE, scheme="conll")
    client_of(world.organizer).post(world.url("manage/phases/test/test-file/"), {"column": ["0", "1", "2"]})
    name, content = text_to_label(world)
    assert name.endswith(".tsv")
    assert b"gazette-1" in content
    assert b"NoSpaceAfter" in content
    assert not any(secret in content for secret in (b"Q42", b"LED", b"B-"))
    assert world.submit(world.team("A"), HIPE).scores.get().metrics["conll"]["f1"] == 100


@pytest.mark.parametrize(
    ("metric", "headline", "shown"),
    [
        ({"match": "exact", "average": "classes"}, "Main macro F1", "Wrong class"),
        ({"match": "type", "average": "documents"}, "Main F1 by document", "Wrong class"),
        ({"match": "partial"}, ">5.5<", "Wrong boundary"),
        ({"match": "surface"}, "Main F1", "Wrong class"),
        ({"match": "span"}, "Main F1", "Wrong boundary"),
    ],
)
def test_a_runs_pages_under_each_kind_of_metric(metric, headline, shown):
    scheme = nerscore.scheme_from_values({"entities": "nested", "metrics": {"main": metric}})
    world = World(gold=as_brat(NOTES), scheme=scheme)
    run, _ = [world.submit(world.team(name), as_brat(RUN)) for name in "AB"]
    client = client_of(world.organizer)
    assert headline in client.get(run.get_absolute_url()).text
    assert client.get(world.url(f"analysis/runs/{run.pk}/")).status_code == 200
    browser = client.get(world.url("analysis/browser/"))
    assert ("class" in browser.context["kinds"]) == (shown == "Wrong class")
    client.get(world.url("analysis/suspects/"))
    work_off()
    for page in (browser, client.get(world.url("analysis/suspects/"))):
        assert f'<span class="kind">{shown}</span>' in page.text
        assert "Document second" in page.text


def test_a_text_without_sentence_breaks_is_shown_in_windows():
    gold = b"".join(b"w%d %b\n" % (i, b"O" if i % 500 else b"B-PER") for i in range(20_000))
    world = World(gold=gold, scheme="conll")
    world.submit(world.team("A"), gold.replace(b"B-PER", b"O", 30))
    world.fix_gold(gold.replace(b"w7001 O", b"w7001 I-PER"))
    for path in ("analysis/browser/", "manage/phases/test/gold/2/"):
        page = client_of(world.organizer).get(world.url(path)).text
        assert "w7000" in page
        assert len(page) < 60_000


def test_a_correction_that_moves_the_text_flags_bare_offsets_and_not_tokens():
    notes = {"one": "[Davo|PER] sailed to [Elsby|LOC]", "two": "So did [Mira|PER]"}
    world = World(gold=as_json(notes), scheme="nested")
    tokens = nerscore.write(nerscore.read_gold(as_json(notes)), "conll")
    world.submit(world.team("Tokens"), tokens)
    world.submit(world.team("Offsets"), as_json(notes, with_text=False))
    world.submit(world.team("Before"), as_json(notes | {"one": "[Davo|PER] sailed"}, with_text=False))
    world.fix_gold(as_json(notes | {"one": notes["one"].replace(" to ", "  to ")}))
    assert world.ranking() == [(1, "Tokens"), (2, "Before")]
    page = client_of(world.organizer).get(world.url("manage/phases/test/gold/2/")).text
    assert "Document one, offset 12" in page


def test_a_window_on_a_long_line_cuts_no_word():
    filler = "extraordinary " * 100
    gold = nerscore.read_gold(as_json({"long": f"{filler}[Davo|PER] {filler}"}))
    (passage,) = nerscore.sample_passages(gold, 3)
    assert set("".join(piece.text for piece in passage.pieces).split()) == {"extraordinary", "Davo"}

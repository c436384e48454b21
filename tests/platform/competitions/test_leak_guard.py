import itertools
import random

import pytest

import nerscore
from nerboard.competitions import leaks, shared_text
from nerboard.competitions.datasets import add_dataset, offer_anyway, offered_datasets
from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Gold, GoldLeak
from nerboard.competitions.shared_text import ComparedText, Fingerprint
from nerboard.competitions.uploads import Incoming
from tests.platform.competitions.test_data import add_file
from tests.platform.documents import NOTES, TRAINING, as_brat, as_json
from tests.platform.world import World, body, client_of, decide, finish, work_off
from tests.texts import GOLD, OTHER_GOLD, SENTENCES, germeval

ONE_SENTENCE = germeval([" ".join(SENTENCES)])
NAMES = "Tovi Marn,Elsby,Werft Norwick,Norwick,Ansa,Elsbyer,Quill,Mottenkönig,Otterbucht,Bero"


def offered(world):
    return [dataset.kind for dataset in offered_datasets(world.task)]


def test_the_gold_in_other_sentences_is_held_back_and_blinds_its_phase():
    world = World(visibility="blind")
    add_file(world, ONE_SENTENCE, "dev")
    assert offered(world) == []
    team = world.team("A")
    world.submit(team, ONE_SENTENCE, phase=world.add_phase("Public", ONE_SENTENCE))
    assert world.ranking(team.user, phase="public") == []


@pytest.mark.parametrize(
    "content",
    [
        GOLD,
        ONE_SENTENCE,
        b"id,token,tag,inner\n" + GOLD.replace(b"\t", b","),
        GOLD.replace(b"B-", b"begin:"),
        "\n".join(sorted(NAMES.split(","))).encode(),
    ],
    ids=["itself", "one sentence", "csv", "unknown tags", "its names"],
)
@pytest.mark.parametrize("gold_first", [True, False])
def test_the_gold_as_a_gazetteer_is_held_back(content, gold_first):
    world = World(gold=GOLD if gold_first else None)
    add_file(world, content, "gazetteer")
    add_file(world, b"Elsby\nHarsk\nOtterbucht\n", "gazetteer")
    if not gold_first:
        add_gold(world.evaluation, Incoming("gold.tsv", GOLD), world.organizer)
    assert list(offered_datasets(world.task)) == [world.task.datasets.last()]


@pytest.mark.parametrize("slower", ["compare_download", "compare_gold"])
def test_a_file_that_arrives_at_the_same_moment_as_the_gold_is_held_back(monkeypatch, slower):
    world, compare = World(gold=None), getattr(leaks, slower)
    uploads = {
        "compare_download": lambda: add_dataset(world.subtask, "dev", Incoming("dev.tsv", GOLD), None),
        "compare_gold": lambda: add_gold(world.evaluation, Incoming("gold.tsv", GOLD), None),
    }
    first = uploads.pop(slower)

    def compare_and_be_overtaken(*arguments):
        found = compare(*arguments)
        while uploads:
            uploads.popitem()[1]()
        return found

    monkeypatch.setattr(leaks, slower, compare_and_be_overtaken)
    first()
    assert (world.task.datasets.count(), offered(world)) == (1, [])


def test_a_new_check_finds_what_was_missed_and_keeps_the_organizers_decisions(world):
    twin = world.add_phase("Twin", ONE_SENTENCE)
    add_file(world, ONE_SENTENCE, "dev")
    GoldLeak.objects.all().delete()
    twin.evaluations.get().gold.same_text.clear()
    offer_anyway(add_dataset(world.subtask, "train", Incoming("train.tsv", GOLD), None), world.organizer)
    Gold.objects.update(needs_check=True)
    work_off()
    assert offered(world) == ["train"]
    assert list(twin.evaluations.get().gold.same_text.all()) == [world.evaluation.gold]


def test_the_gold_as_training_data_does_not_replace_the_real_file(world):
    add_file(world, OTHER_GOLD)
    assert "so it does not replace data.tsv" in add_file(world, GOLD).text
    url = world.url(f"data/file-{world.task.datasets.get().pk}/")
    assert body(client_of(world.team("A").user).get(url)) == OTHER_GOLD


def test_a_preview_holds_nothing_back_until_it_is_applied(world):
    add_file(world, OTHER_GOLD)
    preview = add_gold(world.evaluation, Incoming("slip.tsv", OTHER_GOLD), world.organizer)
    assert offered(world) == ["train"]
    client = client_of(world.organizer)
    assert "teams can no longer download it" in client.get(preview.get_absolute_url()).text
    finish(decide(client.get(preview.get_absolute_url())))
    assert offered(world) == []


def test_the_share_of_passages_is_that_of_a_plain_count(monkeypatch):
    monkeypatch.setattr(shared_text, "_LETTERS_AT_ONCE", 50)
    letters = "".join(random.Random(1).choices("abcя", k=600))
    gold, other = letters[:400] + letters[:100], letters[250:]
    passages, others = ({text[i : i + 24] for i in range(len(text) - 23)} for text in (gold, other))
    found = Fingerprint(nerscore.Corpus.from_sentences([[gold]], "conll")).shared_with(ComparedText([other]))
    assert found.share == len(passages & others) / len(passages)


@pytest.mark.parametrize(
    "splits",
    [
        "germeval2014/NER-de-{train,dev,test}.tsv",
        "conll2002/ned.{train,testa,testb}",
        "conll2002/esp.{train,testb}",  # train does repeat a tenth of testa's sentences
        "cnec2.0/named_ent_{train,dtest,etest}.txt",
        "meddocan/{train,dev,test}.zip",
        "hipe2022/ajmc-en/{train,dev,test}.tsv.gz",
        "wnut17/{train,dev,test}.conll",
    ],
)
def test_the_splits_of_real_corpora_do_not_pass_for_one_text(corpora, splits):
    start, names, end = splits.replace("}", "{").split("{")
    column = "NE-COARSE-LIT" if "hipe" in splits else None
    prints = [
        Fingerprint(nerscore.read_gold(corpora / f"{start}{name}{end}", column=column))
        for name in names.split(",")
    ]
    assert not any(one.is_same_text_as(other) for one, other in itertools.combinations(prints, 2))


@pytest.mark.parametrize(("share", "shuffled"), [(0.12, False), (0.35, True)])
def test_a_part_of_a_real_gold_is_found(corpora, share, shuffled):
    gold = nerscore.read_gold(corpora / "germeval2014/NER-de-test.tsv")
    count, sentences = int(share * gold.sentence_count), gold.sentences()
    part = random.Random(1).sample(sentences, count) if shuffled else sentences[:count]
    contents = ComparedText.of_corpus(nerscore.Corpus.from_sentences([list(itertools.chain(*part))], "conll"))
    assert Fingerprint(gold).shared_with(contents).is_substantial


def test_an_eighth_of_a_real_golds_sentences_is_found_in_any_order(corpora):
    gold = nerscore.read_gold(corpora / "germeval2014/NER-de-test.tsv")
    part = random.Random(1).sample(gold.sentences(), gold.sentence_count // 8)
    contents = ComparedText.of_corpus(nerscore.Corpus.from_sentences(part, "conll"))
    assert Fingerprint(gold).shared_with(contents).is_substantial


def test_short_sentences_in_another_order_are_held_back():
    sentences = [f"Haus{number}/B-LOC steht" for number in range(1500)]
    world = World(gold=germeval(sentences))
    add_file(world, germeval(random.Random(1).sample(sentences, 200)))
    assert offered(world) == []


@pytest.mark.parametrize("write", [as_brat, as_json])
@pytest.mark.parametrize("gold_first", [True, False])
def test_raw_documents_of_the_gold_are_held_back_in_any_format(write, gold_first):
    world = World(gold=as_brat(NOTES) if gold_first else None, scheme="nested")
    add_file(world, write({"renamed": NOTES["first"], **TRAINING}), "dev")
    add_file(world, b"Mira Tolvane\nLake Enne\nDavo\nPort Elsby\n" + "ليلى\nتونس\n".encode(), "gazetteer")
    add_file(world, write(TRAINING))
    if not gold_first:
        add_gold(world.evaluation, Incoming("gold.zip", as_brat(NOTES)), world.organizer)
    assert offered(world) == ["train"]


def test_another_zip_of_several_files_is_held_back_though_it_reads_as_a_corpus():
    world = World(gold=as_brat(NOTES), scheme="nested")
    files = nerscore.read_members(as_brat(TRAINING)) | {"notes.conf": as_json(NOTES)}
    add_file(world, nerscore.pack_members(files), "other")
    assert (bool(world.task.datasets.get().arrays), offered(world)) == (True, [])


def test_unrelated_files_are_not_compared_in_full(monkeypatch):
    def text(seed):
        letters = random.Random(seed)
        words = ["".join(letters.choices("abcdefgh", k=9)) for _ in range(2000)]
        return [f"{one}/B-PER {other}" for one, other in zip(words[::2], words[1::2], strict=True)]

    world, compared, compare = World(gold=germeval(text(0))), [], Fingerprint.shared_with
    monkeypatch.setattr(Fingerprint, "shared_with", lambda *both: compared.append(1) or compare(*both))
    add_file(world, germeval(text(1)))
    world.add_subtask("second", germeval(text(2)))
    assert compared == []
    add_file(world, germeval(text(3) + text(2)[:30]), "dev")
    assert (len(compared), round(GoldLeak.objects.get().share, 2)) == (1, 0.03)

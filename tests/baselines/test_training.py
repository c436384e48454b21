import subprocess
import sys
from dataclasses import replace

import pytest

import nerbaselines
import nerscore
from nerbaselines import BaselineError, training
from nerbaselines.progress import Progress
from nerbaselines.recipes import Recipe
from nerbaselines.tuning import tuned
from tests.baselines.corpora import f1, made_up

ONLY_GPE = nerscore.SCHEMES["conll"].with_classes(["GPE"])


@pytest.mark.parametrize("scheme", ["conll", "germeval", "cnec2"])
def test_fast_finds_unseen_names_on_every_level(trained, scheme):
    assert f1(nerbaselines.load(trained(scheme)), made_up(scheme, seed=1)) == 100


def test_paper_finds_unseen_names(trained):
    assert f1(nerbaselines.load(trained("conll", "paper")), made_up("conll", seed=1)) == 100


def test_paper_looks_only_inside_entities_of_several_words(trained):
    text = nerscore.Corpus.from_sentences(
        [["the", "University", "of", "Kalo", "opened", "."], ["our", "team", "Miru", "won", "."]], "germeval"
    )
    run = nerbaselines.load(trained("germeval", "paper")).tag(text)
    assert set(run.spans) == {(1, 4, "ORG", 0), (3, 4, "LOC", 1), (8, 9, "ORG", 0)}


def test_paper_stops_at_the_second_level(trained):
    gold = made_up("cnec2", seed=1)
    run = nerbaselines.load(trained("cnec2", "paper")).tag(gold.without_labels())
    assert set(run.spans) == {span for span in gold.spans if span[3] < 2}


def test_the_seed_alone_decides_the_file(trained, path):
    nerbaselines.train(made_up("germeval"), path, language="none")
    assert path.read_bytes() == trained("germeval").read_bytes()
    nerbaselines.train(made_up("germeval"), path, language="none", seed=1)
    assert path.read_bytes() != trained("germeval").read_bytes()


def test_development_data_is_scored_but_not_learned_from(trained, path):
    dev = made_up("conll", 20, seed=2)
    dev = dev.with_spans((start, end, name.replace("LOC", "GPE"), 0) for start, end, name, _ in dev.spans)
    model = nerbaselines.train(made_up("conll"), path, dev=dev, language="none")
    assert 0 < model.dev_score == f1(model, dev) < 100
    assert (model.tagger.outer.states != nerbaselines.load(trained("conll")).tagger.outer.states).nnz == 0


def test_tuning_corrects_a_model_that_finds_too_little(trained):

    model = nerbaselines.load(trained("conll"))
    timid = replace(model, tagger=replace(model.tagger, eagerness=(-5.0, 0.0)))
    dev = made_up("conll", 600, seed=3)
    assert f1(timid, dev) == 0
    assert f1(tuned(timid, dev, Progress()), dev) > 95


def test_a_tasks_own_classes_stay_with_the_model(path):
    scheme = nerscore.SCHEMES["germeval"].with_classes(["GENE", "CELL"])
    corpus = nerscore.Corpus.from_sentences([["the", "p53", "gene"]], scheme).with_spans([(1, 2, "GENE", 0)])
    nerbaselines.train(corpus, path)
    assert f1(nerbaselines.load(path), corpus) == 100


@pytest.mark.parametrize("recipe", ["fast", "paper"])
@pytest.mark.parametrize(
    "entities",
    [[(0, 1, "LOC", 0)], [(0, 1, "ORG", 0), (0, 1, "LOC", 1)]],
    ids=["outer", "both"],
)
def test_one_word_is_enough_to_get_a_valid_model(path, recipe, entities):
    corpus = nerscore.Corpus.from_sentences([["Wien"]], "germeval").with_spans(entities)
    nerbaselines.train(corpus, path, recipe=recipe)
    run = nerbaselines.load(path).tag(corpus.without_labels())
    assert run.tokens() == ["Wien"]
    assert set(run.spans) <= set(entities)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipe": "best"}, "no recipe 'best'"),
        ({"language": "German"}, "no lemmas for the language 'German'"),
        ({"columns": [0]}, "column does not exist"),
        ({"seed": -1}, "seed must be"),
        ({"encoder": "bert"}, "uses no encoder"),
        ({"epochs": 2}, "Only the finetune recipe has epochs"),
        ({"recipe": "finetune", "epochs": 0}, "from 1 to 100"),
        ({"dev": made_up("cnec2", 5)}, "development data follows cnec2"),
        ({"dev": nerscore.read_gold(b"Wien B-GPE", scheme=ONLY_GPE)}, "different class lists"),
        ({"dev": made_up("conll", 5).without_labels()}, "needs words and entities"),
    ],
)
def test_a_wrong_option_is_named(path, options, message):
    with pytest.raises(BaselineError, match=message):
        nerbaselines.train(made_up("conll", 5), path, **options)
    assert not list(path.parent.iterdir())


def test_data_without_entities_or_words_is_refused(path):
    with pytest.raises(BaselineError, match="no entities"):
        nerbaselines.train(made_up("conll").without_labels(), path)
    orphan = nerscore.Corpus.from_sentences([["Wien"]], "germeval").with_spans([(0, 1, "LOC", 1)])
    with pytest.raises(BaselineError, match=r"nothing to learn.*inside no outer entity"):
        nerbaselines.train(orphan, path)
    with pytest.raises(BaselineError, match="no words"):
        nerbaselines.train(nerscore.read_gold(b"B-PER\nO\n"), path)


def test_data_past_a_limit_is_refused(path, monkeypatch):
    many = nerscore.Corpus.from_sentences([["x"] * 151], "conll")
    with pytest.raises(BaselineError, match="151 classes; the limit is 150"):
        nerbaselines.train(many.with_spans((n, n + 1, f"C{n}", 0) for n in range(151)), path)
    monkeypatch.setattr(training, "MOST_TOKENS", 150)
    with pytest.raises(BaselineError, match="151 tokens; the limit is 150"):
        nerbaselines.train(many.with_spans([(0, 1, "PER", 0)]), path)


def test_an_unwritable_model_fails_before_any_work(tmp_path):
    reports = []
    for target in (tmp_path / "missing" / "model", tmp_path):
        with pytest.raises(BaselineError, match=r"cannot be written|not a plain file"):
            nerbaselines.train(made_up("conll"), target, progress=lambda *report: reports.append(report))
    assert not reports


def test_the_encoder_recipe_says_what_to_install(path, monkeypatch):
    monkeypatch.setattr(Recipe, "available", False)
    with pytest.raises(BaselineError, match=r"\[encoder\]"):
        nerbaselines.train(made_up("conll"), path, recipe="encoder")


def test_listing_the_recipes_loads_nothing_heavy():
    script = (
        "import sys, nerbaselines; [recipe.available for recipe in nerbaselines.RECIPES.values()];"
        "print({'numpy', 'simplemma', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_defaults_learn_real_nested_czech(corpora, path):
    lines = (corpora / "cnec2.0/named_ent_train.txt").read_bytes().splitlines(keepends=True)
    model = nerbaselines.train(nerscore.read_gold(b"".join(lines[::20])), path)
    assert model.language == "cs"
    assert f1(model, nerscore.read_gold(corpora / "cnec2.0/named_ent_dtest.txt")) > 50

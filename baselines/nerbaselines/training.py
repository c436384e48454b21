"""The training pipeline that all recipes share."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from nerbaselines.crf.tags import TagSet
from nerbaselines.encoder import FinetunedReader, Reader, finetune_reader, prepare_torch, train_reader
from nerbaselines.entities import Entities, learnable_entities
from nerbaselines.errors import BaselineError
from nerbaselines.evidence import study
from nerbaselines.features.gazetteers import read_gazetteer
from nerbaselines.files import check_writable
from nerbaselines.languages import LANGUAGES, NO_LANGUAGE, guess_language
from nerbaselines.layout import Layout, column_kinds
from nerbaselines.model import Model
from nerbaselines.nesting import level_tags, train_tagger
from nerbaselines.progress import Listener, Progress
from nerbaselines.recipes import DEFAULT_ENCODER, RECIPES, Recipe
from nerbaselines.storage import save
from nerbaselines.text import Text
from nerbaselines.tokens import tokenize
from nerbaselines.tuning import scored, tuned
from nerscore import Corpus

MOST_TOKENS = 3_000_000
MOST_CLASSES = 150
MOST_EPOCHS = 100


def train(
    corpus: Corpus,
    model: str | os.PathLike[str],
    *,
    recipe: str = "fast",
    language: str | None = None,
    dev: Corpus | None = None,
    gazetteers: Sequence[str | os.PathLike[str]] = (),
    seed: int = 0,
    encoder: str | None = None,
    columns: Sequence[int] | None = None,
    epochs: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Listener | None = None,
) -> Model:
    """Trains on `corpus`, writes the file `model`, and returns what it wrote.

    `dev` is only tuned and scored on. `columns` limits which of `corpus.columns` may be read.
    `progress` gets the share done and the stage; an exception from it stops training and leaves no model.
    `finetune` keeps its state in the file `checkpoint`, goes on from there, and removes it when done.
    """
    chosen = _recipe(recipe, encoder, epochs)
    _check_data(corpus, dev, seed)
    kept = Path(checkpoint) if checkpoint and chosen.finetunes else None
    for path in filter(None, [Path(model), kept]):
        check_writable(path)
    lists = [read_gazetteer(Path(path)) for path in gazetteers]
    overall = Progress(progress, "Preparing")
    overall(0)
    layout = _layout(corpus, chosen, language, columns)
    if dev is not None:
        _check_columns(layout, dev)
    reading_cost = 30 * chosen.uses_encoder
    dev_cost = 0 if dev is None else (reading_cost + 6) * dev.token_count / corpus.token_count
    costs = [reading_cost * (20 if chosen.finetunes else 1), 2, 8]
    reading, studying, learning, tuning, saving = overall.split([*costs, dev_cost, 0.1])

    layout, text, entities = _examples(corpus, layout, chosen)
    levels, tag_set = entities.levels, TagSet(len(entities.classes), chosen.learner.marks)
    tags = level_tags(levels, tag_set, text.sentences.token_count)
    encoder = encoder or DEFAULT_ENCODER
    reader: Reader | FinetunedReader | None = None
    guesses = None
    if chosen.finetunes:
        reader = finetune_reader(encoder, text, tags, len(tag_set), seed, epochs, kept, reading)
    elif chosen.uses_encoder:
        reader, guesses = train_reader(encoder, text, tags, len(tag_set), seed, reading)
    spans = list(chain.from_iterable(levels))
    knowledge, evidence = study(text, spans, lists, chosen.as_published, studying.named("Making features"))
    random = np.random.default_rng(seed)
    tagger = train_tagger(replace(evidence, guesses=guesses), levels, tag_set, chosen, random, learning)
    trained = Model(
        recipe, corpus.scheme, entities.classes, layout, knowledge, reader, tagger, warnings=entities.warnings
    )
    if dev is not None:
        trained = (scored if chosen.as_published else tuned)(trained, dev, tuning.named("Tuning"))
    # The last report comes before the file exists, so that an exception from it leaves none.
    saving.named("Saving")(1)
    save(trained, Path(model))
    if kept:
        kept.unlink(missing_ok=True)
    return trained


def _examples(corpus: Corpus, layout: Layout, recipe: Recipe) -> tuple[Layout, Text, Entities]:
    """The layout, now knowing what the tokens showed, and the text and entities to learn from."""
    tokens = tokenize(corpus)
    entities = learnable_entities(corpus, tokens, recipe)
    if not entities.levels:
        raise BaselineError(f"There is nothing to learn. {' '.join(entities.warnings)}")
    joined = tokens.sentences.joined_by(entities.levels[0])
    layout = replace(
        layout,
        entities_cross_sentences=len(joined.bounds) < len(tokens.sentences.bounds),
        reads_spaces=bool(tokens.attached.any()),
    )
    return layout, replace(layout.text_of(corpus, tokens), joined_sentences=joined), entities


def _recipe(name: str, encoder: str | None, epochs: int | None) -> Recipe:
    if name not in RECIPES:
        raise BaselineError(f"There is no recipe {name!r}. Choose one of {', '.join(RECIPES)}.")
    recipe = RECIPES[name]
    if encoder and not recipe.uses_encoder:
        raise BaselineError(f"The {name} recipe uses no encoder. Choose encoder or finetune, or name none.")
    if epochs is not None and not (recipe.finetunes and 1 <= epochs <= MOST_EPOCHS):
        raise BaselineError(f"Only the finetune recipe has epochs, from 1 to {MOST_EPOCHS}.")
    if recipe.uses_encoder:
        prepare_torch()
    return recipe


def _check_data(corpus: Corpus, dev: Corpus | None, seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise BaselineError(f"The seed must be from 0 to {2**32 - 1}.")
    if not corpus.text.has_words:
        raise BaselineError("The training data has tags but no words. Use a file that has both.")
    if not len(corpus.spans):
        raise BaselineError("The training data has no entities, so there is nothing to learn.")
    for count, limit, things in (
        (corpus.token_count, MOST_TOKENS, "tokens"),
        (len(corpus.spans.class_counts()), MOST_CLASSES, "classes"),
    ):
        if count > limit:
            raise BaselineError(f"The training data has {count:,} {things}; the limit is {limit:,}.")
    if dev is None:
        return
    if not dev.scheme.scores_like(corpus.scheme):
        raise BaselineError(
            f"The training data follows the {corpus.scheme.identity} scheme, "
            f"but the development data follows {dev.scheme.identity}. Read both under one scheme."
        )
    if set(dev.scheme.classes) != set(corpus.scheme.classes):
        raise BaselineError(
            "The training and the development data have different class lists. Give both one."
        )
    if not dev.text.has_words or not len(dev.spans):
        raise BaselineError("The development data needs words and entities. Use a labelled file, or none.")


def _layout(corpus: Corpus, recipe: Recipe, language: str | None, columns: Sequence[int] | None) -> Layout:
    if language and language != NO_LANGUAGE and language not in LANGUAGES:
        raise BaselineError(
            f"There are no lemmas for the language {language!r}. "
            f"Choose {NO_LANGUAGE!r} or one of {', '.join(sorted(LANGUAGES))}."
        )
    present = range(len(corpus.columns))
    if not set(columns or ()) <= set(present):
        raise BaselineError(
            f"A chosen column does not exist: the training data has {len(present)} besides words and tags."
        )
    if not language and not recipe.as_published:
        language = guess_language(corpus.tokens())
    kinds = column_kinds(corpus, present if columns is None else columns, lemmas_only=recipe.as_published)
    return Layout(language if language in LANGUAGES else None, kinds)


def _check_columns(layout: Layout, dev: Corpus) -> None:
    try:
        layout.places_in(dev)
    except BaselineError as error:
        raise BaselineError(f"The development data does not fit the training data. {error}") from None

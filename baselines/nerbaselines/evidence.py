"""Everything that the CRFs see of a text, and what a model keeps in order to work that out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from nerbaselines.columns import Column
from nerbaselines.crf.tags import Span
from nerbaselines.features.casing import Casing, casing_features
from nerbaselines.features.dictionary import dictionary_features
from nerbaselines.features.gazetteers import Gazetteer, gazetteer_features
from nerbaselines.features.guesses import Guesses
from nerbaselines.features.matrix import Feature, FeatureMatrix
from nerbaselines.features.memory import Findings, Memory, Recall, memory_cues, memory_features
from nerbaselines.features.paper import paper_features
from nerbaselines.features.runs import run_features
from nerbaselines.features.words import word_features
from nerbaselines.progress import Progress
from nerbaselines.text import Text

# About how many features a recipe makes; only the progress bar depends on it.
TYPICAL_FEATURES = 130


@dataclass(frozen=True)
class Evidence:
    text: Text
    features: FeatureMatrix
    # What an inner CRF also sees paired with the class of the entity around.
    cues: Sequence[Column] = field(default_factory=list)
    guesses: Guesses | None = None


@dataclass(frozen=True)
class PaperKnowledge:
    gazetteers: Sequence[Gazetteer]

    def evidence(self, text: Text, progress: Progress) -> Evidence:
        features = chain(paper_features(text), gazetteer_features(text, self.gazetteers))
        return Evidence(text, _matrix(features, text, progress))


@dataclass(frozen=True)
class FastKnowledge:
    gazetteers: Sequence[Gazetteer]
    memory: Memory
    casing: Casing

    def evidence(self, text: Text, progress: Progress) -> Evidence:
        return _fast_evidence(text, self.gazetteers, Recall(text).look_up(self.memory), self.casing, progress)


@dataclass(frozen=True)
class NoKnowledge:
    """Of a `finetune` model of format 2, whose CRFs have no weights."""

    def evidence(self, text: Text, progress: Progress) -> Evidence:
        return Evidence(text, FeatureMatrix.blank(text.sentences.token_count))


Knowledge = PaperKnowledge | FastKnowledge | NoKnowledge


def study(
    text: Text, spans: Sequence[Span], gazetteers: Sequence[Gazetteer], as_published: bool, progress: Progress
) -> tuple[Knowledge, Evidence]:
    """What there is to keep of a training text, and its evidence as if it were a new one."""
    if as_published:
        published = PaperKnowledge(gazetteers)
        return published, published.evidence(text, progress)
    recall = Recall(text)
    memory = recall.learn(spans, np.ones(text.sentences.token_count, bool))
    progress(0)
    evidence = _fast_evidence(text, gazetteers, recall.look_up_in_other_folds(spans), None, progress)
    return FastKnowledge(gazetteers, memory, Casing.of(text)), evidence


def _fast_evidence(
    text: Text, gazetteers: Sequence[Gazetteer], findings: Findings, casing: Casing | None, progress: Progress
) -> Evidence:
    features = chain(
        word_features(text),
        run_features(text),
        dictionary_features(text),
        memory_features(text, findings),
        casing_features(text, casing),
        gazetteer_features(text, gazetteers),
    )
    cues = [text.shapes.column, text.lemmas.column, *memory_cues(findings)]
    return Evidence(text, _matrix(features, text, progress), cues)


def _matrix(features: Iterator[Feature], text: Text, progress: Progress) -> FeatureMatrix:
    listed = []
    for each in features:
        listed.append(each)
        progress(min(len(listed) / TYPICAL_FEATURES, 0.9))
    return FeatureMatrix.of(listed, text.sentences.token_count)

"""Any number of different runs on the GermEval test set, made from the four real ones."""

from collections.abc import Iterator

import numpy as np

import nerscore
from benchmarks.timing import CORPORA
from nerscore.arrays import Ints

FOLDER = CORPORA / "germeval2014"
GOLD = FOLDER / "NER-de-test.tsv"
REAL_RUNS = [FOLDER / "runs" / f"{name}.tsv" for name in ("microner", "bilstm", "germaner", "stanford")]


def blended_runs(gold: nerscore.Corpus, count: int) -> list[nerscore.Corpus]:
    return list(blend([gold, *(nerscore.read_run(path, gold) for path in REAL_RUNS)], count))


def blend(sources: list[nerscore.Corpus], count: int, seed: int = 1) -> Iterator[nerscore.Corpus]:
    """Runs that each take every sentence from the gold or a real run, in proportions of their own."""
    gold = sources[0]
    for chosen in _choices(gold.sentence_count, count, seed):
        parts = [
            source.spans.take(chosen[gold.text.sentences_of(source.spans.start)] == index)
            for index, source in enumerate(sources)
        ]
        yield gold.with_spans(nerscore.Spans.concatenated(parts))


def blended_files(copies: int, count: int) -> Iterator[bytes]:
    """The files of such runs, on so many copies of the test set."""
    gold = nerscore.read_gold(GOLD)
    sources = [gold, *(gold.with_spans(nerscore.read_run(path, gold).spans) for path in REAL_RUNS)]
    sentences = [nerscore.write(source).strip().split(b"\n\n") * copies for source in sources]
    for chosen in _choices(copies * gold.sentence_count, count):
        yield b"\n\n".join(sentences[source][i] for i, source in enumerate(chosen.tolist())) + b"\n"


def _choices(sentences: int, count: int, seed: int = 1) -> Iterator[Ints]:
    """For each run, the source of each sentence: 0 for the gold, and from 1 the real runs."""
    generator = np.random.default_rng(seed)
    for _ in range(count):
        shares = generator.dirichlet([1, 3, 1, 1, 1])
        yield generator.choice(len(shares), sentences, p=shares)


def with_33_classes(corpus: nerscore.Corpus) -> nerscore.Corpus:
    """The outer level as a flat corpus. An entity's class and its sentence decide its new class."""
    outer = corpus.spans.take(corpus.spans.level == 0)
    label = (5 * outer.label + corpus.text.sentences_of(outer.start) % 5) % 33
    spans = nerscore.Spans.of([f"C{number}" for number in range(33)], outer.start, outer.end, label)
    return nerscore.Corpus.unlabelled(corpus.text, nerscore.SCHEMES["conll"]).with_spans(spans)

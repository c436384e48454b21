import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nerscore
from nerscore.official import conlleval, nereval
from nerscore.strings import Strings
from tests.scorer import naive
from tests.scorer.files import BRACKETS, CONLL, GERMEVAL, counts
from tests.scorer.strategies import (
    cnec_spans,
    corpora_of,
    corpus_of,
    flat_spans,
    lengths,
    sentences_of,
    tags_of,
)


def all_counts(result):
    for metric in result.metrics.values():
        assert tuple(metric.per_sentence.sum(axis=0)) == counts(metric)
        if metric.classes:
            assert tuple(map(sum, zip(*map(counts, metric.classes.values()), strict=True))) == counts(metric)
    return {name: counts(metric) for name, metric in result.metrics.items()}


@given(st.data(), lengths, st.sampled_from(["BI", "BIES", "BILUM"]))
def test_flat_metrics_equal_the_naive_scorer(data, sizes, prefixes):
    gold, run = (data.draw(sentences_of(tags_of(prefixes, ["X", "Y"]), sizes)) for _ in range(2))
    expected = naive.conll(gold, run)
    assert all_counts(nerscore.score(gold, run)) == expected | {"macro": expected["conll"]}


@given(st.data(), lengths)
def test_germeval_metrics_equal_the_naive_scorer(data, sizes):
    tags = tags_of("BI", ["LOC", "LOCpart", "PER"])
    run = data.draw(sentences_of(st.tuples(tags, tags), sizes))
    gold = [[["O", "O"] for _ in range(size)] for size in sizes]
    for sentence in gold:
        for level in (0, 1):
            for start, end, name in data.draw(flat_spans(0, len(sentence), ["LOC", "LOCpart"])):
                for token in range(start, end):
                    sentence[token][level] = f"{'B' if token == start else 'I'}-{name}"
    assert all_counts(nerscore.score(gold, run, scheme="germeval")) == naive.germeval(gold, run)


@given(st.data(), lengths)
def test_cnec_metrics_equal_the_naive_scorer(data, sizes):
    gold, run = data.draw(cnec_spans(sizes)), data.draw(cnec_spans(sizes))
    sentences = [["a"] * size for size in sizes]
    result = nerscore.score(corpus_of(sentences, "cnec2", gold), corpus_of(sentences, "cnec2", run))
    assert all_counts(result) == naive.cnec(gold, run, nerscore.SCHEMES["cnec2"].classes)


@given(st.data(), lengths, st.sampled_from(["BI", "BIES"]))
def test_flat_scores_equal_seqeval(data, sizes, prefixes):
    from seqeval.metrics import f1_score, precision_score, recall_score

    gold, run = (data.draw(sentences_of(tags_of(prefixes, ["X", "Y"]), sizes)) for _ in range(2))
    ours = nerscore.score(gold, run).metrics["conll"]
    theirs = [
        100 * measure(gold, run, zero_division=0) for measure in (precision_score, recall_score, f1_score)
    ]
    assert [ours.precision, ours.recall, ours.f1] == pytest.approx(theirs)


@pytest.mark.parametrize("scheme", ["germeval", "cnec2", "conll"])
@given(data=st.data())
@settings(max_examples=60)
def test_writing_then_reading_keeps_the_corpus(scheme, data):
    corpus = data.draw(corpora_of(scheme))
    lossy = {"germeval": ["conll"], "cnec2": ["conll", "germeval"], "conll": []}[scheme]
    # These cannot hold every token, and have tests of their own.
    lossy += ["hipe", "brat", "label-studio"]
    for format in [name for name in nerscore.FORMATS if name not in lossy]:
        written = nerscore.write(corpus, format)
        assert nerscore.losses(corpus, format) == []
        # These must be named: two levels under a flat scheme, and entities whose text may look like tags.
        ambiguous = (scheme, format) == ("conll", "germeval") or format == "nametag-vertical"
        for named in [format] if ambiguous else [format, None]:
            assert list(nerscore.read_run(written, corpus, format=named).written) == list(corpus.written)
            if format not in ("tags", "nametag-vertical"):
                assert (
                    nerscore.read_gold(written, scheme=scheme, format=named).sentences() == corpus.sentences()
                )
    assert list(nerscore.Corpus.from_bytes(corpus.to_bytes()).written) == list(corpus.written)


@given(
    st.lists(
        st.tuples(
            *[
                st.builds(
                    str.__add__,
                    st.sampled_from(["", "a" * 7, "a" * 15, "a" * 62]),
                    st.text("abé", max_size=4),
                )
            ]
            * 2
        )
    )
)
def test_strings_compare_and_code_as_python_does(pairs):
    left, right = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    strings = Strings.from_list(left)
    assert strings.differing(Strings.from_list(right)).tolist() == [
        i for i, (a, b) in enumerate(pairs) if a != b
    ]
    names, codes = strings.coded()
    assert sorted(names) == sorted(set(left))
    assert [names[code] for code in codes] == left == strings.to_list()


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("run"), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


GOLDS = [nerscore.read_gold(data) for data in (b"-DOCSTART- O\n\n" + CONLL, GERMEVAL, BRACKETS)]
SEEDS = [(gold, nerscore.write(gold, format)) for gold in GOLDS for format in nerscore.FORMATS]
SEEDS += [(GOLDS[0], gzip.compress(CONLL, mtime=0)), (GOLDS[0], zipped(CONLL))]
PIECES = [bytes([byte]) for byte in b'\t\n\r "#<>|-OBI019,{}[]:&\0\xff'] + [
    b"",
    b"\n\n",
    b"-DOCSTART-",
    b"B-PER",
]
PIECES += [b"\tO", b"token\ttag\n", b"</ne>", b"null", b"9" * 30, b"\\ud800"]


def try_every_use(gold, data):
    """Each use must work or raise our own error."""
    uses = [
        lambda: nerscore.score(gold, data).to_json(),
        lambda: nerscore.score(data, data).to_json(),
        lambda: nerscore.write(
            nerscore.Corpus.from_bytes(nerscore.read_gold(data, scheme=gold.scheme).to_bytes())
        ),
        lambda: nerscore.write_text(nerscore.read_text(data)),
        lambda: conlleval.report(data, "joined"),
        lambda: nereval.report(data, "joined"),
    ]
    refusals = []
    for use in uses:
        try:
            use()
        except nerscore.Refusal as refusal:
            refusals.append(refusal)
    for refusal in refusals:
        assert 1 <= len(refusal.problems) <= 20
        assert all(str(problem).isprintable() for problem in refusal.problems)


@given(st.sampled_from(SEEDS), st.randoms(use_true_random=False))
@settings(max_examples=600)
def test_a_mutated_file_scores_or_is_refused(seed, random):
    gold, data = seed
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(data))
        data = data[:start] + random.choice(PIECES) + data[start + random.choice([0, 1, 3, 20, 500]) :]
    try_every_use(gold, data)

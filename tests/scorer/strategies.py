"""Random tags, nested spans and corpora."""

from itertools import accumulate

from hypothesis import strategies as st

from nerscore import Corpus

AWKWARD_TOKENS = [
    '"',
    "#",
    "#x",
    "NA",
    "null",
    "O",
    "I",
    "0",
    "1",
    "\xad",
    "\x85",
    "\x96",
    "\u2028",
    "\u200b",
    "<",
]
AWKWARD_TOKENS += [
    ">",
    "&",
    "&lt;",
    "{",
    "é",
    "e\u0301",
    "Tag",
    "word",
    "-",
    "|",
    "B-PER",
    "_",
    "x" * 70,
    "<doc>",
]
CNEC_LABELS = ["P", "T", "A", "C", "pf", "ps", "gu", "ic", "mi", "mn", "nc", "ah", "ty", "?", "s"]

lengths = st.lists(st.integers(1, 7), min_size=1, max_size=4)


def tags_of(prefixes, classes):
    return st.sampled_from(["O"] * 4 + [f"{prefix}-{name}" for prefix in prefixes for name in classes])


def sentences_of(items, sizes):
    return st.tuples(*(st.lists(items, min_size=size, max_size=size) for size in sizes)).map(list)


@st.composite
def flat_spans(draw, start, end, classes):
    spans = []
    while start < end:
        stop = draw(st.integers(start + 1, end))
        if draw(st.booleans()):
            spans.append((start, stop, draw(st.sampled_from(classes))))
        start = stop
    return spans


@st.composite
def nested_spans(draw, start, end, depth=3):
    """Outer first."""
    spans = []
    for span in draw(flat_spans(start, end, CNEC_LABELS)) if depth else []:
        spans += [span, *draw(nested_spans(span[0], span[1], depth - 1))]
    return spans


@st.composite
def cnec_spans(draw, sizes):
    """(sentence, start, end, label), with a type on the first token so that it is not a flat run."""
    spans = [(0, 0, 1, "pf")]
    for sentence, size in enumerate(sizes):
        spans += [(sentence, *span) for span in draw(nested_spans(int(sentence == 0), size))]
    return spans


def corpus_of(sentences, scheme, spans):
    """From (sentence, start, end, class) and perhaps a level."""
    starts = [0, *accumulate(map(len, sentences))]
    placed = [(starts[s] + a, starts[s] + b, name, *(level or [0])) for s, a, b, name, *level in spans]
    return Corpus.from_sentences(sentences, scheme).with_spans(placed)


@st.composite
def corpora_of(draw, scheme):
    """Inner GermEval spans lie inside outer ones, which every format can hold."""
    sizes = draw(lengths)
    # Most tokens are ordinary: a text that is nearly all tags or numbers is ambiguous in columns.
    awkward = draw(sentences_of(st.sampled_from(AWKWARD_TOKENS), sizes))
    sentences = [*awkward, ["slovo"] * (sum(sizes) + 1)]
    if scheme == "cnec2":
        return corpus_of(sentences, scheme, draw(cnec_spans(sizes)))
    classes = ["PER", "LOCderiv", "OTH"] if scheme == "germeval" else ["PER", "loc-site", "O", "Měst&o"]
    spans = [(len(sizes), 0, 1, "PER", 0)]
    for sentence, size in enumerate(sizes):
        for start, end, name in draw(flat_spans(0, size, classes)):
            spans.append((sentence, start, end, name, 0))
            inner = draw(flat_spans(start, end, classes)) if scheme == "germeval" else []
            spans += [(sentence, *span, 1) for span in inner]
    return corpus_of(sentences, scheme, spans)

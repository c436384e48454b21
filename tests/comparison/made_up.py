"""Small invented corpora, and runs that spoil them at random."""

import random
import re

import nerscore

CLASSES = {
    "germeval": ["PER", "LOC", "LOCderiv", "ORG"],
    "cnec2": ["pf", "ps", "gu", "P", "ic"],
    "conll": ["PER", "LOC", "ORG"],
}
HOSTILE_NAMES = [
    "Příliš žluťoučký kůň",
    "</script><script>alert(1)</script>",
    '<a href="/x">link</a>',
    "007",
    "%{x} $a^2$ &amp;",
    r"\input{x} #_~^ $\bad{$",
    "=SUM(A1)",
    "Москва 東京",
    "var(--text)",
    "gold",
]


def blank(scheme, sentences=1, length=8):
    words = [[f"w{(sentence * 5 + i) % 23}" for i in range(length)] for sentence in range(sentences)]
    return nerscore.Corpus.from_sentences(words, scheme)


def random_spans(rng, scheme, first):
    """Valid spans for the sentence of eight words that starts at `first`."""
    spans, start = [], first + rng.randrange(3)
    while (end := start + rng.randint(1, 4)) <= first + 8:
        spans.append((start, end, rng.choice(CLASSES[scheme]), 0))
        if scheme != "conll" and rng.random() < 0.4:
            inner = rng.randrange(start, end)
            spans.append((inner, rng.randint(inner + 1, end), rng.choice(CLASSES[scheme]), 1))
        start = end + rng.randrange(3)
    return spans


def contestants(scheme, qualities, sentences=40, seed=0):
    """A gold, and for each quality a run that has this share of its sentences right."""
    rng, text = random.Random(seed), blank(scheme, sentences)
    truth = [random_spans(rng, scheme, 8 * i) for i in range(sentences)]

    def labelled(quality):
        parts = [
            right if rng.random() < quality else random_spans(rng, scheme, 8 * i)
            for i, right in enumerate(truth)
        ]
        return text.with_spans(span for part in parts for span in part)

    return labelled(1), [labelled(quality) for quality in qualities]


def scheme_with(entities, **metrics):
    return nerscore.scheme_from_values({"entities": entities, "metrics": metrics})


def every_metric(entities):
    """A scheme with each matcher under each average that it allows."""
    metrics = {
        f"{match}-{average}": {"match": match, "average": average}
        for match, matcher in nerscore.MATCHERS.items()
        for average, allowed in (
            ("micro", True),
            ("classes", matcher.by_class),
            ("documents", matcher.adds_up),
        )
        if allowed
    }
    return scheme_with(entities, **metrics)


def raw_contestants(scheme, systems=3, documents=20, seed=0):
    """A gold and runs on raw text. Their entities nest, cross, have gaps and reach across lines."""
    rng, content = random.Random(seed), "Ansa Orl und\r\nTovi Marn aus Elsby"
    text = nerscore.Corpus.from_documents({f"doc{i}": content for i in range(documents)}, scheme)
    words = [match.span() for match in re.finditer(r"\S+", content)]

    def entity(document):
        first = rng.randrange(len(words))
        last, shift = rng.randrange(first, min(first + 3, len(words))), document * (len(content) + 1)
        fragments = [words[first], words[last]] if rng.random() < 0.2 else [(words[first][0], words[last][1])]
        return [(start + shift, end + shift) for start, end in fragments], rng.choice(CLASSES["conll"])

    truth = [(document, entity(document)) for document in range(documents) for _ in range(rng.randrange(4))]

    def labelled(quality):
        entities = [each if rng.random() < quality else entity(document) for document, each in truth]
        entities += [entity(document) for document in range(documents) if rng.random() > (1 + quality) / 2]
        return text.with_spans(nerscore.Spans.from_fragments(entities))

    return labelled(1), [labelled(0.8 - 0.2 * i) for i in range(systems)]


def comparison(scheme="germeval", names=("A", "B", "C"), **options):
    gold, runs = contestants(scheme, [0.9 - 0.7 * i / len(names) for i in range(len(names))])
    return nerscore.compare(gold, dict(zip(names, runs, strict=True)), **{"trials": 200, **options})

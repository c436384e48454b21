"""Small made-up corpora whose entities a working tagger must find, also under names it has never seen."""

from random import Random

import nerscore

SYLLABLES = ["ka", "lo", "mi", "ru", "ten", "sa", "vo", "ni", "dur", "pe", "bal", "zo"]

# A word in braces is a fresh name. Entities are (start, end, class, level).
FLAT = [
    ("yesterday mister {} {} spoke .", [(2, 4, "PER", 0)]),
    ("we travel to {} by train .", [(3, 4, "LOC", 0)]),
    ("the firm {} {} {} hired mister {}", [(2, 5, "ORG", 0), (7, 8, "PER", 0)]),
    ("nothing happened here .", []),
]
TWO_LEVEL = [
    *FLAT,
    ("the University of {} opened .", [(1, 4, "ORG", 0), (3, 4, "LOC", 1)]),
    ("our team {} won .", [(2, 3, "ORG", 0), (2, 3, "LOC", 1)]),
]
NESTED = [
    ("yesterday mister {} {} spoke .", [(2, 4, "P", 0), (2, 3, "pf", 1), (3, 4, "ps", 1)]),
    ("we travel to {} by train .", [(3, 4, "gu", 0)]),
    (
        "the Museum of {} {} opened .",
        [(1, 5, "ic", 0), (3, 5, "P", 1), (3, 4, "pf", 2), (4, 5, "ps", 2)],
    ),
    ("nothing happened here .", []),
]
FRAMES = {"conll": FLAT, "germeval": TWO_LEVEL, "cnec2": NESTED}
KNOWN = {
    "LOC": "Berlin Madrid Prague Vienna Lisbon Warsaw Dublin Oslo Rome Athens Tokyo Cairo Moscow Munich",
    "PER": "Peter Maria Thomas Susan Robert Laura Michael Anna David Julia Martin Helen George Emma",
}
NEW = {
    "LOC": "Budapest Helsinki Hamburg Barcelona Amsterdam Stockholm Beijing Istanbul",
    "PER": "Richard Barbara Stephen Monica William Sarah Andrew Patricia",
}


def bare_names(names):
    pairs = sorted((name, label) for label, listed in names.items() for name in listed.split())
    corpus = nerscore.Corpus.from_sentences([["I", "like", name, "."] for name, _ in pairs], "conll")
    return corpus.with_spans((4 * n + 2, 4 * n + 3, label, 0) for n, (_, label) in enumerate(pairs))


def name(random):
    return "".join(random.choices(SYLLABLES, k=4)).capitalize()


def made_up(scheme, sentence_count=120, seed=0):
    random = Random(seed)
    sentences, entities, offset = [], [], 0
    for _ in range(sentence_count):
        frame, spans = random.choice(FRAMES[scheme])
        sentences.append([name(random) if word == "{}" else word for word in frame.split()])
        entities += [(offset + start, offset + end, label, level) for start, end, label, level in spans]
        offset += len(sentences[-1])
    return nerscore.Corpus.from_sentences(sentences, scheme).with_spans(entities)


def as_raw(corpus, scheme="nested"):
    """The same entities in two documents of running text. Each starts with two UTF-16 units in one."""
    tokens, half = corpus.tokens(), corpus.sentence_starts[corpus.sentence_count // 2]
    documents, starts = {"first": "😀\r\n", "second": "𠮷\n"}, []
    for place, token in enumerate(tokens):
        name = "first" if place < half else "second"
        starts.append(len(documents[name]) + (name == "second") * (len(documents["first"]) + 1))
        documents[name] += token + ("\n" if place + 1 in corpus.sentence_starts else " ")
    return nerscore.Corpus.from_documents(documents, scheme).with_spans(
        (starts[start], starts[end - 1] + len(tokens[end - 1]), label, level)
        for start, end, label, level in corpus.spans
    )


def look_alikes(seed, fields=lambda word, is_place: ()):
    """Places and other words that neither spelling nor context tells apart, and the places' names."""
    random = Random(seed)
    rows, places = [], []
    for _ in range(150):
        word, is_place = name(random), random.random() < 0.5
        places += [word] * is_place
        for token, entity in (("see", False), (word, is_place), ("today", False)):
            rows.append("\t".join([token, *fields(token, entity), "B-LOC" if entity else "O"]))
        rows.append("")
    return nerscore.read_gold("\n".join(rows).encode(), scheme="conll"), places


def f1(model, gold):
    """Through the written file, as a run is really scored."""
    text = gold.without_labels()
    run = nerscore.read_run(nerscore.write(model.tag(text)), text)
    return nerscore.score(gold, run).metrics[gold.scheme.ranking_metric].f1

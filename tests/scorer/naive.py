"""A slow scorer on Python sets, written straight from docs/metrics.md. It shares no code with nerscore.

A span is (sentence, start, end, class); each function returns (tp, fp, fn) by metric.
"""


def set_counts(gold, run):
    gold, run = set(gold), set(run)
    return len(gold & run), len(run - gold), len(gold - run)


def conll_spans(sentences):
    spans = []
    for number, tags in enumerate(sentences):
        is_open = False
        for position, tag in enumerate(tags):
            prefix, name = {"L": "E", "U": "S", "M": "I"}.get(tag[0], tag[0]), tag[2:]
            if prefix in "IE" and is_open and spans[-1][3] == name:
                spans[-1][2] = position + 1
            elif prefix != "O":
                spans.append([number, position, position + 1, name])
            is_open = prefix in "BI"
    return [tuple(span) for span in spans]


def lenient(gold, run):
    """Exact pairs, and then a maximum matching by augmenting paths."""
    exact = set(gold) & set(run)
    partner = {}

    def place(span, tried):
        for other in set(run) - exact:
            overlaps = (
                span[0] == other[0] and span[3] == other[3] and span[1] < other[2] and other[1] < span[2]
            )
            if overlaps and other not in tried:
                tried.add(other)
                if other not in partner or place(partner[other], tried):
                    partner[other] = span
                    return True
        return False

    tp = len(exact) + sum(place(span, set()) for span in set(gold) - exact)
    return tp, len(run) - tp, len(gold) - tp


def words(spans):
    return {(sentence, token, name) for sentence, start, end, name in spans for token in range(start, end)}


def flat(gold, run):
    return {
        "conll": set_counts(gold, run),
        "lenient": lenient(gold, run),
        "word": set_counts(words(gold), words(run)),
    }


def conll(gold, run):
    size = sum(map(len, gold))
    gold, run = conll_spans(gold), conll_spans(run)
    expected, found = (
        {(s, token): (token == start, name) for s, start, end, name in spans for token in range(start, end)}
        for spans in (gold, run)
    )
    wrong = sum(expected.get(place) != found.get(place) for place in expected.keys() | found.keys())
    return flat(gold, run) | {"accuracy": (size - wrong, wrong, wrong)}


def germeval_chunks(sentences, level, rename):
    """A chunk's class is the set of its tags' classes, so a mixed one equals no gold chunk."""
    chunks = []
    for number, pairs in enumerate(sentences):
        tags = [pair[level] for pair in pairs]
        for position, tag in enumerate(tags):
            if tag[0] == "I" and position and tags[position - 1] != "O":
                chunks[-1][2] = position + 1
                chunks[-1][3] |= {rename(tag[2:])}
            elif tag != "O":
                chunks.append([number, position, position + 1, frozenset({rename(tag[2:])}), level])
    return [tuple(chunk) for chunk in chunks]


def germeval(gold, run):
    def on(levels, rename=str):
        return set_counts(
            *([c for n in levels for c in germeval_chunks(side, n, rename)] for side in (gold, run))
        )

    expected, found = ([tag for pairs in side for pair in pairs for tag in pair] for side in (gold, run))
    wrong = sum(a != b for a, b in zip(expected, found, strict=True))
    return {
        "strict": on([0, 1]),
        "loose": on([0, 1], lambda name: name[:3]),
        "outer": on([0]),
        "inner": on([1]),
        "accuracy": (len(expected) - wrong, wrong, wrong),
    }


def around(spans, index):
    """The spans, written outer first, that lie around one."""
    sentence, start, end, _ = spans[index]
    return [span for span in spans[:index] if span[0] == sentence and span[1] <= start and end <= span[2]]


def has_flat_class(name):
    return name[0] in "agimopt" and name != "mi"


def flat_view(spans):
    spans = [span for span in spans if span[3] in ("P", "T") or has_flat_class(span[3])]
    return [(*span[:3], span[3][0].upper()) for index, span in enumerate(spans) if not around(spans, index)]


def innermost_view(spans):
    owners = {(s[0], token): s for s in spans if has_flat_class(s[3]) for token in range(s[1], s[2])}
    stretches = []
    for (sentence, token), owner in sorted(owners.items()):
        if owners.get((sentence, token - 1)) == owner:
            stretches[-1][2] += 1
        else:
            stretches.append([sentence, token, token + 1, owner[3][0].upper()])
    return [tuple(stretch) for stretch in stretches]


def cnec(gold, run, classes):
    sides = [[span for span in dict.fromkeys(side) if span[3] in classes] for side in (gold, run)]
    return {
        "structured": set_counts(*sides),
        "structured-supertype": set_counts(*([(*span[:3], span[3][0]) for span in side] for side in sides)),
        "structured-span": set_counts(*([span[:3] for span in side] for side in sides)),
        "conll-inner": set_counts(*map(innermost_view, sides)),
    } | flat(*map(flat_view, sides))

"""A tiny invented GermEval corpus, and runs of known quality."""

SENTENCES = [
    "Tovi/B-PER Marn/I-PER rudert nach Elsby/B-LOC",
    "Die Werft/B-ORG Norwick/I-ORG/B-LOC baut Boote",
    "Ansa/B-PER lobt das Elsbyer/B-LOCderiv Fest",
    "Quill/B-ORG druckt den Mottenkönig/B-OTH heute",
    "In Otterbucht/B-LOC wartet Bero/B-PER lange",
]
ENTITIES = 10


def germeval(sentences=SENTENCES, missing=(), classes=None):
    """The file, without the entities that start at the `missing` words and with `classes` swapped in."""
    lines = []
    for sentence in sentences:
        dropping = False
        for index, word in enumerate(sentence.split(), 1):
            token, outer, inner = [*word.split("/"), "O", "O"][:3]
            dropping = token in missing or (dropping and outer.startswith("I-"))
            if token in (classes or {}):
                outer = f"B-{classes[token]}"
            lines.append(f"{index}\t{token}\t{'O' if dropping else outer}\t{inner}\n")
        lines.append("\n")
    return "".join(lines).encode()


def run_missing(count):
    """A run that misses this many entities and is otherwise right."""
    return germeval(
        missing=["Elsby", "Ansa", "Elsbyer", "Quill", "Mottenkönig", "Otterbucht", "Bero"][:count]
    )


def f1_missing(count):
    return 200 * (ENTITIES - count) / (2 * ENTITIES - count)


GOLD = germeval()
OTHER_GOLD = germeval(
    ["Gestern kam Lumo/B-PER aus Harsk/B-LOC zurück", "Der Chor/B-ORG Velde/I-ORG singt dort"]
)
BAD_RUN = GOLD.replace(b"Elsby\tB-LOC", b"Elsby\tB_LOC")
HOSTILE_NAMES = [
    "<script>alert(1)</script>",
    '<a href="https://example.org">link</a>',
    "=SUM(A1)",
    "{=SUM(A1)}",
    r"\input{x}",
    "https://example.org",
    "007",
]

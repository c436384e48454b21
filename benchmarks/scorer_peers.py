"""The peers, each from a GermEval gold and run to one F1. As a script: scorer_peers.py PEER GOLD RUN.

Each imports only its own library, when called, so that a whole command pays for nothing else.
"""

import sys


def tag_lists(path: str) -> list[list[str]]:
    """A list of tags for each sentence and level, by a plain line split."""
    sequences = []
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        for sentence in file.read().strip().split("\n\n"):
            rows = [line.split("\t") for line in sentence.split("\n") if line[0] != "#"]
            outer, inner = (4, 5) if len(rows[0]) == 6 else (2, 3)
            sequences += [[row[outer] for row in rows], [row[inner] for row in rows]]
    return sequences


def iobes_f1(gold: str, run: str) -> float:
    import logging

    from iobes import parse_spans_bio

    logging.disable(logging.WARNING)
    expected, found = (
        {
            (i, span.start, span.end, span.type)
            for i, tags in enumerate(tag_lists(path))
            for span in parse_spans_bio(tags)
        }
        for path in (gold, run)
    )
    return 200 * len(expected & found) / (len(expected) + len(found))


def seqeval_f1(gold: str, run: str) -> float:
    from seqeval.metrics import f1_score

    return 100 * float(f1_score(tag_lists(gold), tag_lists(run)))


def nervaluate_f1(gold: str, run: str) -> float:
    from nervaluate import Evaluator

    expected, found = tag_lists(gold), tag_lists(run)
    classes = sorted({tag[2:] for tags in expected + found for tag in tags} - {""})
    return 100 * float(
        Evaluator(expected, found, tags=classes, loader="list").evaluate()["overall"]["strict"].f1
    )


def seqscore_f1(gold: str, run: str) -> float:
    """SeqScore knows one level, so its files have each level as a sentence of its own."""
    from seqscore.conll import LineSpec, ingest_conll_file
    from seqscore.scoring import compute_scores

    options = {"ignore_document_boundaries": False, "allow_comment_lines": False, "quiet": True}
    expected, found = (
        ingest_conll_file(path, "BIO", "utf-8", LineSpec(0, -1), repair="conlleval", **options)
        for path in (gold, run)
    )
    return 100 * float(compute_scores(found, expected)[0].f1)


PEERS = {"iobes": iobes_f1, "seqeval": seqeval_f1, "nervaluate": nervaluate_f1, "SeqScore": seqscore_f1}

if __name__ == "__main__":
    print(PEERS[sys.argv[1]](*sys.argv[2:]))

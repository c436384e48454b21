"""The gold entities as levels of token spans, and a report of those that tags cannot represent."""

from collections import defaultdict
from dataclasses import dataclass

from nerbaselines.crf.tags import Span
from nerbaselines.recipes import Recipe
from nerbaselines.tokens import Tokens
from nerscore import Corpus

GAPS = "they have gaps, and are left out"
INSIDE_TOKEN = "they start or end inside a token or in white space, and are learned as the whole tokens"
NO_TOKEN = "they hold only white space, and are left out"
CROSSING = "they cross or repeat another entity, and are left out"
NO_PARENT = "they are on the inner level but inside no outer entity, and are left out"
TOO_DEEP = "they lie inside an entity where this recipe does not look, and are left out"


@dataclass(frozen=True)
class Entities:
    # A span's label is a place in `classes`. An inner span lies inside one of the level above.
    classes: list[str]
    levels: list[list[Span]]
    warnings: list[str]


def learnable_entities(corpus: Corpus, tokens: Tokens, recipe: Recipe) -> Entities:
    classes = sorted(corpus.spans.class_counts())
    labels = {name: label for label, name in enumerate(classes)}
    gold = corpus.spans.outer_first()
    firsts, pasts = tokens.ends.searchsorted(gold.start, "right"), tokens.starts.searchsorted(gold.end)
    most_depth = min(corpus.scheme.most_depth, recipe.most_depth or corpus.scheme.most_depth)
    levels: dict[int, list[Span]] = defaultdict(list)
    missed: dict[str, list[int]] = defaultdict(list)
    around: list[Span] = []
    rows = zip(gold, firsts.tolist(), pasts.tolist(), gold.has_gap().tolist(), strict=True)
    for (start, end, name, level), first, past, has_gap in rows:
        span = Span(first, past, labels[name])
        while around and around[-1].end <= first:
            around.pop()
        if has_gap:
            missed[GAPS].append(start)
        elif first >= past:
            missed[NO_TOKEN].append(start)
        elif around and (past > around[-1].end or span in around):
            missed[CROSSING].append(start)
        elif corpus.scheme.has_levels and level > len(around):
            missed[NO_PARENT].append(start)
        elif len(around) >= most_depth or (around and around[-1].length < recipe.shortest_parent):
            missed[TOO_DEEP].append(start)
        else:
            if (start, end) != (tokens.starts[first], tokens.ends[past - 1]):
                missed[INSIDE_TOKEN].append(start)
            levels[len(around)].append(span)
            around.append(span)
    warnings = [
        f"The model cannot represent {len(starts):,} of the {len(gold):,} training entities: {reason}. "
        f"The first is at {corpus.text.place_of(starts[0])}."
        for reason, starts in missed.items()
    ]
    return Entities(classes, list(levels.values()), warnings)

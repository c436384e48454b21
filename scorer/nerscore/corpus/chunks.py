"""Valid tags become spans. None reaches across one of the text's `entity_bounds`."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nerscore.arrays import NO_INTS, Bools, Ints, among
from nerscore.corpus.tags import Tags
from nerscore.grammar import PREFIXES, UNNAMED
from nerscore.metrics.views import base_class
from nerscore.spans import MIXED_BASE, MIXED_SUFFIX, Spans
from nerscore.text import Text

_B, _I, _E, _S = range(4)


class Chunks(NamedTuple):
    spans: Spans
    # The first token of each span whose tags were not a valid sequence.
    repaired: Ints


def conll_chunks(tags: Tags, classes: tuple[str, ...], text: Text) -> Chunks:
    """As conlleval reads tags. In `I-P|I-pf`, a position continues only if those before it do."""
    parts, repaired = [], []
    broken = NO_INTS
    for level, column in enumerate(tags.positions()):
        prefix, label, adjacent = _read(column, classes, text)
        follows_its_class = adjacent & (label == np.roll(label, 1))
        continues = follows_its_class & ((prefix == _I) | (prefix == _E)) & (np.roll(prefix, 1) < _E)
        continues &= ~among(column.at, broken)
        first, last = _bounds(continues)
        parts.append(Spans.of(classes, column.at[first], column.at[last] + 1, label[first], level))
        broken = np.sort(np.concatenate([broken, column.at[first]]))
        repaired.append(column.at[first[_invalid(prefix, first, last, follows_its_class)]])
    return Chunks(Spans.concatenated(parts), np.sort(np.concatenate(repaired)))


def germeval_chunks(tags: Tags, classes: tuple[str, ...], text: Text, level: int) -> tuple[Chunks, Ints]:
    """As nereval.perl reads tags: a change of class at I- does not split. Also returns the tags' codes."""
    prefix, label, adjacent = _read(tags, classes, text)
    continues = adjacent & (prefix == _I)
    first, last = _bounds(continues)
    bases = [base_class(name) for name in classes]
    base = np.array([bases.index(name) for name in bases], np.int64)
    switches = np.flatnonzero(continues & (label != np.roll(label, 1)))
    chunk = first.searchsorted(switches, "right") - 1
    mixed = np.zeros(len(first), np.int8)
    mixed[chunk] = MIXED_SUFFIX
    mixed[chunk[base[label[switches]] != base[label[switches - 1]]]] = MIXED_BASE
    spans = replace(Spans.of(classes, tags.at[first], tags.at[last] + 1, label[first], level), mixed=mixed)
    codes = np.zeros(text.size, np.int16)
    codes[tags.at] = 2 * label + 1 + prefix
    return Chunks(spans, spans.start[prefix[first] == _I]), codes


def _read(tags: Tags, classes: tuple[str, ...], text: Text) -> tuple[Ints, Ints, Bools]:
    """Each tag's prefix and class, and whether it directly follows another in its sentence."""
    position = {name: label for label, name in enumerate(classes)}
    prefixes = np.array(["BIES".index(PREFIXES[name[0]]) for name in tags.names], np.int8)
    labels = np.array([position[name[2:] or UNNAMED] for name in tags.names], np.int64)
    opens_sentence = np.zeros(text.size + 1, bool)
    opens_sentence[text.entity_bounds] = True
    adjacent = ~opens_sentence.take(tags.at)
    adjacent[1:] &= tags.at[1:] - tags.at[:-1] == 1
    adjacent[:1] = False
    return prefixes.take(tags.code), labels.take(tags.code), adjacent


def _bounds(continues: Bools) -> tuple[Ints, Ints]:
    """The first and the last tag of each span."""
    first = np.flatnonzero(~continues)
    return first, np.append(first, len(continues))[1:] - 1


def _invalid(prefix: Ints, first: Ints, last: Ints, follows_its_class: Bools) -> Bools:
    opens_inside: Bools = (prefix[first] == _I) | (prefix[first] == _E)
    if (prefix >= _E).any():
        # IOE marks only where an entity ends, and IOE1 only where another of its class follows.
        is_ioe = ((prefix == _I) | (prefix == _E)).all()
        return np.zeros(len(first), bool) if is_ioe else opens_inside | (prefix[last] < _E)
    is_iob1 = follows_its_class[prefix == _B].all()
    return np.zeros(len(first), bool) if is_iob1 else opens_inside

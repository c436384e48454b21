"""Finds the best valid tags of many sequences at once."""

import numpy as np

from nerbaselines.arrays import Floats, Ints
from nerbaselines.crf.tags import TagSet
from nerbaselines.sequences import Sequences

BATCH_CELLS = 1 << 18  # sequences × tags × tags; a batch should stay in the processor's cache


def best_tags(scores: Floats, transitions: Floats, tag_set: TagSet, sequences: Sequences) -> Ints:
    steps = np.where(tag_set.may_follow, transitions, -np.inf).astype(np.float32)
    firsts, lengths = sequences.bounds[:-1], sequences.lengths
    best = scores.astype(np.float32)
    best[np.ix_(firsts, ~tag_set.may_start)] = -np.inf
    best[np.ix_(firsts + lengths - 1, ~tag_set.may_end)] = -np.inf
    tags = np.zeros(len(best), np.int32)
    longest_first = np.argsort(-lengths, kind="stable")
    size = max(1, BATCH_CELLS // steps.size)
    for low in range(0, len(lengths), size):
        batch = longest_first[low : low + size]
        at_place = [firsts[batch][lengths[batch] > place] + place for place in range(1, lengths[batch[0]])]
        for tokens in at_place:
            reached = (best[tokens - 1][:, :, None] + steps).max(axis=1)
            # Only differences matter, and small numbers keep their precision in a long sequence.
            best[tokens] += reached - reached.max(axis=1, keepdims=True)
        lasts = firsts[batch] + lengths[batch] - 1
        tags[lasts] = best[lasts].argmax(axis=1)
        for tokens in reversed(at_place):
            tags[tokens - 1] = (best[tokens - 1] + steps.T[tags[tokens]]).argmax(axis=1)
    return tags

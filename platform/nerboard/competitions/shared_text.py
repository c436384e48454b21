"""Finds the sentences that two corpora have in common."""

from collections import Counter

import nerscore

# Splits of one corpus repeat a few headlines and datelines. More than this is the same data.
SUBSTANTIAL_SHARE = 0.1


class Sentences:
    def __init__(self, corpus: nerscore.Corpus) -> None:
        # Joined without spaces, so that another tokenisation of a sentence is still that sentence.
        self.counts = Counter("".join(tokens).casefold() for tokens in corpus.sentences())

    def shared_with(self, other: "Sentences") -> int:
        return sum(self.counts[sentence] for sentence in self.counts.keys() & other.counts.keys())

    def much_is_in(self, other: "Sentences") -> bool:
        shared = sum(map(len, self.counts.keys() & other.counts.keys()))
        return shared > SUBSTANTIAL_SHARE * sum(map(len, self.counts))

    def is_same_text_as(self, other: "Sentences") -> bool:
        return self.much_is_in(other) or other.much_is_in(self)

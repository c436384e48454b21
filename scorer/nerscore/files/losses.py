"""What each format can hold of a corpus, and what it loses."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from nerscore.arrays import Bools
from nerscore.corpus.corpus import Corpus
from nerscore.files.format_table import TABLE, known_format
from nerscore.files.names import file_names
from nerscore.files.units import as_raw_text, as_tokens, text_changes, with_whole_entities
from nerscore.metrics.views import flat_view
from nerscore.problems import counted, listed
from nerscore.spans import Spans
from nerscore.text import MISSING_TOKEN

_FLAT_FOR_CNEC = ("conll", "germeval", "hipe")
_ONE_WORD_LABELS = ("brackets", "cnec-xml")
_BRACKETING = (*_ONE_WORD_LABELS, "nametag-xml")
_WITH_DOCUMENTS = ("germeval", "conll", "nametag-conll", "hipe")
_LEVELS_HELD = {"conll": 1, "hipe": 1, "germeval": 2}
_NOT_IN_XML = "\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_NOT_IN_COLUMNS = "[\t\n\r]|^ | $|^(?=-DOCSTART-$)"
_NOT_IN_TOKENS = {
    "brackets": "[ \t\n\r\xa0]|^$",
    "cnec-xml": f"[ \t\n\r\xa0{_NOT_IN_XML}]|^$",
    "hipe": f"{_NOT_IN_COLUMNS}|^#|^$",
    "nametag-xml": f"[\r{_NOT_IN_XML}]",
}


def fit_corpus(corpus: Corpus, format: str) -> Corpus:
    """The corpus in tokens, in sentences that the format can hold."""
    # HIPE's entities may cross sentences, and the other two are aligned by the gold's sentences.
    keeps_breaks = format in ("hipe", "tags", "nametag-vertical")
    return as_tokens(corpus) if keeps_breaks else with_whole_entities(as_tokens(corpus))


def fit_tokens(corpus: Corpus, format: str) -> list[str]:
    if format in ("jsonl", "tags"):
        return corpus.tokens()
    unfit = re.compile(_NOT_IN_TOKENS.get(format, _NOT_IN_COLUMNS))
    tokens = corpus.tokens()
    fitted = {token: unfit.sub(MISSING_TOKEN, token) for token in set(tokens)}
    return [fitted[token] for token in tokens]


def fit_spans(corpus: Corpus, format: str) -> Spans:
    """The entities that the format can hold, outer first."""
    spans = corpus.written.outer_first()
    if corpus.scheme.is_cnec:
        return flat_view(corpus) if format in _FLAT_FOR_CNEC else spans
    if corpus.scheme.nests and format != "jsonl":
        spans = _without_crossing(spans.in_fragments().distinct().outer_first()).nested()
        if format in _LEVELS_HELD:
            return spans.take(spans.level < _LEVELS_HELD[format])
        return spans
    if _LEVELS_HELD.get(format) == 1:
        return spans.take(spans.level == 0)
    return spans.take(~_crossing(spans)) if format in _BRACKETING else spans


def mark_up(corpus: Corpus, words: list[str], opening: Callable[[str], str], closing: str) -> Iterator[str]:
    """Each sentence with its entities opened and closed around their words."""
    for start, end, name, _ in reversed(list(fit_spans(corpus, "brackets"))):
        words[start] = opening(name) + words[start]
        words[end - 1] += closing
    return (" ".join(words[start:end]) for start, end in pairwise(corpus.sentence_starts.tolist()))


def one_word(label: str) -> str:
    return re.sub(r"[ <>]", "_", label)


def losses(corpus: Corpus, format: str) -> list[str]:
    """What writing the corpus in this format would lose or change, one sentence each."""
    if is_written_raw(corpus, known_format(format)):
        return text_changes(corpus, raw=True) + _raw_losses(as_raw_text(corpus), format)
    tokens, lost = fit_corpus(corpus, format), text_changes(corpus, raw=False)
    if not corpus.text.is_raw and (joined := corpus.sentence_count - tokens.sentence_count):
        lost.append(f"the conversion loses {counted(joined, 'sentence break')} inside an entity")
    return lost + _entity_losses(tokens, format) + _text_losses(tokens, format)


def is_written_raw(corpus: Corpus, format: str) -> bool:
    """Whether the file will hold raw text and offsets, and not tokens."""
    return bool(TABLE[format].raw_writer) and (corpus.text.is_raw or not TABLE[format].writer)


def _raw_losses(corpus: Corpus, format: str) -> list[str]:
    lost = []
    if corpus.tags is not None:
        lost += _level_losses(corpus.written.outer_first())
    if format == "label-studio":
        lost += _gap_losses(corpus)
    if format == "brat":
        ids = corpus.text.document_ids
        if renamed := [old for old, new in zip(ids, file_names(ids), strict=True) if old != new]:
            lost.append(f"some ids are no file names, and are changed: {listed(renamed)}")
        lost += _class_losses(corpus.written)
    return lost


def _gap_losses(corpus: Corpus) -> list[str]:
    if not (gapped := int(corpus.written.has_gap().sum())):
        return []
    return [f"each fragment becomes an entity in {counted(gapped, 'entity', 'entities')} with a gap"]


def _level_losses(spans: Spans) -> list[str]:
    lost = []
    if moved := int(np.count_nonzero(spans.nested().level != spans.level)):
        lost.append(
            f"the level of {counted(moved, 'entity', 'entities')} is lost: this format has only depth"
        )
    if mixed := int(np.count_nonzero(spans.mixed)):
        lost.append(
            f"the first tag's class is given to {counted(mixed, 'mixed chunk')}, which can change scores"
        )
    return lost


def _class_losses(spans: Spans) -> list[str]:
    renamed = [name for name in spans.class_counts() if one_word(name) != name]
    return [f"spaces and brackets become '_' in the classes {listed(renamed)}"] if renamed else []


def _entity_losses(corpus: Corpus, format: str) -> list[str]:
    kept, written, lost = fit_spans(corpus, format), corpus.written, []
    if written.gaps is not None and format != "jsonl":
        written, lost = written.in_fragments().distinct(), _gap_losses(corpus)
    flattened = corpus.scheme.is_cnec and format in _FLAT_FOR_CNEC
    if dropped := len(written) - len(kept):
        if flattened:
            why = "the flat view keeps only the outermost ones that have a flat class"
        elif _LEVELS_HELD.get(format) == 1:
            why = "one column of tags holds only the outer level"
        elif corpus.scheme.nests and format in _LEVELS_HELD:
            why = f"this format holds {counted(_LEVELS_HELD[format], 'level')} of entities that do not cross"
        else:
            why = "an inner entity cannot cross an outer one's border here"
        lost.append(
            f"the conversion loses {dropped:,} of {counted(len(written), 'entity', 'entities')}: {why}"
        )
    if flattened and not corpus.flat and len(kept):
        lost.append("the conversion loses the types: the flat view has supertypes only")
    if corpus.tags is not None and format in (*_BRACKETING, "nametag-vertical"):
        lost += _level_losses(kept)
    if format in _ONE_WORD_LABELS:
        lost += _class_losses(kept)
    return lost


def _text_losses(corpus: Corpus, format: str) -> list[str]:
    lost = []
    if corpus.text.tokens is None and format != "tags":
        lost.append(f"there are no tokens to write, so each is '{MISSING_TOKEN}'")
    if changed := sum(
        old != new for old, new in zip(corpus.tokens(), fit_tokens(corpus, format), strict=True)
    ):
        lost.append(
            f"'{MISSING_TOKEN}' stands for what this format cannot hold in {counted(changed, 'token')}"
        )
    if len(corpus.text.document_marks) and format not in _WITH_DOCUMENTS:
        lost.append("the conversion loses the document boundaries")
    elif corpus.text.document_ids and format != "hipe":
        lost.append("the conversion loses the documents' ids")
    if corpus.columns and format != "conll" and not format == corpus.text.format == "hipe":
        lost.append(f"the conversion loses {counted(len(corpus.columns), 'further column')}")
    return lost


def _crossing(spans: Spans) -> Bools:
    """The inner spans that hold one end of an outer span and reach out of it."""
    outer = spans.take(spans.level == 0)
    end_before = np.append(0, outer.end)[outer.start.searchsorted(spans.start)]
    start_after = np.append(outer.start, 0)[outer.end.searchsorted(spans.end, "right")]
    crossing: Bools = (spans.start < end_before) & (end_before < spans.end)
    return crossing | ((spans.start < start_after) & (start_after < spans.end))


def _without_crossing(spans: Spans) -> Spans:
    """Of two spans that cross, the earlier is kept. They must be outer first."""
    kept, open_ends = np.zeros(len(spans), bool), list[int]()
    for span, (start, end, _, _) in enumerate(spans):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            open_ends.append(end)
            kept[span] = True
    return spans.take(kept)

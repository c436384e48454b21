"""What each format can hold of a corpus, and what it loses."""

import re

import numpy as np

from nerscore.arrays import Bools
from nerscore.corpus.corpus import Corpus
from nerscore.files.formats import known_format
from nerscore.metrics.views import flat_view
from nerscore.problems import counted, listed
from nerscore.spans import Spans
from nerscore.text import MISSING_TOKEN

_FLAT_FOR_CNEC = ("conll", "germeval")
_ONE_WORD_LABELS = ("brackets", "cnec-xml")
_BRACKETING = (*_ONE_WORD_LABELS, "nametag-xml")
_WITH_DOCUMENTS = ("germeval", "conll", "nametag-conll")
_NOT_IN_XML = "\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_NOT_IN_COLUMNS = "[\t\n\r]|^ | $|^(?=-DOCSTART-$)"
_NOT_IN_TOKENS = {
    "brackets": "[ \t\n\r\xa0]|^$",
    "cnec-xml": f"[ \t\n\r\xa0{_NOT_IN_XML}]|^$",
    "nametag-xml": f"[\r{_NOT_IN_XML}]",
}


def fitted_tokens(corpus: Corpus, format: str) -> list[str]:
    if format in ("jsonl", "tags"):
        return corpus.tokens()
    unfit = re.compile(_NOT_IN_TOKENS.get(format, _NOT_IN_COLUMNS))
    return [unfit.sub(MISSING_TOKEN, token) for token in corpus.tokens()]


def fitted_spans(corpus: Corpus, format: str) -> Spans:
    """Outer first."""
    spans = corpus.written.outer_first()
    if corpus.scheme.is_cnec:
        return flat_view(corpus) if format in _FLAT_FOR_CNEC else spans
    if format == "conll":
        return spans.take(spans.level == 0)
    return spans.take(~_crossing(spans)) if format in _BRACKETING else spans


def one_word(label: str) -> str:
    return re.sub(r"[ <>]", "_", label)


def losses(corpus: Corpus, format: str) -> list[str]:
    """What writing the corpus in this format would lose or change, one sentence each."""
    return _entity_losses(corpus, known_format(format)) + _text_losses(corpus, format)


def _entity_losses(corpus: Corpus, format: str) -> list[str]:
    kept, lost = fitted_spans(corpus, format), []
    flattened = corpus.scheme.is_cnec and format in _FLAT_FOR_CNEC
    if dropped := len(corpus.written) - len(kept):
        if flattened:
            why = "the flat view keeps only the outermost ones that have a flat class"
        elif format == "conll":
            why = "CoNLL columns hold only the outer level"
        else:
            why = "an inner entity cannot cross an outer one's border here"
        lost.append(
            f"the conversion loses {dropped:,} of {counted(len(corpus.written), 'entity', 'entities')}: {why}"
        )
    if flattened and not corpus.flat and len(kept):
        lost.append("the conversion loses the types: the flat view has supertypes only")
    if corpus.tags is not None and format in (*_BRACKETING, "nametag-vertical"):
        if moved := int(np.count_nonzero(kept.nested().level != kept.level)):
            lost.append(
                f"the level of {counted(moved, 'entity', 'entities')} is lost: this format has only depth"
            )
        if mixed := int(np.count_nonzero(kept.mixed)):
            lost.append(
                f"the first tag's class is given to {counted(mixed, 'mixed chunk')}, which can change scores"
            )
    if format in _ONE_WORD_LABELS and (
        renamed := [name for name in kept.class_counts() if one_word(name) != name]
    ):
        lost.append(f"spaces and brackets become '_' in the classes {listed(renamed)}")
    return lost


def _text_losses(corpus: Corpus, format: str) -> list[str]:
    lost = []
    if corpus.text.tokens is None and format != "tags":
        lost.append(f"there are no tokens to write, so each is '{MISSING_TOKEN}'")
    if changed := sum(
        old != new for old, new in zip(corpus.tokens(), fitted_tokens(corpus, format), strict=True)
    ):
        lost.append(
            f"'{MISSING_TOKEN}' stands for what this format cannot hold in {counted(changed, 'token')}"
        )
    if len(corpus.text.document_marks) and format not in _WITH_DOCUMENTS:
        lost.append("the conversion loses the document boundaries")
    if corpus.columns and format != "conll":
        lost.append(f"the conversion loses {counted(len(corpus.columns), 'further column')}")
    return lost


def _crossing(spans: Spans) -> Bools:
    """The inner spans that hold one end of an outer span and reach out of it."""
    outer = spans.take(spans.level == 0)
    end_before = np.append(0, outer.end)[outer.start.searchsorted(spans.start)]
    start_after = np.append(outer.start, 0)[outer.end.searchsorted(spans.end, "right")]
    crossing: Bools = (spans.start < end_before) & (end_before < spans.end)
    return crossing | ((spans.start < start_after) & (start_after < spans.end))

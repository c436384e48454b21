"""What the headings of a column file mean, judged by their words: 'y_pred', 'Sentence #', 'goldTag'."""

import re
from collections.abc import Sequence

from nerscore.grammar import is_tag, is_tag_like
from nerscore.problems import quoted

TOKEN = frozenset({"token", "word", "form", "wort"})
TEXT = frozenset({"text"})
SENTENCE = frozenset({"sentence", "sent", "satz", "document", "doc"})
NUMBER = frozenset({"id", "idx", "index", "no", "nr", "num", "number", "unnamed"})
GOLD = frozenset({"gold", "true", "truth", "reference", "ref", "expected", "actual", "target"})
PREDICTION = frozenset(
    {"pred", "predict", "predicted", "prediction", "hat", "hyp", "hypothesis"}
    | {"guess", "system", "sys", "model", "output"}
)
SCORE = frozenset({"score", "prob", "proba", "probability", "conf", "confidence", "logit"})
INNER = frozenset({"inner", "nested"})
_TAG = frozenset({"tag", "label", "ne", "ner", "entity", "bio", "iob", "outer"})
_NAMES = TOKEN | TEXT | SENTENCE | GOLD | PREDICTION | INNER | _TAG | {"id", "index", "pos", "lemma"}
_LONGEST_HEADING = 50


def says(heading: str, meaning: frozenset[str]) -> bool:
    """Whether a heading has one of these words, in the singular or the plural."""
    words = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading[:_LONGEST_HEADING])
    return any(word in meaning or word.removesuffix("s") in meaning for word in map(str.lower, words))


def names_tokens(heading: str, meaning: frozenset[str]) -> bool:
    """'word' does, but not 'word_id' or 'token_label'."""
    return says(heading, meaning) and not says(heading, NUMBER | _TAG | GOLD | PREDICTION | SENTENCE)


def names_prediction(heading: str) -> bool:
    """'y_pred' does, but not 'pred_score'."""
    return says(heading, PREDICTION) and not says(heading, SCORE)


def name_count(row: Sequence[str]) -> int:
    """How many of the fields are column names. A token and its lemma count as one."""
    return len({field.lower().removesuffix("s") for field in row if says(field, _NAMES)})


def is_header(row: Sequence[str]) -> bool:
    """Whether a first row holds column names, in a file whose other rows hold tags."""
    names = name_count(row)
    if not names or row[0].isdigit() or is_tag_like(row[-1]) or any(map(is_tag, row)):
        return False
    # 'Tag' is also a token: in 'Tag PER' the last field is a class without its prefix.
    return names > 1 or not row[-1].isupper() or says(row[-1], _NAMES)


def column_name(column: int, heading: str) -> str:
    return f"column {column + 1}" + (f" ({quoted(heading)})" if heading else "")


def columns_called(name: str | int, headings: Sequence[str]) -> list[int]:
    """The columns, from 0, that an option or a scheme names by a heading or by a number from 1."""
    wanted = str(name).strip().casefold()
    if re.fullmatch("[0-9]{1,9}", wanted):
        return [int(wanted) - 1] if 0 < int(wanted) <= len(headings) else []
    return [column for column, heading in enumerate(headings) if heading.casefold() == wanted]

"""What simplemma's dictionary knows: whether a word is a common one, how it inflects, and its parts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from nerbaselines.columns import Column
from nerbaselines.features.matrix import Feature, feature, window
from nerbaselines.features.spelling import MAX_LETTERS
from nerbaselines.text import Text

Dictionary = Mapping[str, str]

MIN_PART = 4


def dictionary_features(text: Text) -> Iterator[Feature]:
    if text.language is None:
        return
    dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(text.language)
    sentences, shapes = text.sentences, text.shapes.column
    entry = text.words.map(partial(_entry, dictionary)).column
    yield from window("entry", entry & shapes, sentences, (-1, 0, 1))
    yield feature("entry, first", entry & Column.of_numbers(sentences.before == 0))
    yield from window("entries", entry & sentences.shifted(entry, 1), sentences, (-1, 0))
    lemmas = text.words.map(lambda word: dictionary.get(word) or dictionary.get(word.lower()))
    paradigms = _paradigms(dictionary, set(lemmas.values))
    yield from window("paradigm", lemmas.map(paradigms.get).column, sentences, (-1, 0, 1))
    heads = text.words.map(partial(_head, dictionary))
    yield from window("head", heads.column, sentences, (-2, -1, 0, 1))
    yield feature("head paradigm", heads.map(paradigms.get).column)


def _entry(dictionary: Dictionary, word: str) -> str:
    """For the word in lower case and capitalised: whether it is unknown, a lemma or another form."""
    forms = (word.lower(), word.capitalize())
    return "".join("-" if (lemma := dictionary.get(form)) is None else "LF"[lemma != form] for form in forms)


def _ending(form: str, lemma: str) -> str:
    """The form from its first letter that differs from the lemma's."""
    differing = (place for place, (one, other) in enumerate(zip(form, lemma, strict=False)) if one != other)
    return form[next(differing, len(lemma)) :]


def _paradigms(dictionary: Dictionary, lemmas: set[str]) -> dict[str, str]:
    """The endings that each lemma takes. Names inflect in few and typical ways."""
    endings: dict[str, set[str]] = defaultdict(set)
    for form, lemma in dictionary.items():
        if lemma in lemmas:
            endings[lemma].add(_ending(form, lemma))
    return {lemma: " ".join([str(lemma[0].isupper()), *sorted(found)]) for lemma, found in endings.items()}


def _head(dictionary: Dictionary, word: str) -> str | None:
    """The lemma of a compound's last part, or else of the whole word."""
    word = word[-MAX_LETTERS:].rpartition("-")[2]
    for start in [*range(3, len(word) - MIN_PART + 1), 0]:
        part = word[start:]
        if lemma := dictionary.get(part.capitalize()) or dictionary.get(part.lower()):
            return lemma
    return None

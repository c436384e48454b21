"""The languages that simplemma has lemmas for, and how a text's language is recognised."""

import re
from collections import Counter
from collections.abc import Iterable

# Code, English name, and a few of the language's commonest words.
_TABLE = """
ar Arabic: في من على أن إلى
ast Asturian: de la y el nel con pa
bg Bulgarian: на и да се в от е
ca Catalan: de la i el que amb els
cs Czech: a se v na je že ve
cy Welsh: yn y a i o ar mae
da Danish: og i at af til er det
de German: der die und in den von das
el Greek: και το της του να την
en English: the of and to in a is
enm Middle English: and þe of that ye hath
eo Esperanto: la de kaj en estas al
es Spanish: de la el que en y los
et Estonian: ja on et ei ka kui oli
fa Persian: و در به از که را
fi Finnish: ja on ei että oli myös
fr French: de la le et les des du
ga Irish: an agus a ar na go
gd Scottish Gaelic: an agus a air gu tha
gl Galician: de a o e que do unha
grc Ancient Greek: καὶ δὲ τὸ τοῦ τῶν
gv Manx: y as ny ayns dy ta
hbs Serbo-Croatian: i je u da se na su
he Hebrew: של את על לא עם
hi Hindi: के में की है और से
hu Hungarian: a az és hogy nem is
hy Armenian: է և են որ էր
id Indonesian: yang dan di dengan untuk dari
is Icelandic: og að í á er sem
it Italian: di e il la che per della
ka Georgian: და რომ არ ეს იყო
la Latin: et in est non ad cum ut
lb Luxembourgish: an de vun der ass mat
lt Lithuanian: ir kad į su yra iš
lv Latvian: un ir ar par ka no
mk Macedonian: на и во се да од ќе
ml Malayalam: ഒരു ഈ എന്ന എന്നാൽ
ms Malay: yang dan di dengan untuk kepada
nb Norwegian Bokmål: og i er av til det ikke
nl Dutch: de van het een en in dat
nn Norwegian Nynorsk: og i er av til ein ikkje
pl Polish: w i na się z nie do
pt Portuguese: de a o que e do em
ro Romanian: de și în a la cu din
ru Russian: и в на не что с по
se Northern Sami: ja lea ahte leat go dat
sk Slovak: a sa v na je že aj
sl Slovenian: je in v na se da za
sq Albanian: të e në dhe i me
sv Swedish: och i att en av som är
sw Swahili: na ya wa kwa katika ni
tl Tagalog: ng sa ang na mga ay
tr Turkish: ve bir bu da de için
uk Ukrainian: і в на у що з не
"""
_ROWS: list[tuple[str, str, str]] = re.findall(r"(\w+) (.+): (.+)", _TABLE)
_COMMON_WORDS = {code: words.split() for code, _, words in _ROWS}

LANGUAGES: dict[str, str] = {code: name for code, name, _ in sorted(_ROWS, key=lambda row: row[1])}

# Asks for no dictionary at all, where None would have the language guessed.
NO_LANGUAGE = "none"

CANDIDATES = 4
SAMPLE_WORDS = 500
MIN_KNOWN_SHARE = 0.7


def guess_language(words: Iterable[str]) -> str | None:
    """The language whose dictionary knows most of the text's frequent words, if any knows enough.

    Loading every dictionary takes too long, so the commonest words pick a few to try.
    """
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    counts = Counter(word for word in words if word == word.lower() and word[:1].isalpha())
    sample = [word for word, _ in counts.most_common(SAMPLE_WORDS)]
    # The square root keeps one word that many languages share from deciding.
    hints = {
        code: sum(counts[word] ** 0.5 for word in common) / len(common)
        for code, common in _COMMON_WORDS.items()
    }
    known: dict[str, int] = {}
    for code in sorted(hints, key=hints.__getitem__, reverse=True)[:CANDIDATES]:
        if hints[code] > max(hints.values()) / 2:
            known[code] = sum(map(DEFAULT_DICTIONARY_FACTORY.get_dictionary(code).__contains__, sample))
    best = max(known, key=known.__getitem__, default=None)
    return best if best and known[best] >= MIN_KNOWN_SHARE * len(sample) else None

"""The fonts of PDF figures: matplotlib's own, and after it those of this machine for other scripts."""

from functools import cache
from unicodedata import normalize

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from nerscore.problems import visible
from nerscore.tables import code_points

_OWN = "DejaVu Sans"
_OTHERS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Microsoft YaHei", "Arial Unicode MS"),
    *("Noto Sans Devanagari", "Noto Sans Bengali", "Noto Sans Tamil", "Noto Sans Thai", "Noto Sans Ethiopic"),
)


@cache
def font_families() -> list[str]:
    installed = font_manager.fontManager.get_font_names()
    return [_OWN, *(family for family in _OTHERS if family in installed)]


def printable(name: str) -> str:
    """The name, where a character that all the fonts lack is written as its code point."""
    text = visible(normalize("NFC", name))
    return "".join(c if _has_glyph(c, font_families()) else code_points(c) for c in text)


def outline_other_fonts(canvas: Figure) -> None:
    """Has labels in the other fonts drawn as shapes, since matplotlib embeds OpenType fonts wrongly."""
    for label in canvas.findobj(Text):
        if not all(_has_glyph(character, [_OWN]) for character in label.get_text()):
            label.set_path_effects([Normal()])


def _has_glyph(character: str, families: list[str]) -> bool:
    fonts = (font_manager.get_font(font_manager.findfont(family)) for family in families)
    return character.isascii() or any(font.get_char_index(ord(character)) for font in fonts)

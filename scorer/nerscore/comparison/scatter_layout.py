"""The scatter's geometry, which its two renderers share: limits, lines of equal F1, and labels that fit."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np

from nerscore.comparison.exhibits import Scatter
from nerscore.comparison.plot_text import short_labels

# The least size of the plotting area, and of what is drawn on it, in pixels.
WIDTH, NARROW_WIDTH, HEIGHT = 560, 260, 440
_LETTER, _LINE, _MARK = 6.8, 14, 5
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))

Box = tuple[float, float, float, float]


class Label(NamedTuple):
    text: str
    # The direction from the point: (1, 0) is to its right and (0, 1) above it.
    side: tuple[int, int]


class ScatterLayout:
    def __init__(self, scatter: Scatter) -> None:
        self.points, self.has_lines = scatter.points, scatter.has_lines
        self.width = NARROW_WIDTH if len(self.points) <= 5 else WIDTH
        self.x = _limits([point.recall for point in self.points])
        self.y = _limits([point.precision for point in self.points])

    def lines(self) -> dict[int, tuple[list[float], list[float]]]:
        """Recalls and precisions along each round F1 that crosses the plot, ending at the lower right."""
        if not self.has_lines:
            return {}
        low, high = (2 * x * y / (x + y) if min(x, y) > 0 else 0 for x, y in zip(self.x, self.y, strict=True))
        step = next(step for step in (1, 2, 5, 10, 20) if (high - low) / step <= 9)
        lines = {}
        for f1 in range(step * (floor(low / step) + 1), min(ceil(high), 100), step):
            first = max(self.x[0], _partner(f1, self.y[1]))
            recalls = np.linspace(first, min(self.x[1], _partner(f1, self.y[0])), 40).tolist()
            lines[f1] = [round(r, 3) for r in recalls], [round(_partner(f1, r), 3) for r in recalls]
        return lines

    def line_labels(self) -> dict[str, tuple[float, float]]:
        """Each line's name, at its last spot that is inside the plot and clear of the points."""
        marks, found = self._marks(), {}
        for f1, (recalls, precisions) in self.lines().items():
            label = Label(f"F1 {f1} ", (0, 0))
            for spot in zip(recalls[::-1], precisions[::-1], strict=True):
                if self._is_free(_box(self._pixels(*spot), label), marks):
                    found[label.text.strip()] = spot
                    break
        return found

    def labels(self) -> list[Label]:
        """Each point's name where there is room, else its rank, else nothing. Earlier points choose first."""
        spots = [self._pixels(point.recall, point.precision) for point in self.points]
        taken = self._marks()
        taken += [_box(self._pixels(*spot), Label(text, (0, 0))) for text, spot in self.line_labels().items()]
        labels = []
        names = short_labels([point.name for point in self.points])
        for point, name, spot in zip(self.points, names, spots, strict=True):
            # In a crowd, a few names would take the room of many ranks.
            texts = [name] if len(self.points) <= 25 or not point.rank else []
            texts += [str(point.rank)] if point.rank else []
            options = (Label(text, side) for text in texts for side in _SIDES)
            label = next(
                (each for each in options if self._is_free(_box(spot, each), taken)), Label("", (0, 0))
            )
            labels.append(label)
            taken.append(_box(spot, label))
        return labels

    def _pixels(self, recall: float, precision: float) -> tuple[float, float]:
        (left, right), (bottom, top) = self.x, self.y
        return self.width * (recall - left) / (right - left), HEIGHT * (precision - bottom) / (top - bottom)

    def _marks(self) -> list[Box]:
        spots = [self._pixels(point.recall, point.precision) for point in self.points]
        return [(x - _MARK, y - _MARK, x + _MARK, y + _MARK) for x, y in spots]

    def _is_free(self, box: Box, taken: list[Box]) -> bool:
        left, bottom, right, top = box
        is_inside = left >= 0 and bottom >= 0 and right <= self.width and top <= HEIGHT
        return is_inside and not any(
            left < x1 and x0 < right and bottom < y1 and y0 < top for x0, y0, x1, y1 in taken
        )


def _limits(values: list[float]) -> tuple[float, float]:
    margin = max((max(values) - min(values)) / 8, 1.5)
    low, high = min(values) - margin, max(values) + margin
    # Room for a point at 0 or 100, but too little for a tick beyond it.
    overhang = (min(high, 100) - max(low, 0)) / 20
    return max(low, -overhang), min(high, 100 + overhang)


def _partner(f1: float, value: float) -> float:
    """The precision that gives this F1 with this recall, or the other way round."""
    return f1 * value / (2 * value - f1) if 2 * value > f1 else float("inf")


def _box(spot: tuple[float, float], label: Label) -> Box:
    half_width, half_height = len(label.text) * _LETTER / 2, _LINE / 2
    x = spot[0] + label.side[0] * (half_width + _MARK + 1)
    y = spot[1] + label.side[1] * (half_height + _MARK + 1)
    return x - half_width, y - half_height, x + half_width, y + half_height

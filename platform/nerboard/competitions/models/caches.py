"""What a process keeps of stored files, which never change."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

Kept = TypeVar("Kept")

# However large they are.
FEWEST_KEPT = 8


class SizedCache(Generic[Kept]):
    """Keeps the values last used, up to a total size: a few large golds, or those of a hundred subtasks."""

    def __init__(self, size_of: Callable[[Kept], int], most: int) -> None:
        self._size_of, self._most = size_of, most
        self._kept: OrderedDict[Hashable, Kept] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
        made = make()
        with self._lock:
            self._kept[key] = made
            self._drop_above(self._most, FEWEST_KEPT)
        return made

    def shrink_to(self, most: int) -> None:
        """Drop the values longest unused, however few are left."""
        with self._lock:
            self._drop_above(most, fewest=0)

    def _drop_above(self, most: int, fewest: int) -> None:
        while len(self._kept) > fewest and sum(map(self._size_of, self._kept.values())) > most:
            self._kept.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()

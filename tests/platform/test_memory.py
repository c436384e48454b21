import platform
from types import SimpleNamespace

import psutil
import pytest

from nerboard import memory


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has the call")
def test_memory_that_was_freed_between_living_blocks_goes_back_to_the_system():
    blocks = [b"x" * size for size in [50_000] * 2000]
    kept = blocks[::50]
    del blocks
    before = psutil.Process().memory_info().rss
    memory.release_memory()
    assert before - psutil.Process().memory_info().rss > 50_000_000
    assert len(kept) == 40


def test_a_process_releases_once_after_each_spell_of_work(monkeypatch):
    spent, looks, released_at = iter([0, 3, 3, 0, 0, 3, 0]), [], []
    clock = SimpleNamespace(sleep=lambda _: looks.append(next(spent)), process_time=lambda: sum(looks))
    monkeypatch.setattr(memory, "time", clock)
    monkeypatch.setattr(memory, "release_memory", lambda: released_at.append(len(looks)))
    with pytest.raises(StopIteration):
        memory._release_after_work()
    assert released_at == [4, 7]

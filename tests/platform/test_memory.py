import platform
import weakref
from types import SimpleNamespace

import psutil
import pytest

import nerscore
from nerboard import memory
from nerboard.competitions.models.data import MOST_POSITIONS_WHEN_IDLE, corpora


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has the call")
def test_memory_that_was_freed_between_living_blocks_goes_back_to_the_system():
    blocks = [b"x" * size for size in [50_000] * 2000]
    kept = blocks[::50]
    del blocks
    before = psutil.Process().memory_info().rss
    memory.release_memory()
    assert before - psutil.Process().memory_info().rss > 50_000_000
    assert len(kept) == 40


def test_an_idle_process_keeps_a_small_gold_and_lets_a_large_one_go():
    def load(name, tokens):
        gold = nerscore.Corpus.from_sentences([["a"] * tokens], "conll")
        nerscore.FINDINGS["errors"](nerscore.ComparisonInput(gold, [gold], "conll", [0], training=[gold]))
        return weakref.ref(corpora.get(name, lambda: gold))

    large, small = load("large", MOST_POSITIONS_WHEN_IDLE + 1), load("small", 100)
    assert large() is not None
    memory.release_memory()
    assert (large(), small().token_count) == (None, 100)


def test_a_process_releases_once_after_each_spell_of_work(monkeypatch):
    spent, looks, released_at = iter([0, 3, 3, 0, 0, 3, 0]), [], []
    clock = SimpleNamespace(sleep=lambda _: looks.append(next(spent)), process_time=lambda: sum(looks))
    monkeypatch.setattr(memory, "time", clock)
    monkeypatch.setattr(memory, "release_memory", lambda: released_at.append(len(looks)))
    with pytest.raises(StopIteration):
        memory._release_after_work()
    assert released_at == [4, 7]

"""Times the error browser on a text that is one sentence, for docs/benchmarks/comparison.md.

Run `python -m benchmarks.comparison_browser`, with the corpora in NERBOARD_CORPORA.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import nerscore
from benchmarks.comparison_memory import Meter, view
from benchmarks.site_pages import Rows, inside, session_of, settle
from benchmarks.timing import CORPORA, hardware
from nerscore.tables import Table, render
from tests.live.site import Site

FOLDER = CORPORA / "conll2002"
COPIES, VIEWS = (1, 10), 20
QUERIES = {"First page": "", "Last page": "?page=1000000", "Word search": "?words=Madrid"}


def main() -> None:
    gold = nerscore.read_gold(FOLDER / "esp.testb", encoding="latin-1")
    run = nerscore.read_run(min((FOLDER / "runs").glob("esp*")), gold, encoding="latin-1")
    rows: Rows = []
    with TemporaryDirectory() as folder:
        site = Site(Path(folder), settings="nerboard.settings").start()
        try:
            for copies in COPIES:
                files = (nerscore.write(each).replace(b"\n\n", b"\n") * copies for each in (gold, run))
                rows.append([copies * gold.token_count, *_milliseconds(site, f"copies-{copies}", *files)])
        finally:
            site.stop()
    print(f"CPU milliseconds for one view, on {hardware()}.\n")
    print(render(Table("", ("Tokens in the sentence", *QUERIES), rows), "markdown"), end="")


def _milliseconds(site: Site, slug: str, gold: bytes, run: bytes) -> list[int]:
    assert nerscore.read_gold(gold).sentence_count == 1
    site.command("createtask", slug, "--scheme", "conll", "--gold", site.file("gold.txt", gold))
    site.submit(slug, inside(site, f"add_teams({slug!r}, 1)"), run).raise_for_status()
    settle(site)
    organizer, meter = session_of(site, "User.objects.get(username='admin')"), Meter(site)
    url, times = f"{site.url}/tasks/{slug}/analysis/browser/", []
    view(organizer, url)
    for query in QUERIES.values():
        before = meter.cpu_seconds()
        for _ in range(VIEWS):
            assert 'class="passage"' in view(organizer, url + query).text
        times.append(round(1000 * (meter.cpu_seconds() - before) / VIEWS))
    return times


if __name__ == "__main__":
    main()

"""A task with three subtasks on texts of their own, a board by mean and a board by points."""

from nerboard.competitions.models import Overall
from tests.platform.world import World, body, client_of, work_off
from tests.texts import SENTENCES, germeval

SUBTASKS = ["de", "fr", "it"]
MISSED_FIRST = ["Elsby", "Ansa", "Elsbyer", "Quill", "Mottenkönig", "Otterbucht", "Bero"]
# How many of every ten entities each team misses in each subtask.
MISSES = {"Avocet": (1, 1, 4), "Bunting": (1, 2, 3), "Curlew": (0, 0, None)}


def text_of(subtask, missing=0, **options):
    """Long enough for intervals, and with no sentence of another subtask."""
    sentences = [f"{subtask}{i} {each} {subtask}{i}" for i in range(5) for each in SENTENCES]
    return germeval(sentences, MISSED_FIRST[:missing], **options)


class Cup(World):
    def __init__(self, **rules):
        super().__init__(gold=text_of("de"), **{"detail": True, **rules})
        self.subtask.slug, self.subtask.name = "de", "De"
        self.subtask.save()
        self.subtasks = {"de": self.subtask} | {
            slug: self.add_subtask(slug, text_of(slug)) for slug in SUBTASKS[1:]
        }
        self.mean, self.points = self.add_overall("mean"), self.add_overall("points", [50, 40])
        self.teams = {name: self.team(name) for name in MISSES}
        for name, misses in MISSES.items():
            self.enter(self.teams[name], misses)

    def add_overall(self, slug, points=(), subtasks=SUBTASKS):
        overall = Overall.objects.create(task=self.task, slug=slug, name=f"By {slug}", points=list(points))
        overall.subtasks.set(self.subtasks[each] for each in subtasks)
        return overall

    def enter(self, team, misses, **options):
        for slug, missing in zip(SUBTASKS, misses, strict=True):
            if missing is not None:
                self.submit(team, text_of(slug, missing), subtask=self.subtasks[slug], score=False, **options)
        work_off()

    def answer(self, overall, user=None, **which):
        return client_of(user).get(self.api("/leaderboard"), {"overall": overall, **which}).json()

    def rows(self, overall, user=None, **which):
        return [
            (row["rank"], row["team"], row["value"]) for row in self.answer(overall, user, **which)["rows"]
        ]

    def page(self, path, user=None):
        response = client_of(user).get(self.url(path))
        assert response.status_code == 200
        return body(response).decode()

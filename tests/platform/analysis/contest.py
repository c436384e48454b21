"""A task with enough sentences for intervals and tests, and three teams."""

import csv
import io

import nerscore
from tests.comparison.made_up import contestants
from tests.platform.world import World, body, client_of, work_off

_gold, _runs = contestants("germeval", [0.9, 0.5, 0.2, 0.7, 0.05])
GOLD = nerscore.write(_gold)
STRONG, MIDDLING, WEAK, GOOD, WORST = map(nerscore.write, _runs)


class Contest(World):
    def __init__(self, **rules):
        super().__init__(gold=GOLD, **rules)
        self.teams = {name: self.team(name) for name in ("Kestrel", "Raven", "Wren")}
        files = dict(zip(self.teams, (STRONG, MIDDLING, WEAK), strict=True))
        self.runs = {name: self.submit(team, files[name]) for name, team in self.teams.items()}
        self.clients = {name: client_of(team.user) for name, team in self.teams.items()}
        self.clients |= {"organizer": client_of(self.organizer), "visitor": client_of()}

    def get(self, path="", who="visitor", **options):
        return self.clients[who].get(self.url(f"analysis/{path}"), **options)

    def text(self, path="", who="visitor"):
        response = self.get(path, who)
        assert response.status_code == 200
        return body(response).decode()

    def table(self, path, who="visitor"):
        return list(csv.reader(io.StringIO(self.text(path, who).removeprefix("\ufeff"))))

    def analyse(self, query=""):
        self.get(query, "organizer")
        work_off()
        return self

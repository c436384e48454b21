"""A task with three subtasks: two on different texts under one scheme, and a flat one."""

import nerscore
from tests.platform.world import World, client_of, upload, work_off
from tests.texts import OTHER_GOLD

FLAT = b"Port B-LOC\nElsby I-LOC\nfloods O\n\nMira B-PER\nrows O\nto O\nHarsk B-LOC\n"
FLAT_RUN = FLAT.replace(b"Harsk B-LOC", b"Harsk O")


class Languages(World):
    def __init__(self, **rules):
        super().__init__(**rules)
        self.subtask.slug, self.subtask.name = "de", "German"
        self.subtask.save()
        self.news = self.add_subtask("news-de", OTHER_GOLD, name="News")
        self.english = self.add_subtask("en", FLAT, "conll", name="English")
        self.kestrel = self.team("Kestrel")

    def post(self, content, file_name="upload", team=None, **fields):
        """The API's answer to a file, or to a zip of these files, once all is scored."""
        content = nerscore.pack_members(content) if isinstance(content, dict) else content
        client = client_of((team or self.kestrel).user)
        answer = client.post(self.api("/runs"), {"file": upload(content, file_name), **fields})
        work_off()
        return answer

    def statuses(self):
        return sorted(self.task.runs.values_list("subtask__slug", "status"))

"""A run's way to a site: finding its place in the task, checking it as the site will, and sending it once."""

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from nerscore.client import Client, NoAnswer
from nerscore.corpus.corpus import Corpus
from nerscore.files.batches import NamedFile, pack_by_subtask, split_by_subtask, subtask_named_in
from nerscore.files.read import read_run, read_text
from nerscore.problems import Failure, listed, quoted, visible
from nerscore.schemes.builtin import read_scheme

# A task, a phase or a run, as the API gives it.
Record = dict[str, Any]

PENDING = ("queued", "running")
MOST_LISTED = 100
LONGEST_PAUSE_SECONDS = 3


@dataclass(frozen=True)
class Choices:
    """The upload's fields. An empty one is not given."""

    phase: str = ""
    subtask: str = ""
    track: str = ""
    name: str = ""
    encoding: str = ""
    column: str = ""


class Submission:
    """One upload to a task. `files` has its run for each subtask. Raises `Failure` and `Refusal`."""

    def __init__(self, client: Client, file: NamedFile, choices: Choices) -> None:
        self.client, self.choices = client, choices
        self.task: Record = client.get(client.task_path)
        if "subtasks" not in self.task:
            raise Failure("the site's release is too old for this command. Use its Submit page")
        if self.task["team"] is None:
            raise Failure("the token's owner is in no team of this task. Register or join one on the site")
        self.has_subtasks = len(self.task["subtasks"]) > 1
        self.phase = _choose("phase", self.task["phases"], choices.phase, _likely_phases(self.task["phases"]))
        self.track = _choose("track", self.task["tracks"], choices.track, self.task["tracks"])
        self.files = self._split(file)
        self._runs_before = self._fetch_runs()

    def _split(self, file: NamedFile) -> dict[str, NamedFile]:
        subtasks, wanted = self.task["subtasks"], self.choices.subtask
        if self.has_subtasks and not wanted:
            slugs = [each["slug"] for each in subtasks]
            if files := split_by_subtask(*file, slugs):
                return files
            wanted = subtask_named_in(file.name, slugs) or ""
        return {_choose("subtask", subtasks, wanted, subtasks)["slug"]: file}

    def _fetch_runs(self) -> list[Record]:
        """The team's runs in this phase and track, oldest first."""
        subtask = next(iter(self.files)) if len(self.files) == 1 else ""
        path = f"{self.client.task_path}/runs?subtask={subtask}&page="
        first = self.client.get(f"{path}1")
        pages = [first, *(self.client.get(f"{path}{page}") for page in range(2, first["pages"] + 1))]
        here = (self.task["team"], self.phase["slug"], self.track["slug"])
        runs = [run for page in pages for run in page["runs"]]
        return [run for run in reversed(runs) if (run["team"], run["phase"], run["track"]) == here]

    def _copies_among(self, runs: Iterable[Record]) -> dict[str, Record]:
        """By subtask, the last of these runs that holds our file and reads it in the same way."""
        reading = (self.choices.encoding or None, self.choices.column or None)
        ours = {(slug, sha256(file.content).hexdigest(), *reading) for slug, file in self.files.items()}
        return {
            run["subtask"]: run
            for run in runs
            if (run["subtask"], run["sha256"], run["encoding"], run["column"]) in ours
        }

    def earlier_runs(self) -> dict[str, Record]:
        """By subtask, the run that makes sending its file again a waste of quota."""
        valid = [
            run
            for run in self._runs_before
            if run["status"] in (*PENDING, "scored") and not (run["withdrawn"] or run["disqualified_for"])
        ]
        if self.phase["counting"] == "last":  # there, a team goes back to an older run by sending it again
            valid = list({run["subtask"]: run for run in valid}.values())
        return self._copies_among(valid)

    def check(self, subtask: str) -> Corpus:
        """The subtask's file, as read against the text and the scheme that the site offers."""
        ending, phase = f"--{subtask}" if self.has_subtasks else "", self.phase
        if phase["state"] == "upcoming":
            raise Failure(f"the phase {quoted(phase['slug'])} opens at {visible(phase['opens_at'])}")
        if subtask not in [each["slug"] for each in phase["subtasks"]]:
            raise Failure(f"the phase {quoted(phase['slug'])} has no text for {quoted(subtask)}")
        scheme = read_scheme(self.client.download(f"scheme{ending}"), "the task's scheme")
        text = self.client.download(f"text-{phase['slug']}{ending}")
        file, column = self.files[subtask], self.choices.column
        return read_run(
            file.content,
            read_text(text, scheme=scheme, name="the task's text"),
            encoding=self.choices.encoding or None,
            column=int(column) if column.isdecimal() else column or None,
            name=file.name,
        )

    def send(self, subtasks: Sequence[str]) -> list[Record]:
        """The new runs for these subtasks. If the answer is lost they are looked up, and never sent twice."""
        fields = vars(self.choices) | {"phase": self.phase["slug"], "track": self.track["slug"]}
        if len(subtasks) == 1:
            fields["subtask"], file = subtasks[0], self.files[subtasks[0]]
        else:
            file = pack_by_subtask({slug: self.files[slug] for slug in subtasks})
        try:
            answer = self.client.upload(fields, *file)
        except NoAnswer as lost:
            known = {run["id"] for run in self._runs_before}
            with suppress(Failure):
                if found := self._copies_among(run for run in self._fetch_runs() if run["id"] not in known):
                    return list(found.values())
            raise Failure(
                f"{lost}. There is no receipt, but the run may still have arrived. Repeat the command, "
                "without --again: it prints the receipt if there is one, and otherwise sends the run"
            ) from None
        sent: list[Record] = answer.get("runs", [answer])
        return sent


def wait_for_scores(client: Client, runs: Sequence[Record], seconds: float) -> list[Record]:
    """The runs once none is pending or the time is up. One that the site is silent about stays as it was."""
    start, latest = time.monotonic(), []
    for run in runs:
        while True:
            with suppress(Failure):
                run = client.get(f"/runs/{run['id']}")
            waited = time.monotonic() - start
            if run["status"] not in PENDING or waited >= seconds:
                break
            time.sleep(min(LONGEST_PAUSE_SECONDS, 0.1 + waited / 4))
        latest.append(run)
    return latest


def _likely_phases(phases: Sequence[Record]) -> list[Record]:
    """The open ones or else the latest to have opened, which can explain why it takes no run."""
    open_now = [each for each in phases if each["state"] == "open" and each["subtasks"]]
    return open_now or [each for each in phases if each["state"] != "upcoming"][-1:] or list(phases[:1])


def _choose(kind: str, options: Sequence[Record], slug: str, likely: Sequence[Record]) -> Record:
    """The option with this slug or, without one, the only likely one. Among several, none is guessed."""
    by_slug: Mapping[str, Record] = {each["slug"]: each for each in (options if slug else likely)}
    if slug in by_slug:
        return by_slug[slug]
    if not slug and len(likely) == 1:
        return likely[0]
    if not options:
        raise Failure(f"the task has no {kind} yet")
    fault = f"there is no {kind} {quoted(slug)}" if slug else f"there are several {kind}s to choose from"
    raise Failure(f"{fault}. Give --{kind} with one of {listed(by_slug, MOST_LISTED)}")

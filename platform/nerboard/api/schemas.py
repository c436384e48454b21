"""The shapes of the API's answers, for validation and for the OpenAPI page."""

from typing import Any, Literal

from ninja import Field, Schema

Figures = dict[str, dict[str, Any]]


class Problem(Schema):
    line: int | None
    message: str


class Run(Schema):
    id: int
    status: Literal["queued", "running", "scored", "rejected", "failed"]
    task: str
    phase: str
    track: str
    team: str
    name: str
    received_at: str | None
    metrics: Figures | None = Field(description="As `nerscore score --json` prints them; null while hidden.")
    signature: str | None
    sha256: str | None = Field(None, description="This and what follows is for the team and the organizers.")
    problems: list[Problem] = []
    warnings: list[str] = []
    chosen: bool | None = None
    withdrawn: bool | None = None
    disqualified_for: str | None = None


class Runs(Schema):
    count: int
    pages: int
    runs: list[Run]


class Row(Schema):
    rank: int | None
    team: str
    role: Literal["participant", "organizers", "baseline", "reference"]
    run_id: int | None
    run_name: str
    received_at: str | None
    metrics: Figures


class Leaderboard(Schema):
    task: str
    synthetic: bool
    phase: str
    track: str
    metric: str
    hidden: bool = Field(
        description="True if the caller may not see the ranking. A team may still see its own row."
    )
    revision: str = Field(description='A published revision\'s number, or "live".')
    revision_label: str | None
    superseded_by: int | None = Field(None, description="The latest revision, if this is an earlier one.")
    gold_version: int | None
    scorer_version: str | None
    rows: list[Row]


class TaskSummary(Schema):
    slug: str
    title: str
    summary: str
    scheme: str
    ranking_metric: str
    synthetic: bool


class Tasks(Schema):
    tasks: list[TaskSummary]


class Track(Schema):
    slug: str
    name: str
    description: str


class Phase(Schema):
    slug: str
    name: str
    state: Literal["upcoming", "open", "closed", "published"]
    opens_at: str
    deadline: str | None = Field(description="With the extension of the caller's team, if it has one.")
    time_zone: str
    visibility: Literal["public", "own", "blind"]
    counting: Literal["best", "last", "chosen"]
    runs_left_today: int | None
    runs_left_in_total: int | None


class Task(TaskSummary):
    description: str
    rules: str
    metrics: list[str]
    team: str | None
    tracks: list[Track]
    phases: list[Phase]


class Download(Schema):
    key: str
    kind: str
    title: str
    file_name: str
    holds_gold: bool
    url: str


class Downloads(Schema):
    files: list[Download]

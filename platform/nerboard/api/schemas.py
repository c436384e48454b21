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
    subtask: str
    track: str
    team: str
    name: str
    received_at: str | None
    metrics: Figures | None = Field(description="As `nerscore score --json` prints them; null while hidden.")
    signature: str | None
    sha256: str | None = Field(None, description="This and what follows is for the team and the organizers.")
    encoding: str | None = Field(None, description="As the upload named it.")
    column: str | None = Field(None, description="As the upload named it.")
    layout: str | None = Field(None, description="How the file was read.")
    problems: list[Problem] = []
    warnings: list[str] = []
    chosen: bool | None = None
    withdrawn: bool | None = None
    disqualified_for: str | None = None


class Batch(Schema):
    runs: list[Run] = Field(description="One for each subtask in the zip.")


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


class Place(Schema):
    task: str
    synthetic: bool
    phase: str
    track: str
    hidden: bool = Field(
        description="True if the caller may not see the ranking. A team may still see its own row."
    )
    revision: str = Field(description='A published revision\'s number, or "live".')
    revision_label: str | None
    superseded_by: int | None = Field(None, description="The latest revision, if this is an earlier one.")


class Leaderboard(Place):
    subtask: str
    metric: str
    gold_version: int | None
    scorer_version: str | None
    rows: list[Row]


class OverallColumn(Schema):
    slug: str
    name: str
    metric: str
    gold_version: int | None
    scorer_version: str


class OverallRow(Schema):
    rank: int | None
    team: str
    role: Literal["participant", "organizers", "baseline", "reference"]
    value: int | float | None = Field(description="The mean, or the sum of the points.")
    subtasks: Figures = Field(description="By slug, the `figure`, `points` and `run_id` in each that it has.")


class OverallLeaderboard(Place):
    overall: str
    name: str
    method: Literal["mean", "points"]
    points: list[int | float] = Field(description="What each rank earns.")
    subtasks: list[OverallColumn] = Field(description="Those of its subtasks that the phase uses.")
    rescoring: list[str] = Field(description="The subtasks whose figures are about to be replaced.")
    rows: list[OverallRow]


class TaskSummary(Schema):
    slug: str
    title: str
    summary: str
    scheme: str = Field(description="This and the metrics are those of the first subtask.")
    ranking_metric: str
    synthetic: bool


class Tasks(Schema):
    tasks: list[TaskSummary]


class Track(Schema):
    slug: str
    name: str
    description: str


class Subtask(Schema):
    slug: str
    name: str
    language: str
    scheme: str
    ranking_metric: str
    metrics: list[str]


class PhaseSubtask(Schema):
    slug: str
    valid_runs: int | None = Field(None, description="This and what follows is about the caller's team.")
    runs_left_today: int | None = None
    runs_left_in_total: int | None = None


class Phase(Schema):
    slug: str
    name: str
    state: Literal["upcoming", "open", "closed", "published"]
    opens_at: str
    deadline: str | None = Field(description="With the extension of the caller's team, if it has one.")
    time_zone: str
    visibility: Literal["public", "own", "blind"]
    counting: Literal["best", "last", "chosen"]
    runs_left_today: int | None = Field(description="With several subtasks, the fewest that any has left.")
    runs_left_in_total: int | None
    subtasks: list[PhaseSubtask] = Field(description="Those that have a gold in this phase.")


class Task(TaskSummary):
    description: str
    rules: str
    organizer_names: str
    contact: str
    metrics: list[str]
    team: str | None
    subtasks: list[Subtask]
    tracks: list[Track]
    phases: list[Phase]


class Download(Schema):
    key: str
    subtask: str | None
    kind: str
    title: str
    file_name: str
    holds_gold: bool
    url: str


class Downloads(Schema):
    files: list[Download]
    schemes: list[Download]

from nerboard.competitions.models.data import Dataset, Gold, GoldLeak
from nerboard.competitions.models.evaluations import Evaluation
from nerboard.competitions.models.gold_requests import GoldRequest
from nerboard.competitions.models.phases import Extension, Phase
from nerboard.competitions.models.questions import Question
from nerboard.competitions.models.subtasks import Overall, Subtask
from nerboard.competitions.models.tasks import Announcement, AuditEntry, Task, Track
from nerboard.competitions.models.teams import Membership, Team

__all__ = [
    "Announcement",
    "AuditEntry",
    "Dataset",
    "Evaluation",
    "Extension",
    "Gold",
    "GoldLeak",
    "GoldRequest",
    "Membership",
    "Overall",
    "Phase",
    "Question",
    "Subtask",
    "Task",
    "Team",
    "Track",
]

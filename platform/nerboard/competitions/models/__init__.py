from nerboard.competitions.models.data import Dataset, Gold, GoldLeak
from nerboard.competitions.models.phases import Extension, Phase
from nerboard.competitions.models.tasks import Announcement, AuditEntry, Task, Track
from nerboard.competitions.models.teams import Membership, Team

__all__ = [
    "Announcement",
    "AuditEntry",
    "Dataset",
    "Extension",
    "Gold",
    "GoldLeak",
    "Membership",
    "Phase",
    "Task",
    "Team",
    "Track",
]

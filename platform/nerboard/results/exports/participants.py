"""The list of participants. It holds email addresses, so it is for organizers only."""

import json

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Task, Team
from nerboard.results.exports.sheets import as_csv, as_xlsx, send_export
from nerscore.tables import Cell, Table

TEAM_FIELDS = ["status", "system_name", "institution", "paper_url", "code_url"]


def participants_file(task: Task, extension: str) -> tuple[str, bytes]:
    sheet = _sheet(task)
    name = f"{task.slug}-participants-WITH-ADDRESSES.{extension}"
    if extension == "json":
        records = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]
        return name, json.dumps(records, indent=2, ensure_ascii=False).encode() + b"\n"
    if extension not in ("csv", "xlsx"):
        raise Http404("The participants come as csv, json or xlsx.")
    return name, (as_csv if extension == "csv" else as_xlsx)(sheet)


def send_participants(viewer: Viewer, extension: str, *, for_script: bool = False) -> FileResponse:
    if not viewer.organizes:
        raise PermissionDenied("The list of participants is for the task's organizers.")
    name, content = participants_file(viewer.task, extension)
    viewer.task.log(viewer.user, "Exported the participants, with their addresses")
    return send_export(name, content, for_script)


def _sheet(task: Task) -> Table:
    rows: list[list[Cell]] = []
    for team in task.teams.filter(kind=Team.Kind.PARTICIPANT).prefetch_related("memberships__user"):
        about = [
            *(getattr(team, name) for name in TEAM_FIELDS),
            "; ".join(team.methods),
            "; ".join(team.features),
        ]
        members = [(each.user.username, each.user.email) for each in team.memberships.all()]
        rows += [[team.name, *member, *about] for member in members or [("", "")]]
    return Table("Participants", ["team", "member", "email", *TEAM_FIELDS, "methods", "features"], rows)

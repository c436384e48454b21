import io
import zipfile
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest

from nerboard.competitions.access import Viewer
from nerboard.competitions.creation import delete_task
from nerboard.competitions.downloads import attachment
from nerboard.competitions.models import Task
from nerboard.results.exports import FORMATS, Format
from nerboard.results.exports.results import results_file
from nerboard.results.exports.sheets import send_export
from nerboard.results.overall_boards import all_boards_of


def _export_action(file_format: Format) -> Any:
    def export(model_admin: "TaskAdmin", request: HttpRequest, tasks: QuerySet[Task]) -> FileResponse:
        viewers = [Viewer.of(request.user, task) for task in tasks]
        files = [
            results_file(board, file_format.extension)
            for viewer in viewers
            for phase in viewer.task.phases.all()
            for track in viewer.task.tracks.all()
            for board in all_boards_of(viewer.access_to(phase), track)
        ]
        if len(files) == 1:
            return send_export(*files[0], for_script=False)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files:
                archive.writestr(name, content)
        return attachment(packed.getvalue(), f"results-{file_format.extension}.zip", "application/zip")

    export.__name__ = f"export_{file_format.extension}"
    return admin.action(description=f"Export the results as {file_format.title}")(export)


@admin.register(Task)
class TaskAdmin(admin.ModelAdmin[Task]):
    """Exports, reassigns, hides or deletes a task. Organizers edit it on its own pages."""

    list_display = ["title", "slug", "published", "created_at"]
    fields = ["title", "published", "organizers"]
    readonly_fields = ["title"]
    filter_horizontal = ["organizers"]
    actions = [_export_action(each) for each in FORMATS.values()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_manytomany(db_field, request, required=False, **kwargs)

    def save_model(self, request: HttpRequest, obj: Task, form: Any, change: bool) -> None:
        if "published" in form.changed_data:
            obj.hidden = not obj.published
            obj.save(update_fields=["published", "hidden"])
        if form.changed_data:
            obj.log(
                Viewer.of(request.user, obj).user, f"Changed as administrator: {', '.join(form.changed_data)}"
            )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would list every score, and refuse because queued jobs cannot be deleted one by one.
        lines = [
            f"{task}, with {task.teams.count()} teams, {task.runs.count()} runs and all files"
            for task in objs
        ]
        return lines, {"tasks": len(lines)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Task) -> None:
        delete_task(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Task]) -> None:
        for task in queryset:
            delete_task(task)
